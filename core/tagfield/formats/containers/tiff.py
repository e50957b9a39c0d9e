"""Finding the tags of a TIFF or an EXIF block, with where their raw values lie.

Pillow decodes values, but does not tell their place, which checking a draft needs.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from tagfield.formats.containers.blocks import Payload, Segment, read_at

WINDOWS_TAGS = 0x9C9E
KINDS = {
    700: Payload.XMP,
    33723: Payload.IPTC,
    34377: Payload.IPTC,
    WINDOWS_TAGS: Payload.WINDOWS_TAGS,
}
XMP_AND_IPTC = KINDS.keys() - {WINDOWS_TAGS}
_WIDTHS = {3: 2, 8: 2, 4: 4, 9: 4, 11: 4, 13: 4, 5: 8, 10: 8, 12: 8, 16: 8, 17: 8, 18: 8}
"""The bytes in one value of each type that has more than one."""
_BIG_TIFF = 43


class TiffEntry(NamedTuple):
    tag: int
    type: int
    start: int
    size: int


class Directory(NamedTuple):
    entries: list[TiffEntry]
    end: int
    following: int


class Structure:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        head = read_at(stream, 0, 16)
        self.order = "<" if head.startswith(b"II") else ">"
        is_big = struct.unpack_from(f"{self.order}H", head, 2) == (_BIG_TIFF,)
        self._count, self._word, self._width = ("Q", "Q", 8) if is_big else ("H", "I", 4)
        self.header_size = 2 * self._width
        (self.first,) = self._unpack(self._word, self._width)

    def directory(self, start: int) -> Directory:
        (count,) = self._unpack(self._count, start)
        step, at = 4 + 2 * self._width, start + struct.calcsize(self._count)
        table = read_at(self._stream, at, count * step)
        entries = []
        for tag, kind, number, offset in struct.iter_unpack(f"{self.order}HH2{self._word}", table):
            at += step
            size = number * _WIDTHS.get(kind, 1)
            entries.append(
                TiffEntry(tag, kind, offset if size > self._width else at - self._width, size)
            )
        return Directory(entries, at + self._width, *self._unpack(self._word, at))

    def first_directory(self) -> dict[int, TiffEntry]:
        return {entry.tag: entry for entry in self.directory(self.first).entries}

    def numbers(self, entry: TiffEntry) -> tuple[int, ...]:
        width = _WIDTHS.get(entry.type, 1)
        letter = {1: "B", 2: "H", 4: "I", 8: "Q"}[width]
        return self._unpack(f"{entry.size // width}{letter}", entry.start)

    def _unpack(self, form: str, start: int) -> tuple[int, ...]:
        form = self.order + form
        return struct.unpack(form, read_at(self._stream, start, struct.calcsize(form)))


def blocks(stream: BinaryIO) -> Iterator[Segment]:
    """Those of the first page, which speak for the file."""
    for tag, _, start, size in Structure(stream).first_directory().values():
        if tag in KINDS and size:
            yield Segment(KINDS[tag], read_at(stream, start, size), start, start + size)
