"""A PNG's metadata chunks, before or behind its pixels."""

import io
import struct
import zlib
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from tagfield.formats.containers.blocks import (
    SIGNED,
    Payload,
    Segment,
    Unsafe,
    outside,
    read_at,
    spliced,
)
from tagfield.formats.text import MAX_SIDECAR_BYTES

_XMP = b"XML:com.adobe.xmp"
_PROFILE = b"Raw profile type "
"""ImageMagick's way to keep any block as hexadecimal text. ExifTool keeps IPTC so."""
_KINDS = {
    _XMP: Payload.XMP,
    _PROFILE + b"xmp": Payload.XMP,
    _PROFILE + b"iptc": Payload.IPTC,
    _PROFILE + b"8bim": Payload.IPTC,
    _PROFILE + b"exif": Payload.EXIF,
    _PROFILE + b"APP1": Payload.EXIF,
}


def blocks(stream: BinaryIO) -> Iterator[Segment]:
    for name, start, end in _chunks(stream):
        if name == b"eXIf":
            yield Segment(Payload.EXIF, read_at(stream, start + 8, end - start - 12), start, end)
        elif name in (b"iTXt", b"tEXt", b"zTXt"):
            title, _, body = read_at(stream, start + 8, end - start - 12).partition(b"\0")
            if title in _KINDS:
                text = _text(name, body)
                if title != _XMP:
                    _name, _length, digits = text.lstrip().split(b"\n", 2)
                    text = bytes.fromhex(digits.decode())
                yield Segment(_KINDS[title], text, start, end)


def rewritten(data: bytes, changed: Sequence[Segment]) -> bytes:
    chunks = list(_chunks(io.BytesIO(data)))
    if any(name == b"caBX" for name, _, _ in chunks):
        raise Unsafe(SIGNED)
    _, _, place = chunks[0]
    edits = [
        (block.start or place, block.end or place, _wrapped(block, data[block.start : block.end]))
        for block in changed
    ]
    return spliced(data, edits)


def remainder(data: bytes) -> object:
    return outside(data, blocks(io.BytesIO(data)))


def _chunks(stream: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    start, name = 8, b""
    while name != b"IEND" and len(head := read_at(stream, start, 8)) == 8:
        length, name = struct.unpack(">I4s", head)
        yield name, start, start + 12 + length
        start += 12 + length


def _text(name: bytes, body: bytes) -> bytes:
    if name == b"tEXt":
        return body
    if name == b"zTXt":
        is_packed, text = True, body[1:]
    else:
        is_packed, text = bool(body[0]), body[2:].split(b"\0", 2)[2]
    return zlib.decompressobj().decompress(text, MAX_SIDECAR_BYTES) if is_packed else text


def _wrapped(block: Segment, old: bytes) -> bytes:
    """A chunk in the manner of the `old` one."""
    title = old[8:].partition(b"\0")[0]
    if old[4:8] == b"eXIf":
        chunk = b"eXIf" + block.data
    elif title.startswith(_PROFILE):
        digits = block.data.hex("\n", -36).encode()
        text = b"\n%b\n%8d\n%b\n" % (title.removeprefix(_PROFILE), len(block.data), digits)
        chunk = b"zTXt" + title + bytes(2) + zlib.compress(text)
    else:
        chunk = b"iTXt" + _XMP + bytes(5) + block.data
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
