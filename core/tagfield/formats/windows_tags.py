"""EXIF `XPKeywords`, where Windows repeats its tags with semicolons between them.

The field only ever loses keywords, and is blanked where it stands. Growing it would move the
rest of the EXIF, which breaks maker notes; Windows reads new keywords from XMP.
"""

import io
import struct
from collections.abc import Callable

from tagfield.formats.containers.tiff import WINDOWS_TAGS, Structure
from tagfield.formats.revision import Revision, flatten, key

_ENCODING = "utf-16-le"


def read_keywords(value: bytes) -> list[str]:
    text = value.decode(_ENCODING, errors="ignore").partition("\0")[0]
    return [item for part in text.split(";") if (item := part.strip())]


def pieces(keywords: list[str]) -> list[str]:
    """What the field makes of the keywords that have a semicolon of their own."""
    return [piece for name in flatten(keywords) if ";" in name for piece in name.split(";")]


def revised(value: bytes, revision: Revision) -> bytes:
    """As long as `value`."""
    items = read_keywords(value)
    staying = {*map(key, revision.kept(items))}.difference(map(key, pieces(revision.removed)))
    kept = [item for item in items if key(item) in staying]
    return value if kept == items else ";".join(kept).encode(_ENCODING).ljust(len(value), b"\0")


def within_exif(block: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """An EXIF block in which the field's value, if there is one, has gone through `change`."""
    base = 6 if block.startswith(b"Exif") else 0
    try:
        entry = Structure(io.BytesIO(block[base:])).first_directory().get(WINDOWS_TAGS)
    except struct.error:
        return block
    if entry is None:
        return block
    start, end = base + entry.start, base + entry.start + entry.size
    return block[:start] + change(block[start:end]) + block[end:]
