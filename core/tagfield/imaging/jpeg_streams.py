"""A JPEG's coded pixels alone, for a file whose metadata or ending its decoder refuses."""

import re
import struct
from typing import NamedTuple

END = b"\xff\xd9"

_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_SCAN, _TABLES = 0xDA, (0xC4, 0xDB, 0xDD)
_FRAMES = {*range(0xC0, 0xD0)} - {0xC4, 0xC8, 0xCC}
_METADATA = {*range(0xE1, 0xEE), 0xEF, 0xFE}
"""The first and the fifteenth application segments are kept: they say how colour is coded."""
_LONGEST_TABLE = 600


class Stream(NamedTuple):
    data: bytes
    """From the start marker to the end of the last scan, without an end marker."""
    size: tuple[int, int]
    exif: bytes


def bare_stream(jpeg: bytes) -> Stream:
    """Some phones put a clip straight behind the last scan, so it ends at any foreign marker."""
    parts, size, exif, at, has_scan = [jpeg[:2]], (0, 0), b"", 2, False
    while (found := _MARKER.search(jpeg, at)) and found.end() + 2 <= len(jpeg):
        marker, (length,) = found[0][1], struct.unpack_from(">H", jpeg, found.end())
        if has_scan and (marker not in (_SCAN, *_TABLES) or length > _LONGEST_TABLE):
            break
        at = found.end() + length
        if marker == _SCAN:
            following = _MARKER.search(jpeg, at)
            at, has_scan = following.start() if following else len(jpeg), True
        segment = jpeg[found.start() : at]
        if marker in _FRAMES:
            size = int.from_bytes(segment[7:9]), int.from_bytes(segment[5:7])
        if marker not in _METADATA:
            parts.append(segment)
        elif segment[4:].startswith(b"Exif"):
            exif = exif or segment[4:]
    return Stream(b"".join(parts), size, exif)
