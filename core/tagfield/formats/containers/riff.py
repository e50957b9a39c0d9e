"""The metadata chunks of WebP pictures and, for reading only, of AVI videos."""

import io
import struct
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from PIL import WebPImagePlugin

from tagfield.formats.containers.blocks import (
    SIGNED,
    Payload,
    Segment,
    Unsafe,
    outside,
    read_at,
    spliced,
)

_KINDS = {b"XMP ": Payload.XMP, b"_PMX": Payload.XMP, b"EXIF": Payload.EXIF}
_NAMES = {Payload.XMP: b"XMP ", Payload.EXIF: b"EXIF"}
_FIRST_CHUNK, _FLAGS = 12, 20
_HAS_XMP, _HAS_ALPHA = 0x04, 0x10


def blocks(stream: BinaryIO) -> Iterator[Segment]:
    for name, start, size in _chunks(stream):
        if name in _KINDS:
            data = read_at(stream, start + 8, size)
            yield Segment(_KINDS[name], data, start, start + 8 + size + size % 2)


def rewritten(data: bytes, changed: Sequence[Segment]) -> bytes:
    if any(name == b"C2PA" for name, _, _ in _chunks(io.BytesIO(data))):
        raise Unsafe(SIGNED)
    end = _end(data)
    edits = [(b.start or end, b.end or end, _chunk(_NAMES[b.kind], b.data)) for b in changed]
    whole = spliced(data, [_announcement(data), *edits])
    return whole[:4] + struct.pack("<I", end - 8 + len(whole) - len(data)) + whole[8:]


def remainder(data: bytes) -> object:
    rest = outside(data, blocks(io.BytesIO(data)))
    start, end, announcement = _announcement(data)
    return announcement, rest[8:start] + rest[end:], len(data) - _end(data)


def _end(data: bytes) -> int:
    return 8 + int.from_bytes(data[4:8], "little")


def _chunks(stream: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    start, end = _FIRST_CHUNK, _end(read_at(stream, 0, 8))
    while start < end and len(head := read_at(stream, start, 8)) == 8:
        name, size = struct.unpack("<4sI", head)
        yield name, start, size
        start += 8 + size + size % 2


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack("<4sI", name, len(data)) + data + bytes(len(data) % 2)


def _announcement(data: bytes) -> tuple[int, int, bytes]:
    """The edit by which the `VP8X` chunk says that there is XMP. A simple file gains the chunk."""
    if data[_FIRST_CHUNK : _FIRST_CHUNK + 4] == b"VP8X":
        flags, canvas, end = data[_FLAGS], data[_FLAGS + 1 : _FLAGS + 10], _FLAGS + 10
    else:
        with WebPImagePlugin.WebPImageFile(io.BytesIO(data)) as image:
            flags, end = _HAS_ALPHA if image.mode == "RGBA" else 0, _FIRST_CHUNK
            canvas = bytes(3) + b"".join((side - 1).to_bytes(3, "little") for side in image.size)
    return _FIRST_CHUNK, end, _chunk(b"VP8X", bytes([flags | _HAS_XMP]) + canvas)
