"""The EXIF of the RAW files that are no plain TIFF: Olympus', Panasonic's and Fujifilm's."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from tagfield.formats.containers import jpeg
from tagfield.formats.containers.blocks import Payload, Segment, read_at

STARTS = (b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM")
_HEAD_BYTES = 2**21
_PREVIEW_OFFSET = 84


def blocks(stream: BinaryIO) -> Iterator[Segment]:
    head = read_at(stream, 0, _HEAD_BYTES)
    if head.startswith(b"FUJIFILM"):
        preview = int.from_bytes(head[_PREVIEW_OFFSET : _PREVIEW_OFFSET + 4])
        yield from jpeg.blocks(io.BytesIO(head[preview:]))
    else:  # A TIFF in all but its first bytes.
        yield Segment(Payload.EXIF, (b"II*\0" if head.startswith(b"II") else b"MM\0*") + head[4:])
