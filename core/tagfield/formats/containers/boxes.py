"""The metadata boxes of MP4 and QuickTime videos, JPEG XL and CR3. They are only read."""

import io
import struct
from collections.abc import Iterator
from typing import BinaryIO

from tagfield.formats.containers.blocks import Block, Kind, read_at

_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_APPLE_KEYWORDS = (b"com.apple.quicktime.keywords", b"keywords")
_WINDOWS_TAGS = b"WM/Category"


def blocks(stream: BinaryIO) -> Iterator[Block]:
    for name, start, end in _boxes(stream, 0, stream.seek(0, io.SEEK_END)):
        if name == b"uuid" and read_at(stream, start, 16) == _XMP_UUID:
            yield Block(Kind.XMP, read_at(stream, start + 16, end - start - 16))
        elif name == b"xml ":
            yield Block(Kind.XMP, read_at(stream, start, end - start))
        elif name == b"Exif":
            yield Block(Kind.EXIF, read_at(stream, start + 4, end - start - 4))
        elif name == b"moov":
            yield from _of_movie(stream, start, end)


def _of_movie(stream: BinaryIO, start: int, end: int) -> Iterator[Block]:
    for name, first, last in _boxes(stream, start, end):
        if name == b"udta":
            yield from _of_movie(stream, first, last)
        elif name == b"XMP_":
            yield Block(Kind.XMP, read_at(stream, first, last - first))
        elif name in (b"meta", b"Xtra"):
            find = _apple_keywords if name == b"meta" else _windows_tags
            yield from (Block(Kind.VIDEO_KEYWORD, each) for each in find(stream, first, last))


def _apple_keywords(stream: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """One text with commas, in an item that is named `keyw` or numbered by the box of keys."""
    if not any(read_at(stream, start, 4)):
        start += 4  # MP4 has a version here, and QuickTime has none.
    wanted = {b"keyw"}
    for name, first, last in _boxes(stream, start, end):
        if name == b"keys":
            for number, (_, at, until) in enumerate(_boxes(stream, first + 8, last), 1):
                if read_at(stream, at, until - at) in _APPLE_KEYWORDS:
                    wanted.add(number.to_bytes(4))
        elif name == b"ilst":
            for item, at, until in _boxes(stream, first, last):
                if item in wanted:
                    yield from read_at(stream, at + 16, until - at - 16).split(b",")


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
