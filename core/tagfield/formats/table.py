"""The keywords in rows of cells: a list per row, a row per keyword, or a 0/1 matrix."""

from collections.abc import Sequence
from dataclasses import replace

from tagfield.errors import TagfieldError
from tagfield.formats import headings
from tagfield.formats.cells import Column, as_number, parse_cell, split_column, uncovered
from tagfield.formats.matrix import is_index, is_matrix, may_hold_keywords, read_matrix
from tagfield.formats.records import Entry, KeywordFile
from tagfield.formats.side_columns import take_folders, take_splits
from tagfield.formats.table_layout import Hints, Rows, filled, find_layout
from tagfield.formats.verdicts import with_verdicts
from tagfield.names import LEVEL_SEPARATOR, fold

_BOX_NUMBERS = 4


def read_table(rows: Rows, hints: Hints) -> KeywordFile:
    """An entry for each row below the header, in their order."""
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
    names = take_folders(names, columns, hints)
    splits, notes = take_splits(columns, hints)
    if not header:
        listing, used = _read_headless(names, columns, hints)
    elif any(splits) and hints.column is None and not _could_be_meant(columns):
        listing, used = KeywordFile([Entry(name, labelled=False) for name in names]), []
    else:
        listing, used = _read_headed(names, columns, hints)
    unused = [c for c in columns if c.heading and not any(c is each for each in used)]
    if unused := [c for c in unused if not (is_index(c) and c.meaning != "id")]:
        notes.append(f"Columns that were not used: {_listed(unused)}.")
    pairs = zip(listing.entries, splits or [""] * len(names), strict=True)
    entries = [entry._replace(split=split) if split else entry for entry, split in pairs]
    return replace(listing, entries=entries, notes=[*listing.notes, *notes])


def _read_headed(
    names: Sequence[str], columns: Sequence[Column], hints: Hints
) -> tuple[KeywordFile, list[Column]]:
    if hints.column is None and is_matrix(columns):
        return read_matrix(names, columns)
    chosen = _keyword_columns(columns, hints.column)
    if is_matrix(chosen):
        return read_matrix(names, chosen)
    others = [column for column in columns if column not in chosen]
    listing = _read_lists(names, chosen, hints)
    guessed = next((c for c in others if c.meaning in headings.GUESSES), None)
    if guessed is None:
        listing, used = with_verdicts(listing, chosen[0], others)
        return listing, [*chosen, *used]
    # The scores are the guesses' then, and a row that is there only for those decides nothing.
    guesses, used = with_verdicts(_read_lists(names, [guessed], hints), guessed, others)
    entries = [
        e._replace(suggestions=g.suggestions, labelled=bool(e.keywords) or not g.suggestions)
        for e, g in zip(listing.entries, guesses.entries, strict=True)
    ]
    return replace(listing, entries=entries), [*chosen, guessed, *used]


def _read_headless(
    names: Sequence[str], columns: Sequence[Column], hints: Hints
) -> tuple[KeywordFile, list[Column]]:
    """Without a header, fractions are scores, and four numbers beside a word are a box."""
    columns = [column for column in columns if len(columns) == 1 or not _counts_rows(column)]
    if not columns:
        raise TagfieldError("It names pictures but has no column of keywords.")
    if len(columns) > 1 and all(set(column.cells) <= {"0", "1", "-1"} for column in columns):
        raise TagfieldError("A 0/1 matrix needs a header row that names its keywords.")
    numeric = [c for c in columns if all(as_number(x) is not None for x in c.cells if x)]
    scores = [c for c in numeric if any(0 < (as_number(x) or 0) < 1 for x in c.cells)]
    is_boxed = len(columns) > len(numeric) >= _BOX_NUMBERS
    wordy = [c for c in columns if c not in (numeric if is_boxed else scores)]
    if not wordy or (len(scores) > 1 and not is_boxed):
        raise TagfieldError("It has scores, but no header row that says of what.")
    listing = _read_lists(names, wordy, hints)
    if is_boxed:
        listing = replace(listing, notes=["Its columns of numbers were not used."])
    beside = [Column("score", each.cells) for each in scores if len(scores) == 1]
    return with_verdicts(listing, wordy[0], beside)[0], []


def _listed(columns: Sequence[Column]) -> str:
    return ", ".join(f"“{column.heading}”" for column in columns)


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
        listed = _listed(headed[:12]) or "no others"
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
    if familiar := [c for c in headed if c.meaning in headings.KEYWORDS]:
        return familiar
    others = _could_be_meant(headed)
    return others if len({column.meaning for column in others}) == 1 else []


def _could_be_meant(columns: Sequence[Column]) -> list[Column]:
    guessed = [c for c in columns if c.meaning in headings.GUESSES]
    return [c for c in columns if c.heading and may_hold_keywords(c)] or guessed


def _read_lists(names: Sequence[str], columns: Sequence[Column], hints: Hints) -> KeywordFile:
    keywords: list[list[str]] = [[] for _ in names]
    notes = []
    for column in columns:
        cells = [parse_cell(cell) if isinstance(cell, str) else cell for cell in column.cells]
        single = _one_to_a_cell(names, column, len(columns))
        lists, note = split_column(cells, hints.separator or ("\n" if single else None))
        if not single and not hints.separator and column.meaning in headings.ONE_KEYWORD:
            note = note or f"The cells of “{column.heading}” were read as lists of keywords."
        if note:
            notes.append(note)
        if column.meaning == "tagslist":  # digiKam's paths, as ExifTool lists them.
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
    kind = column.meaning
    lists = sum("," in cell or ";" in cell for cell in column.cells)
    if columns > 1:
        return kind not in headings.KEYWORD_LISTS and 2 * lists <= max(2, filled(column.cells))
    repeats = len(set(zip(names, column.cells, strict=True))) - len(set(names))
    return 2 * repeats >= lists if kind in headings.ONE_KEYWORD else repeats > lists
