"""The keywords among IPTC datasets, which are bare or one of Photoshop's resources.

The block seldom names its code page, so no dataset is ever recoded: those that stay keep their
bytes.
"""

import hashlib
import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.formats.revision import Revision, flatten
from tagfield.formats.text import decode
from tagfield.names import fold

KEYWORD_BYTES = 64
KEYWORD, CHARACTER_SET = (2, 25), (1, 90)
_UTF8 = b"\x1b%G"
_DATASETS, _DIGEST = 0x0404, 0x0425
_CODE_PAGES = (
    *("utf-8", *(f"cp{number}" for number in (*range(1250, 1259), 874, 932, 936, 949, 950))),
    *("mac-roman", "mac-latin2", "mac-cyrillic", "koi8-r", "cp850", "cp866", "euc-jp"),
    *(f"iso8859-{number}" for number in (1, 2, 5, 7, 15)),
)
"""A copy of a known keyword is recognised in any of these. No other text is read by them."""


class Dataset(NamedTuple):
    key: tuple[int, int]
    value: bytes
    raw: bytes


class _Resource(NamedTuple):
    number: int
    head: bytes
    value: bytes

    @property
    def raw(self) -> bytes:
        return (
            self.head + struct.pack(">I", len(self.value)) + self.value + bytes(len(self.value) % 2)
        )


def datasets(block: bytes) -> list[Dataset]:
    if _is_bare(block):
        return _split(block)[0]
    found = (each.value for each in _resources(block)[0] if each.number == _DATASETS)
    return [dataset for value in found for dataset in _split(value)[0]]


def read_keywords(found: Sequence[Dataset], known: Sequence[str]) -> list[str]:
    """A shortened or garbled copy of a `known` keyword, or of a level of one, reads as that."""
    names = [*known, *flatten(known)]
    values = (each.value for each in found if each.key == KEYWORD)
    return [name for value in values for name in _meanings(value, names) if name]


def revised(block: bytes, revision: Revision, *, create: bool) -> bytes:
    """With `create`, Photoshop's resources gain datasets if they have none."""
    if _is_bare(block):
        return _revised(block, revision)
    resources, tail = _resources(block)
    if create and all(each.number != _DATASETS for each in resources):
        resources.append(_Resource(_DATASETS, struct.pack(">4sHH", b"8BIM", _DATASETS, 0), b""))
    new = {}
    for old in (each.value for each in resources if each.number == _DATASETS):
        new[_DATASETS, old] = value = _revised(old, revision)
        # A digest that is out of date tells readers to prefer IPTC to XMP.
        new[_DIGEST, _digest(old)] = _digest(value)
    if all(old == value for (_, old), value in new.items()):
        return block
    changed = (r._replace(value=new.get((r.number, r.value), r.value)) for r in resources)
    return b"".join(each.raw for each in changed) + tail


def without_keywords(block: bytes) -> list[object]:
    """Every other dataset and resource, in a form that can be compared."""
    resources, tail = ([], _split(block)[1]) if _is_bare(block) else _resources(block)
    rest = [each.raw for each in datasets(block) if each.key != KEYWORD and each.value != _UTF8]
    rest += [each.raw for each in resources if each.number not in (_DATASETS, _DIGEST)]
    return [each for each in (*rest, tail.strip(b"\0")) if each]


def _revised(bare: bytes, revision: Revision) -> bytes:
    found, tail = _split(bare)
    names = [*revision.before.keywords, *flatten(revision.before.keywords)]
    meanings = {each: _meanings(each.value, names) for each in found if each.key == KEYWORD}
    before = [name for each in meanings.values() for name in each]
    after = revision.flat(before or None)
    kept = [each for each in found if each.key != KEYWORD or set(meanings[each]) & set(after)]
    gained = [name for name in after if name not in before]
    declared = next((each.value for each in kept if each.key == CHARACTER_SET), None)
    if declared is None and all(each.value.isascii() for each in kept):
        if not all(name.isascii() for name in gained):
            kept = _inserted(kept, CHARACTER_SET, [_UTF8])
    elif declared != _UTF8:
        # Declaring UTF-8 now would garble the caption. XMP has the keywords that are left out.
        gained = [name for name in gained if name.isascii()]
    shortened = (name.encode()[:KEYWORD_BYTES].decode(errors="ignore") for name in gained)
    kept = _inserted(kept, KEYWORD, [name.encode() for name in shortened])
    return bare if kept == found else b"".join(each.raw for each in kept) + tail.rstrip(b"\0")


