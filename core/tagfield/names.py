"""How keywords are compared and written out."""

import re
import unicodedata

from tagfield.errors import TagfieldError

LEVEL_SEPARATOR = "|"
MAX_KEYWORD_LENGTH = 1000
MAX_LEVELS = 32
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NUMBER = re.compile(r"(\d{1,30})")


def fold(text: str) -> str:
    """The form in which names match: without case, outer spaces or differences of normal form."""
    if text.isascii():
        return text.strip().lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text.strip()).casefold())


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def natural(keyword: str) -> list[list[str | int]]:
    """A key that sorts 2 before 10, "é" with "e", and a keyword's children right after it."""
    return [
        [int(part) if at % 2 else part for at, part in enumerate(_NUMBER.split(level))]
        for level in unaccented(fold(keyword)).split(LEVEL_SEPARATOR)
    ]


def split_levels(keyword: str) -> tuple[str, ...]:
    """The names in a written keyword, outermost first: `Animals|Birds|heron` has three."""
    levels = tuple(name for part in keyword.split(LEVEL_SEPARATOR) if (name := part.strip()))
    if not levels:
        raise TagfieldError("A keyword cannot be empty.")
    if len(levels) > MAX_LEVELS:
        raise TagfieldError(f"“{keyword[:40]}…” is nested more than {MAX_LEVELS} levels deep.")
    if _NOT_TEXT.search(keyword):
        raise TagfieldError(f"The keyword {keyword[:40]!a} is not valid Unicode text.")
    for name in levels:
        if len(name) > MAX_KEYWORD_LENGTH:
            raise TagfieldError(f"“{name[:40]}…” is longer than {MAX_KEYWORD_LENGTH} characters.")
    return levels
