"""Where a table stands among a file's rows: below any titles, with or without a header."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tagfield.formats import headings
from tagfield.formats.cells import MARKS, Cell
from tagfield.formats.headings import meaning
from tagfield.imaging.files import STILLS, suffix

Rows = Sequence[Sequence[Cell]]

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Hints:
    """What the project and the person know about a table."""

    knows: Callable[[str], bool] = lambda name: False
    """Whether the project has a picture of this name."""
    column: str | None = None
    separator: str | None = None
    language: str | None = None
    """Of a thesaurus's names."""
    min_score: float | None = None
    """From which a guess is taken."""
    finds: Callable[[Sequence[str]], int] = lambda names: 0
    """How many of these names each match one picture."""
    name_of: Callable[[Path], str | None] = lambda path: None
    """What the project calls a file in one of its folders."""
    places: Sequence[Path] = ()
    """Those folders."""
    keywords: Sequence[str] = ()

    def likeliest(self, readings: Sequence[Sequence[str]]) -> Sequence[str]:
        """Of several ways to read a file's names, the first by which the most are found."""
        return max(readings, key=lambda names: self.finds(names[:: len(names) // 2000 + 1]))

    def names_picture(self, cell: Cell) -> bool:
        if not isinstance(cell, str) or cell.lower() in headings.FILES:
            return False
        return is_file_name(cell) or self.knows(cell)


class TableLayout(NamedTuple):
    header: int | None
    first: int
    names: int
    """The column of the pictures' names."""


def find_layout(rows: Rows, hints: Hints) -> TableLayout | None:
    """Go by familiar headings, or else by where the names of pictures are. No row may be empty."""
    sample = rows[:SAMPLE_ROWS]
    hits = [[i for i, cell in enumerate(row) if hints.names_picture(cell)] for row in sample]
    likely = _likely_columns(sample, hits)
    headed = {
        number: column
        for number, row in enumerate(sample)
        if (column := _file_heading(row, likely)) is not None
    }
    for number, column in headed.items():
        if _names_keywords(sample[number]):
            return TableLayout(number, number + 1, column)
    if likely:
        first = next(number for number, row in enumerate(hits) if likely[0] in row)
        header = _header_above(sample, first, likely[0])
        if header is None:
            return TableLayout(None, first, likely[0])
        return TableLayout(header, header + 1, headed.get(header, likely[0]))
    widest = max(headed, key=lambda number: filled(sample[number]), default=None)
    return None if widest is None else TableLayout(widest, widest + 1, headed[widest])


def filled(row: Sequence[Cell]) -> int:
    return sum(map(bool, row))


def is_file_name(cell: Cell) -> bool:
    return isinstance(cell, str) and suffix(cell) in STILLS


def _likely_columns(rows: Rows, hits: Sequence[Sequence[int]]) -> list[int]:
    """Best first. A name with its extension counts for more than a word that is also a stem."""
    counts: Counter[int] = Counter()
    for row, columns in zip(rows, hits, strict=True):
        counts.update({column: 1 + is_file_name(row[column]) for column in columns})
    most = max(counts.values(), default=0)
    return sorted((c for c in counts if 3 * counts[c] > most), key=lambda c: (-counts[c], c))


def _file_heading(row: Sequence[Cell], likely: Sequence[int]) -> int | None:
    if filled(row) < 2:
        return None
    meanings = [meaning(str(cell)) for cell in row]
    columns = (meanings.index(heading) for heading in headings.FILES if heading in meanings)
    return next((column for column in columns if column in likely or not likely), None)


def _header_above(rows: Rows, first: int, names: int) -> int | None:
    """Rows whose pictures the project lacks may lie between the header and the first known one."""
    above = first - 1
    if _is_ticked(rows[first]):
        while above > 0 and _is_ticked(rows[above]):
            above -= 1
    elif not is_file_name(rows[first][names]):
        while above > 0 and filled(rows[above - 1]) > 1 and not _has_headings(rows[above]):
            above -= 1
    if above < 0:
        return None
    unnamed_index = len(rows[above]) > 1 and not rows[above][0] and _is_ticked(rows[first])
    return above if filled(rows[above]) > 1 or unnamed_index else None


def _is_ticked(row: Sequence[Cell]) -> bool:
    return 2 * sum(str(cell).lower() in MARKS for cell in row) >= len(row)


def _names_keywords(row: Sequence[Cell]) -> bool:
    return any(meaning(str(cell)) in headings.KEYWORDS for cell in row)


def _has_headings(row: Sequence[Cell]) -> bool:
    return _names_keywords(row) or _file_heading(row, ()) is not None