def _inserted(found: list[Dataset], key: tuple[int, int], values: Sequence[bytes]) -> list[Dataset]:
    """Behind their like, or else where their number belongs."""
    alike = [at + 1 for at, each in enumerate(found) if each.key == key]
    later = (at for at, each in enumerate(found) if each.key > key)
    place = alike[-1] if alike else next(later, len(found))
    new = [Dataset(key, v, struct.pack(">BBBH", 0x1C, *key, len(v)) + v) for v in values]
    return [*found[:place], *new, *found[place:]]


def _meanings(value: bytes, names: Sequence[str]) -> list[str]:
    """The names that a dataset is a copy of, or else its own text."""
    value = value.strip(b"\0 ")
    is_cut = len(value) > KEYWORD_BYTES - 4
    try:
        text = decode(value)
    except TagfieldError:
        text = value.decode("latin-1")
    if text in names and not is_cut:
        return [text]
    # A letter that the code page lacked has become a question mark.
    patterns = {re.sub(r"\\\?|\ufffd", r"[^ -~]", re.escape(fold(r))) for r in _readings(value)}
    copy = re.compile("|".join(patterns))
    fits = copy.match if is_cut else copy.fullmatch
    return [name for name in names if value and fits(fold(name))] or [text]


def _readings(value: bytes) -> Iterator[str]:
    """In every code page, also after a program has taken it for Western and stored it as UTF-8."""
    if value.isascii():
        yield value.decode()
        return
    forms = {value}
    for western in ("cp1252", "latin-1", "mac-roman"):
        with suppress(UnicodeError):
            forms.add(value.decode().encode(western))
    # The limit of 64 bytes may have cut the last letter in two.
    cuts = range(4) if len(value) >= KEYWORD_BYTES else (0,)
    for form in (form[: len(form) - cut] for form in forms for cut in cuts):
        for page in _CODE_PAGES:
            with suppress(UnicodeError):
                yield form.decode(page)


def _is_bare(block: bytes) -> bool:
    return block.startswith(b"\x1c")


def _split(bare: bytes) -> tuple[list[Dataset], bytes]:
    """The datasets, and whatever follows the last whole one."""
    found, at = [], 0
    while at + 5 <= len(bare) and bare[at] == 0x1C:
        record, number, size = struct.unpack_from(">BBH", bare, at + 1)
        start = at + 5
        if size & 0x8000:
            start += size & 0x7FFF
            size = int.from_bytes(bare[at + 5 : start])
        if start + size > len(bare):
            break
        found.append(Dataset((record, number), bare[start : start + size], bare[at : start + size]))
        at = start + size
    return found, bare[at:]


def _resources(block: bytes) -> tuple[list[_Resource], bytes]:
    found, at = [], 0
    while at + 12 <= len(block) and block[at : at + 4].isalnum():
        name_end = at + 8 + (block[at + 6] & ~1)
        start, size = name_end + 4, int.from_bytes(block[name_end : name_end + 4])
        if start + size > len(block):
            break
        number = int.from_bytes(block[at + 4 : at + 6])
        found.append(_Resource(number, block[at:name_end], block[start : start + size]))
        at = start + size + size % 2
    return found, block[at:]


def _digest(bare: bytes) -> bytes:
    return hashlib.md5(bare, usedforsecurity=False).digest()
