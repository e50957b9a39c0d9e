"""A JPEG's metadata segments. Replacing one copies every other byte as it is."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import BinaryIO, NamedTuple

from tagfield.formats.containers import tiff
from tagfield.formats.containers.blocks import (
    SIGNED,
    Payload,
    Segment,
    Unsafe,
    outside,
    read_at,
    spliced,
)

_APP0, _APP1, _APP2, _APP11, _APP13, _SCAN, _END = 0xE0, 0xE1, 0xE2, 0xEB, 0xED, 0xDA, 0xD9
_HEADERS = {
    Payload.XMP: (_APP1, b"http://ns.adobe.com/xap/1.0/\0"),
    Payload.EXTENDED_XMP: (_APP1, b"http://ns.adobe.com/xmp/extension/\0"),
    Payload.EXIF: (_APP1, b"Exif\0\0"),
    Payload.IPTC: (_APP13, b"Photoshop 3.0\0"),
}
_SEGMENT_BYTES = 2**16 - 3
_EXTENSION_HEADER = 40
"""A digest, the whole length and the offset of this part."""
_PICTURE_INDEX = 0xB002
_PREVIEW_START = re.compile(rb"\xd8\xff[\xdb\xe0\xe1\xc4]")


class _Segment(NamedTuple):
    marker: int
    start: int
    end: int
    data: bytes

    @property
    def kind(self) -> Payload | None:
        for kind, (marker, header) in _HEADERS.items():
            if self.marker == marker and self.data.startswith(header):
                return kind
        return None


def blocks(stream: BinaryIO) -> Iterator[Segment]:
    for kind, group in groupby(_segments(stream), key=lambda segment: segment.kind):
        if kind is None:
            continue
        skip = len(_HEADERS[kind][1])
        run = [Segment(kind, segment.data[skip:], segment.start, segment.end) for segment in group]
        if kind == Payload.IPTC:
            yield Segment(kind, b"".join(part.data for part in run), run[0].start, run[-1].end)
        elif kind == Payload.EXTENDED_XMP:
            parts = sorted(part.data for part in run)
            packet = b"".join(part[_EXTENSION_HEADER:] for part in parts)
            yield Segment(kind, packet, run[0].start, run[-1].end)
        else:
            yield from run


def rewritten(data: bytes, changed: Sequence[Segment]) -> bytes:
    segments = list(_segments(io.BytesIO(data)))
    if any(each.marker == _APP11 and b"c2pa" in each.data[:64] for each in segments):
        raise Unsafe(SIGNED)
    if _has_anchored_trailer(data, segments):
        raise Unsafe("Data behind its pixels is found by its position, which writing would shift.")
    leading = list(takewhile(lambda segment: segment.marker in (_APP0, _APP1), segments))
    place = leading[-1].end if leading else 2
    edits = [(block.start or place, block.end or place, _wrapped(block)) for block in changed]
    for at, form, base in _picture_pointers(segments):
        growth = sum(len(new) - (end - start) for start, end, new in edits if start > base)
        (offset,) = struct.unpack_from(form, data, at)
        edits.append((at, at + 4, struct.pack(form, offset + growth)))
    return spliced(data, edits)


def remainder(data: bytes) -> object:
    """All but the blocks, with each pointer to a further picture counted from the file's end."""
    stream = io.BytesIO(data)
    pointers = list(_picture_pointers(list(_segments(stream))))
    targets = [len(data) - base - struct.unpack_from(f, data, at)[0] for at, f, base in pointers]
    blanked = spliced(data, ((at, at + 4, bytes(4)) for at, _, _ in pointers))
    return outside(blanked, blocks(stream)), targets


def _segments(stream: BinaryIO) -> Iterator[_Segment]:
    start = 2
    while len(head := read_at(stream, start, 4)) == 4:
        lead, marker, length = struct.unpack(">BBH", head)
        if lead != 0xFF or marker in (0x00, 0xFF):
            start += 1  # Decoders skip padding and stray bytes between segments.
        elif marker in (_SCAN, _END):
            return
        else:
            yield _Segment(marker, start, start + 2 + length, stream.read(max(length - 2, 0)))
            start += 2 + length


def _wrapped(block: Segment) -> bytes:
    marker, header = _HEADERS[block.kind]
    room = _SEGMENT_BYTES - len(header)
    if len(block.data) > room and block.kind != Payload.IPTC:
        raise Unsafe("Its XMP would outgrow the 64 KB that a JPEG has for it.")
    parts = (header + block.data[at : at + room] for at in range(0, len(block.data), room))
    return b"".join(struct.pack(">BBH", 0xFF, marker, len(part) + 2) + part for part in parts)


def _picture_pointers(segments: Sequence[_Segment]) -> Iterator[tuple[int, str, int]]:
    """For each preview, gain map or depth map in the Multi-Picture index: where its offset
    stands in the file, the offset's `struct` format, and the position that it counts from."""
    for segment in segments:
        if segment.marker == _APP2 and segment.data.startswith(b"MPF\0"):
            index, base = tiff.Structure(io.BytesIO(segment.data[4:])), segment.start + 8
            if entry := index.first_directory().get(_PICTURE_INDEX):
                for at in range(entry.start + 8, entry.start + entry.size, 16):
                    if any(segment.data[4 + at : 8 + at]):
                        yield base + at, f"{index.order}I", base


def _has_anchored_trailer(data: bytes, segments: Sequence[_Segment]) -> bool:
    """An AFCP trailer counts from the file's start, and a maker note's preview from the EXIF."""
    if data[-12:-8] in (b"AXS!", b"AXS*"):
        return True
    exif = next((segment for segment in segments if segment.kind == Payload.EXIF), None)
    if exif is None:
        return False
    base = exif.start + 10
    previews = [found.start() - 1 for found in _PREVIEW_START.finditer(data, segments[-1].end)]
    # Sony points at a header of 32 bytes before the preview.
    offsets = [start - base - header for start in previews for header in (0, 32)]
    form = "<I" if exif.data[6:8] == b"II" else ">I"
    return any(struct.pack(form, offset) in exif.data for offset in offsets if offset > 0)
