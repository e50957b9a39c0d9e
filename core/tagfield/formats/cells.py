"""The cells of a table: several keywords in one, a tick, or a name."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from tagfield.formats.headings import meaning
from tagfield.formats.text import NOT_IN_XML
from tagfield.names import LEVEL_SEPARATOR, fold

Cell = str | tuple[str, ...]
"""Text, or the items of a list."""

YES = frozenset({"1", "1.0", "1,0", "+1", "true", "yes", "y", "x", "✓"})
NO = frozenset({"", "0", "0.0", "0,0", "-1", "-1.0", "false", "no", "n", "-"})
MARKS = YES | NO
"""What the cells of a matrix may hold."""

_NUMBER = re.compile(r"([-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)")
_ITEM = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?)"""
_PYTHON_LIST = re.compile(rf"\[\s*(?:{_ITEM}(?:[\s,]+|(?=\])))*\]")
_LABEL_STUDIO_CHOICES = re.compile(r'\{"choices": ?(\[.*\])\}')
_NEEDS_A_LIST = re.compile(r"[,;\r\n]|^[\[{]")


class Column(NamedTuple):
    heading: str
    cells: list[Cell]

    @property
    def meaning(self) -> str:
        return meaning(self.heading)

    @property
    def marks(self) -> list[str]:
        return [str(cell).lower() for cell in self.cells]


def as_number(cell: Cell) -> float | None:
    """Also with a decimal comma or a per cent sign."""
    if not isinstance(cell, str) or not (found := _NUMBER.fullmatch(cell)):
        return None
    return float(found[1].replace(",", ".").replace("−", "-")) / (100 if found[2] else 1)


def as_text(value: Any) -> str:
    """A number is a keyword like any other, and a spreadsheet's 2019.0 is 2019."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).replace("\0", "").strip()


def parse_cell(text: str) -> Cell:
    """The items of a cell that is written as a JSON, Python or NumPy list; else its text."""
    if choices := _LABEL_STUDIO_CHOICES.fullmatch(text):
        text = choices[1]
    if not text.startswith("[") or not _PYTHON_LIST.fullmatch(text):
        return text
    try:
        items = json.loads(text)
    except ValueError:
        items = [_python_literal(item) for item in re.findall(_ITEM, text)]
    return tuple(keyword for item in items if (keyword := as_text(item)))


def split_column(cells: Sequence[Cell], separator: str | None) -> tuple[list[list[str]], str]:
    """The keywords of each cell, and a note if the column mixes commas and semicolons.

    A column that mostly uses semicolons has its commas inside keywords.
    """
    if separator:
        return [_split(cell, re.escape(separator)) for cell in cells], ""
    texts = [cell for cell in cells if isinstance(cell, str)]
    with_semicolons = [text for text in texts if ";" in text]
    whole = {keyword for text in with_semicolons for keyword in _split(text, ";")}
    doubtful = [text for text in texts if "," in text and ";" not in text and text not in whole]
    by_comma = set(doubtful) if len(doubtful) > len(with_semicolons) else set()
    note = ""
    if doubtful and with_semicolons:
        reading = "several keywords" if by_comma else "one keyword"
        note = (
            f"Both commas and semicolons occur; “{doubtful[0]}” was read as {reading}. "
            "Name the separator to choose."
        )
    return [_split(cell, "," if cell in by_comma else ";") for cell in cells], note


def join_cell(keywords: Sequence[str], unsafe_starts: tuple[str, ...]) -> str:
    """Keywords with commas between them, or a JSON list where that would not read back."""
    text = ", ".join(keywords)
    is_unsafe = text.startswith(unsafe_starts) or NOT_IN_XML.search(text)
    return _as_json(keywords) if is_unsafe or any(map(_NEEDS_A_LIST.search, keywords)) else text


def join_column(lists: Sequence[Sequence[str]], unsafe_starts: tuple[str, ...]) -> list[str]:
    """All with commas or, if one cell needs it, all as JSON lists."""
    cells = [join_cell(keywords, unsafe_starts) for keywords in lists]
    if not any(cell.startswith("[") for cell in cells):
        return cells
    return [_as_json(keywords) for keywords in lists]


def name_cell(name: str, unsafe_starts: tuple[str, ...]) -> str:
    """A picture's path, with `./` before one that a spreadsheet would take for a formula."""
    return f"./{name}" if name.startswith(unsafe_starts) else name


def uncovered(flat: Sequence[str], paths: Sequence[str]) -> list[str]:
    """The flat keywords that are not already a level of one of the paths."""
    levels = {fold(level) for path in paths for level in (path, *path.split(LEVEL_SEPARATOR))}
    return [keyword for keyword in flat if fold(keyword) not in levels]


def _as_json(keywords: Sequence[str]) -> str:
    return json.dumps(list(keywords), ensure_ascii=any(map(NOT_IN_XML.search, keywords)))


def _split(cell: Cell, separator: str) -> list[str]:
    if isinstance(cell, tuple):
        return list(cell)
    return [keyword for part in re.split(f"{separator}|[\r\n]", cell) if (keyword := part.strip())]


def _python_literal(item: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(item)
    except (SyntaxError, ValueError):
        return item.strip("'\"")
