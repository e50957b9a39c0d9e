"""A digest of what a file shows, by which a picture is known after it is renamed or moved.

Photo tools rewrite a file whenever a keyword or a rating changes. So for JPEG, PNG, WebP and TIFF
the digest covers the coded pixels and the orientation, and leaves the other metadata out.
"""

import hashlib
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from PIL import Image, TiffImagePlugin

from tagfield.imaging import files, header
from tagfield.imaging.failures import reading

Spans = Iterator[tuple[int, int]]
"""The offset and length of each stretch of a file that bears on its pixels."""

_BLOCK = 2**20
_VIDEO_BLOCKS = 32
_JPEG_METADATA = {*range(0xE0, 0xF0), 0xFE}
_PNG_PIXELS = {b"IHDR", b"PLTE", b"tRNS", b"IDAT"}
_WEBP_PIXELS = {b"VP8 ", b"VP8L", b"ALPH", b"ANMF"}


def digest_of(file: Path) -> str:
    """Reads a file without decoding it. A damaged one still has a digest, of all its bytes."""
    with reading(file), file.open("rb") as stream:
        size = file.stat().st_size
        spans, preface = [(0, size)], ""
        if files.suffix(file) in files.VIDEOS:
            spans, preface = list(_video_spans(size)), str(size)
        elif files.suffix(file) not in files.RAW:
            with suppress(Exception), header.open_image(file) as image:
                if find := _SPANS.get(image.format or ""):
                    spans = list(find(stream, image, size)) or spans
                    preface = repr((image.size, header.orientation(image)))
        digest = hashlib.sha256(preface.encode())
        for offset, length in spans:
            stream.seek(offset)
            for start in range(0, min(length, size - offset), _BLOCK):
                digest.update(stream.read(min(_BLOCK, length - start)))
    return digest.hexdigest()[:32]


def _video_spans(size: int) -> Spans:
    """Blocks spread over the file: videos are large, and two never agree in all of these."""
    step = max(_BLOCK, size // _VIDEO_BLOCKS)
    return ((offset, _BLOCK) for offset in range(0, size, step))


def _jpeg_spans(stream: BinaryIO, image: Image.Image, size: int) -> Spans:
    offset = 2
    while True:
        stream.seek(offset)
        lead, marker, length = struct.unpack(">BBH", stream.read(4))
        if lead != 0xFF or marker in (0xDA, 0xFF):
            yield offset, size - offset
            return
        if marker not in _JPEG_METADATA:
            yield offset, 2 + length
        offset += 2 + length


def _png_spans(stream: BinaryIO, image: Image.Image, size: int) -> Spans:
    offset = 8
    while offset + 8 <= size:
        stream.seek(offset)
        length, name = struct.unpack(">I4s", stream.read(8))
        if name in _PNG_PIXELS:
            yield offset + 8, length
        offset += 12 + length


def _webp_spans(stream: BinaryIO, image: Image.Image, size: int) -> Spans:
    offset = 12
    while offset + 8 <= size:
        stream.seek(offset)
        name, length = struct.unpack("<4sI", stream.read(8))
        if name in _WEBP_PIXELS:
            yield offset + 8, length
        offset += 8 + length + length % 2


def _tiff_spans(stream: BinaryIO, image: Image.Image, size: int) -> Spans:
    assert isinstance(image, TiffImagePlugin.TiffImageFile)
    tags = image.tag_v2
    offsets = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags[TiffImagePlugin.TILEOFFSETS]
    lengths = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags[TiffImagePlugin.TILEBYTECOUNTS]
    return zip(offsets, lengths, strict=True)


_SPANS: dict[str, Callable[[BinaryIO, Image.Image, int], Spans]] = {
    "JPEG": _jpeg_spans,
    "MPO": _jpeg_spans,
    "PNG": _png_spans,
    "WEBP": _webp_spans,
    "TIFF": _tiff_spans,
}
