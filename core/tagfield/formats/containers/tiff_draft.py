"""Having Exiv2 lay out a TIFF with new blocks, and listing all else that a TIFF holds.

Exiv2 drops what it does not understand, such as pages past the fourth, so the listing of its
draft must equal that of the original.
"""

import hashlib
import io
import struct
from collections.abc import Iterator, Sequence
from types import ModuleType

from tagfield.formats.containers.blocks import Segment, Unsafe
from tagfield.formats.containers.tiff import KINDS, XMP_AND_IPTC, Structure, TiffEntry, blocks

__all__ = ["blocks", "remainder", "rewritten"]

_XMP, _MAKER_NOTE = 700, 37500
_BYTE, _ASCII, _LONG, _UNDEFINED = 1, 2, 4, 7
_DIRECTORY_TAGS, _DIRECTORY_TYPES = (330, 400, 34665, 34853, 40965), (13, 18)
_LENGTH_TAGS = {273: 279, 288: 289, 324: 325, 513: 514}
"""For each tag that points at pixels, the tag that has their lengths."""
_SLACK = 16
"""Writers leave up to so many stray bytes between pages, such as a repeated header."""


def rewritten(data: bytes, changed: Sequence[Segment]) -> bytes:
    exiv2 = _exiv2()
    structure = Structure(io.BytesIO(data))
    new = {block.start: block.data for block in changed}
    values = {
        tag: (kind, new.get(start, data[start : start + size]))
        for tag, kind, start, size in structure.first_directory().values()
        if tag in XMP_AND_IPTC or start in new
    }
    if 0 in new:
        values[_XMP] = (_BYTE, new[0])
    try:
        image = exiv2.ImageFactory.open(data)
        image.readMetadata()
        image.clearIptcData()
        image.clearXmpData()
        tags = image.exifData()
        for tag, (kind, raw) in values.items():
            key = exiv2.ExifKey(tag, "Image")
            if (found := tags.findKey(key)) != tags.end():
                tags.erase(found)
            if tag in XMP_AND_IPTC:
                # Exiv2 rebuilds the first tag of this name from what it parsed, which gives a
                # local time a zone. An empty one takes that fate, and the second goes through.
                tags.add(key, exiv2.Value.create(exiv2.TypeId.undefined))
            if kind == _LONG:
                numbers = struct.iter_unpack(f"{structure.order}I", raw + bytes(-len(raw) % 4))
                tags.add(key, exiv2.ULongValue([number for (number,) in numbers]))
            else:
                bytes_kind = exiv2.TypeId(kind if kind == _BYTE else _UNDEFINED)
                tags.add(key, exiv2.DataValue(raw, exiv2.ByteOrder.invalidByteOrder, bytes_kind))
        image.writeMetadata()
        return bytes(image.data())
    except exiv2.Exiv2Error as error:
        raise Unsafe("It is a BigTIFF, or another kind that Exiv2 cannot rewrite.") from error


def remainder(data: bytes) -> object:
    """Every tag of every page, the pixels that they point at, and the bytes that none does."""
    structure = Structure(io.BytesIO(data))
    used = {(0, structure.header_size)}
    tags = dict(_tags(data, structure, structure.first, (), used))
    strays, done = [], 0
    for start, end in sorted(used):
        if len(stray := data[done:start].strip(b"\0")) > _SLACK:
            strays.append(stray)
        done = max(done, end)
    trailer = data[done:].strip(b"\0")
    return structure.order, tags, strays, trailer


def _tags(
    data: bytes,
    structure: Structure,
    start: int,
    place: tuple[int, ...],
    used: set[tuple[int, int]],
) -> Iterator[tuple[tuple[int, ...], object]]:
    """The chain of directories at `start`. The bytes that they take up are added to `used`."""
    page = 0
    while start:
        entries, end, following = structure.directory(start)
        if (start, end) in used:
            raise Unsafe("Its pages refer to each other in a circle.")
        used |= {(start, end), *((entry.start, entry.start + entry.size) for entry in entries)}
        by_tag = {entry.tag: entry for entry in entries}
        if len(by_tag) < len(entries):
            raise Unsafe("It has a tag twice, and would keep only one.")
        for entry in entries:
            name = (*place, page, entry.tag)
            if entry.tag in _DIRECTORY_TAGS or entry.type in _DIRECTORY_TYPES:
                for number, below in enumerate(structure.numbers(entry)):
                    yield from _tags(data, structure, below, (*name, number), used)
            elif lengths := by_tag.get(_LENGTH_TAGS.get(entry.tag, -1)):
                strips = zip(structure.numbers(entry), structure.numbers(lengths), strict=True)
                spans = [(at, at + length) for at, length in strips]
                used.update(spans)
                yield name, [hashlib.sha256(memoryview(data)[a:b]).digest() for a, b in spans]
            elif name[:-1] != (0,) or entry.tag not in KINDS:
                yield name, _value(data, entry)
        start, page = following, page + 1


def _value(data: bytes, entry: TiffEntry) -> object:
    raw = data[entry.start : entry.start + entry.size]
    if entry.tag == _MAKER_NOTE:
        return entry.start, raw  # It may hold offsets into the file, so it must not move.
    return entry.type, raw.rstrip(b"\0") if entry.type == _ASCII else raw


def _exiv2() -> ModuleType:
    try:
        import exiv2
    except ImportError:
        raise Unsafe("Writing into a TIFF needs an optional part: pip install exiv2") from None
    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    module: ModuleType = exiv2
    return module
