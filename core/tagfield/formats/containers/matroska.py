"""The date and the title of an MKV or WebM video. They are only read."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import BinaryIO

from tagfield.formats.containers.blocks import Segment, read_at, video_tag

START = b"\x1a\x45\xdf\xa3"
_SEGMENT, _INFO, _DATE, _TITLE = b"\x18\x53\x80\x67", b"\x15\x49\xa9\x66", b"\x44\x61", b"\x7b\xa9"
_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
_HEAD_BYTES = 2**16


def blocks(stream: BinaryIO) -> Iterator[Segment]:
    segment = _elements(read_at(stream, 0, _HEAD_BYTES)).get(_SEGMENT, b"")
    info = _elements(_elements(segment).get(_INFO, b""))
    if _TITLE in info:
        yield video_tag(b"title", info[_TITLE])
    if nanoseconds := int.from_bytes(info.get(_DATE, b""), signed=True):
        created = _EPOCH + timedelta(seconds=nanoseconds // 10**9)
        yield video_tag(b"created", created.isoformat().encode())


def _elements(data: bytes) -> dict[bytes, bytes]:
    """By their ids. The leading zeros of an id or a size tell how many more bytes it has."""
    found, at = dict[bytes, bytes](), 0
    while (size_at := at + 9 - int.from_bytes(data[at : at + 1]).bit_length()) < len(data):
        width = 9 - data[size_at].bit_length()
        start = size_at + width
        size = int.from_bytes(data[size_at:start]) & (2 ** (7 * width) - 1)
        found.setdefault(data[at:size_at], data[start : start + size])
        at = start + size
    return found
