"""The keywords in rows of cells: a list per row, a row per keyword, or a 0/1 matrix."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.formats import headings
from tagfield.formats.cells import MARKS, NO, YES, Cell, parse_cell, split_column, uncovered
from tagfield.formats.headings import meaning
from tagfield.formats.records import Entry, KeywordFile, Term
from tagfield.formats.table_layout import Hints, Rows, filled, find_layout
from tagfield.names import LEVEL_SEPARATOR, fold

_DENIALS = NO - {""} | {"rejected", "removed"}


class Column(NamedTuple):
    heading: str
    cells: list[Cell]


def read_table(rows: Rows, hints: Hints) -> KeywordFile:
    layout = find_layout(rows, hints)
    if layout is None:
        raise TagfieldError("No column names pictures. Head that column “file”.")
    header = [] if layout.header is None else [str(cell) for cell in rows[layout.header]]
    body = [row for row in rows[layout.first :] if list(row) != header]
    if not body:
        raise TagfieldError("It has a header but no rows.")
    width = max(map(len, [header, *body]))
    columns = [
        Column(header[i] if i < len(header) else "", [r[i] if i < len(r) else "" for r in body])
        for i in range(width)
    ]
    names = [str(cell) for cell in columns.pop(layout.names).cells]
    columns = [column for column in columns if column.heading or any(column.cells)]
    if not header:
        return _read_lists(names, _headless(columns), hints)
    if hints.column is None and _is_matrix(columns):
        return _read_matrix(names, columns)
    chosen = _keyword_columns(columns, hints.column)
    if _is_matrix(chosen):
        return _read_matrix(names, chosen)
    return _without_guesses(_read_lists(names, _without_denied(chosen, columns), hints), columns)


def _without_guesses(listing: KeywordFile, columns: Sequence[Column]) -> KeywordFile:
    """A row that is there only for its suggestions does not say that there are no keywords."""
    suggested = next((c.cells for c in columns if meaning(c.heading) == "suggestions"), None)
    if suggested is None:
        return listing
    pairs = zip(listing.entries, suggested, strict=True)
    entries = [e._replace(labelled=bool(e.keywords) or not guesses) for e, guesses in pairs]
    return replace(listing, entries=entries)


def _marks(column: Column) -> list[str]:
    return [str(cell).lower() for cell in column.cells]


def _is_index(column: Column) -> bool:
    """Row numbers or ids, though a matrix may also have the keyword “index”."""
    named = meaning(column.heading) in headings.COUNTERS - {""}
    return not column.heading or (named and len(set(column.cells)) == len(column.cells))


def _is_binary(column: Column) -> bool:
    return not _is_index(column) and MARKS.issuperset(_marks(column))


def _is_matrix(columns: Sequence[Column]) -> bool:
    named = [c for c in columns if meaning(c.heading) in headings.KEYWORDS]
    ticked = [c for c in columns if _is_binary(c) and any(c.cells)]
    if any(column not in ticked for column in named):
        return False
    if named:
        return any(meaning(c.heading) not in headings.KEYWORDS | headings.VERDICTS for c in ticked)
    # One flag beside one column of words is no matrix, and is left for the person to settle.
    wordy = [c for c in columns if _may_hold_keywords(c) and _is_wordy(c)]
    return len(ticked) > len(wordy)


def _is_wordy(column: Column) -> bool:
    marks = _marks(column)
    return 2 * sum(mark not in MARKS for mark in marks) > filled(marks)


def _may_hold_keywords(column: Column) -> bool:
    return meaning(column.heading) not in {*headings.NOT_KEYWORDS, *headings.FILES}


def _read_matrix(names: Sequence[str], columns: Sequence[Column]) -> KeywordFile:
    keywords: list[list[str]] = [[] for _ in names]
    terms, notes = [], []
    for column in columns:
        if _is_index(column):
            continue
        marks = _marks(column)
        odd = [row for row, mark in enumerate(marks) if mark not in MARKS]
        if _is_wordy(column):
            notes.append(f"The column “{column.heading}” was left out: it is not 0 and 1.")
        elif odd:
            raise TagfieldError(
                f"The column “{column.heading}” has “{column.cells[odd[0]]}” for "
                f"{names[odd[0]]}, where 0 or 1 belongs."
            )
        elif any(marks) or meaning(column.heading) not in headings.NOT_KEYWORDS - {""}:
            terms.append(Term(column.heading))
            for row, mark in enumerate(marks):
                if mark in YES:
                    keywords[row].append(column.heading)
    entries = [Entry(name, tuple(found)) for name, found in zip(names, keywords, strict=True)]
    return KeywordFile(entries, terms, notes=notes)


def _headless(columns: Sequence[Column]) -> list[Column]:
    columns = [column for column in columns if len(columns) == 1 or not _counts_rows(column)]
    if not columns:
        raise TagfieldError("It names pictures but has no column of keywords.")
    if len(columns) > 1 and all(set(column.cells) <= {"0", "1"} for column in columns):
        raise TagfieldError("A 0/1 matrix needs a header row that names its keywords.")
    return columns


def _counts_rows(column: Column) -> bool:
    numbers = [str(number) for number in range(len(column.cells) + 1)]
    return len(numbers) > 2 and column.cells in (numbers[:-1], numbers[1:])


def _keyword_columns(columns: Sequence[Column], wanted: str | None) -> list[Column]:
    headed = [column for column in columns if column.heading]
    if wanted is not None:
        chosen = [column for column in headed if fold(column.heading) == fold(wanted)]
    else:
        chosen = _evident_keyword_columns(headed)
    if not chosen:
        listed = ", ".join(f"“{column.heading}”" for column in headed[:12]) or "no others"
        raise TagfieldError(
            f"Which column holds the keywords? Besides the pictures it has {listed}. "
            "Head one “keywords”, or name it with --column."
        )
    # A list that was not quoted spills past the last heading.
    if chosen[-1] is headed[-1]:
        chosen += columns[columns.index(headed[-1]) + 1 :]
    return chosen


def _evident_keyword_columns(headed: Sequence[Column]) -> list[Column]:
    """Those with a familiar heading, or else the only ones that can be meant."""
    if familiar := [c for c in headed if meaning(c.heading) in headings.KEYWORDS]:
        return familiar
    others = list(filter(_may_hold_keywords, headed))
    return others if len({meaning(column.heading) for column in others}) == 1 else []


def _without_denied(chosen: Sequence[Column], columns: Sequence[Column]) -> Sequence[Column]:
    verdicts = next((c for c in columns if meaning(c.heading) in headings.VERDICTS), None)
    if verdicts is None or meaning(chosen[0].heading) not in headings.ONE_KEYWORD:
        return chosen
    denied = [mark in _DENIALS for mark in _marks(verdicts)]
    return [
        Column(heading, ["" if no else cell for cell, no in zip(cells, denied, strict=True)])
        for heading, cells in chosen
    ]


def _read_lists(names: Sequence[str], columns: Sequence[Column], hints: Hints) -> KeywordFile:
    keywords: list[list[str]] = [[] for _ in names]
    notes = []
    for column in columns:
        cells = [parse_cell(cell) if isinstance(cell, str) else cell for cell in column.cells]
        single = _one_to_a_cell(names, column, len(columns))
        lists, note = split_column(cells, hints.separator or ("\n" if single else None))
        if not single and not hints.separator and meaning(column.heading) in headings.ONE_KEYWORD:
            note = note or f"The cells of “{column.heading}” were read as lists of keywords."
        if note:
            notes.append(note)
        if meaning(column.heading) == "tagslist":  # digiKam's paths, as ExifTool lists them.
            lists = [[path.replace("/", LEVEL_SEPARATOR) for path in paths] for paths in lists]
        for found, more in zip(keywords, lists, strict=True):
            found += more
    if len(columns) > 1:
        for found in keywords:
            paths = [keyword for keyword in found if LEVEL_SEPARATOR in keyword]
            found[:] = [*paths, *uncovered(found, paths)]
    entries = [Entry(name, tuple(found)) for name, found in zip(names, keywords, strict=True)]
    return KeywordFile(entries, notes=notes)


def _one_to_a_cell(names: Sequence[str], column: Column, columns: int) -> bool:
    """Whether a comma in this column is part of a keyword, as it is with a row per keyword."""
    kind = meaning(column.heading)
    lists = sum("," in cell or ";" in cell for cell in column.cells)
    if columns > 1:
        return kind not in headings.KEYWORD_LISTS and 2 * lists <= max(2, filled(column.cells))
    repeats = len(set(zip(names, column.cells, strict=True))) - len(set(names))
    return 2 * repeats >= lists if kind in headings.ONE_KEYWORD else repeats > lists
