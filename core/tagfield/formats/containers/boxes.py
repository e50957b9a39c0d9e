"""The metadata boxes of MP4 and QuickTime videos, JPEG XL and CR3. They are only read."""

import io
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import BinaryIO

from tagfield.formats.containers.blocks import Payload, Segment, read_at, video_tag
from tagfield.formats.text import MAX_SIDECAR_BYTES

_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_CANON_EXIF = {b"CMT1": Payload.EXIF, b"CMT2": Payload.EXIF, b"CMT4": Payload.GPS}
_KEYWORDS = (b"keyw", b"keywords")
_EPOCH = datetime(1904, 1, 1, tzinfo=UTC)
_LONGEST_TAG = 2**16
_WINDOWS_TAGS = b"WM/Category"


def blocks(stream: BinaryIO) -> Iterator[Segment]:
    for name, start, end in _boxes(stream, 0, stream.seek(0, io.SEEK_END)):
        if name == b"uuid" and read_at(stream, start, 16) == _XMP_UUID:
            yield Segment(Payload.XMP, read_at(stream, start + 16, end - start - 16))
        elif name in (b"xml ", b"Exif", b"brob"):
            yield from _of_jpeg_xl(name, read_at(stream, start, end - start))
        elif name == b"moov":
            yield from _of_movie(stream, start, end)


def _of_movie(stream: BinaryIO, start: int, end: int) -> Iterator[Segment]:
    for name, first, last in _boxes(stream, start, end):
        if name == b"udta":
            yield from _of_movie(stream, first, last)
        elif name == b"XMP_":
            yield Segment(Payload.XMP, read_at(stream, first, last - first))
        elif name == b"meta":
            yield from _items(stream, first, last)
        elif name == b"Xtra":
            yield from (
                Segment(Payload.VIDEO_KEYWORD, t) for t in _windows_tags(stream, first, last)
            )
        elif name == b"uuid" and read_at(stream, first, 16) == _CANON_UUID:
            for part, at, until in _boxes(stream, first + 16, last):
                if part in _CANON_EXIF:
                    yield Segment(_CANON_EXIF[part], read_at(stream, at, until - at))
        elif last - first < _LONGEST_TAG:
            yield from _plain_tag(name, read_at(stream, first, last - first))


def _of_jpeg_xl(name: bytes, content: bytes) -> Iterator[Segment]:
    if name == b"brob" and content[:4] in (b"xml ", b"Exif"):
        from imagecodecs import brotli_decode

        name, content = content[:4], bytes(brotli_decode(content[4:], out=MAX_SIDECAR_BYTES))
    if name != b"brob":
        yield (
            Segment(Payload.XMP, content) if name == b"xml " else Segment(Payload.EXIF, content[4:])
        )


def _plain_tag(name: bytes, content: bytes) -> Iterator[Segment]:
    if name.startswith(b"\xa9"):  # QuickTime's: a length, a language and the text.
        yield video_tag(name, content[4 : 4 + int.from_bytes(content[:2])])
    elif name == b"loci":  # 3GPP's: a language, a name, a role and fixed-point degrees.
        east, north = struct.unpack_from(">ii", content, content.index(0, 6) + 2)
        yield video_tag(b"location", f"{north / 2**16:+f}{east / 2**16:+f}".encode())
    elif name == b"mvhd" and (seconds := int.from_bytes(content[4 : 12 if content[0] else 8])):
        yield video_tag(b"created", (_EPOCH + timedelta(seconds=seconds)).isoformat().encode())


def _items(stream: BinaryIO, start: int, end: int) -> Iterator[Segment]:
    """Each has a name of its own, or is numbered by the box of keys. Keywords are one text."""
    if not any(read_at(stream, start, 4)):
        start += 4  # MP4 has a version here, and QuickTime has none.
    keys = {}
    for name, first, last in _boxes(stream, start, end):
        if name == b"keys":
            for number, (_, at, until) in enumerate(_boxes(stream, first + 8, last), 1):
                key = read_at(stream, at, until - at).removeprefix(b"com.apple.quicktime.")
                keys[number.to_bytes(4)] = key.removeprefix(b"com.android.")
        elif name == b"ilst":
            for item, at, until in _boxes(stream, first, last):
                key, size = keys.get(item, item), until - at - 16
                if key in _KEYWORDS:
                    names = read_at(stream, at + 16, size).split(b",")
                    yield from (Segment(Payload.VIDEO_KEYWORD, each) for each in names)
                elif size < _LONGEST_TAG:
                    yield video_tag(key, read_at(stream, at + 16, size))


def _windows_tags(stream: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    for _, first, last in _boxes(stream, start, end):
        if read_at(stream, first, len(_WINDOWS_TAGS)) == _WINDOWS_TAGS:
            values = read_at(stream, first, last - first)[len(_WINDOWS_TAGS) + 4 :]
            while (size := int.from_bytes(values[:4])) > 6:
                yield values[6:size].decode("utf-16-le", "replace").encode()
                values = values[size:]


def _boxes(stream: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The name of each box, and where its content starts and ends."""
    while start + 8 <= end:
        size, name = struct.unpack(">I4s", read_at(stream, start, 8))
        header = 8
        if size == 1:
            header, size = 16, int.from_bytes(stream.read(8))
        size = size or end - start
        if size < header:
            return
        yield name, start + header, min(start + size, end)
        start += size
