"""A table with a column for each keyword, whose cells say yes, no, unknown or a model's score."""

from collections.abc import Sequence
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.formats import headings
from tagfield.formats.cells import (
    NO,
    YES,
    Cell,
    Column,
    as_number,
    join_cell,
    name_cell,
    parse_cell,
)
from tagfield.formats.delimited import FORMULA_STARTS, write_rows
from tagfield.formats.records import Entry, KeywordFile, Prediction, Term
from tagfield.formats.table_layout import is_file_name
from tagfield.names import LEVEL_SEPARATOR, split_levels
from tagfield.wording import counted

_EMPTY = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none"})
_TICKS = frozenset({"x", "✓"})
_UNCERTAIN = -1


def value_of(cell: Cell) -> float | None:
    """1, 0, -1 or a score between 0 and 1; None for an empty cell, and for words."""
    if (number := as_number(cell)) is not None:
        return number if number == _UNCERTAIN or 0 <= number <= 1 else None
    mark = str(cell).lower()
    return 1 if mark in YES else 0 if mark and mark in NO else None


def is_index(column: Column) -> bool:
    """Row numbers or ids, though a matrix may also have the keyword “index”."""
    named = column.meaning in headings.COUNTERS - {""}
    return not column.heading or (named and len(set(column.cells)) == len(column.cells))


def is_matrix(columns: Sequence[Column]) -> bool:
    named = [c for c in columns if c.meaning in headings.KEYWORDS]
    ticked = [c for c in columns if not is_index(c) and any(c.cells) and not _odd(c)]
    if any(column not in ticked and any(column.cells) for column in named):
        return False
    if named:
        beside = headings.KEYWORDS | headings.VERDICTS | headings.SCORES
        return any(c.meaning not in beside for c in ticked)
    # One flag beside one column of words is no matrix, and is left for the person to settle.
    wordy = [c for c in columns if may_hold_keywords(c) and _is_wordy(c)]
    if any(c.meaning in headings.GUESSES and _is_wordy(c) for c in columns):
        return False
    flags = [c for c in ticked if c.meaning not in headings.SCORES]
    is_graded = len(flags) > 1 and any(_UNCERTAIN in map(value_of, set(c.cells)) for c in flags)
    return is_graded or len(flags) > len(wordy)


def may_hold_keywords(column: Column) -> bool:
    return column.meaning not in {*headings.NOT_KEYWORDS - {""}, *headings.FILES}


def read_matrix(
    names: Sequence[str], columns: Sequence[Column]
) -> tuple[KeywordFile, list[Column]]:
    """Also the columns that it was read from. Only a row that answers them all is complete."""
    used = [column for column in columns if _is_keyword(column, names)]
    keywords = [_keyword(column.heading) for column in used]
    marks = {mark for column in used for mark in set(column.marks)}
    meanings = {mark: value_of(mark) for mark in marks}
    values, notes = set(meanings.values()), []
    has_only_yes = values == {1, None} and not marks & _TICKS
    if values == {1, _UNCERTAIN}:
        meanings = {mark: max(value or 0, 0) for mark, value in meanings.items()}
        notes.append("It has only 1 and -1, so -1 was read as no.")
    elif values <= {1, None}:
        meanings[""] = 0
    rows = list(zip(*([meanings[mark] for mark in column.marks] for column in used), strict=True))
    if has_only_yes:
        notes.append("It never says no, so its empty cells are unknown unless it is complete.")
    if unknown := sum(row.count(None) + row.count(_UNCERTAIN) for row in rows):
        notes.append(f"Left {counted(unknown, 'answer')} unknown: empty, or -1 for uncertain.")
    entries = [
        _entry(name, dict(zip(keywords, row, strict=True)))
        for name, row in zip(names, rows, strict=False)
    ]
    scored = {guess.keyword for entry in entries for guess in entry.suggestions}
    terms = [Term(keyword) for keyword in keywords if keyword not in scored]
    # Where most rows are a model's, so is one that has only 0 and 1.
    is_partial = has_only_yes or 2 * sum(len(e.suggestions) == len(used) for e in entries) >= len(
        rows
    )
    return KeywordFile(entries, terms, notes=notes, is_partial=is_partial), used


def write_matrix(path: Path, listing: KeywordFile) -> list[str]:
    """A suggestion is its probability. A parent is 1 with any keyword below it."""
    keywords = [term.keyword for term in listing.terms]
    width = 1 + any(entry.split for entry in listing.entries)
    rows = [[*("file_name", "split")[:width], *map(_heading, keywords)]]
    for entry in listing.entries:
        cells = dict.fromkeys(entry.rejected, "0")
        cells |= {k: f"{min(max(p, 0.0001), 0.9999):.4f}" for k, p in entry.suggestions}
        cells |= dict.fromkeys((*entry.keywords, *_above(entry.keywords)), "1")
        first = (name_cell(entry.name, FORMULA_STARTS), entry.split)[:width]
        rows.append([*first, *(cells.get(keyword, "") for keyword in keywords)])
    write_rows(path, rows, ",")
    listed = [heading for heading in rows[0] if heading.startswith("[")]
    return [f"The heading {each} is a JSON list, as it would be misread." for each in listed]


def _entry(name: str, values: dict[str, float | None]) -> Entry:
    yes = [keyword for keyword, value in values.items() if value == 1]
    no = tuple(keyword for keyword, value in values.items() if value == 0)
    guesses = tuple(Prediction(k, v) for k, v in values.items() if v and 0 < v < 1)
    implied = _above(yes)
    keywords = tuple(keyword for keyword in yes if keyword not in implied)
    if len(yes) + len(no) == len(values):
        return Entry(name, keywords)
    # Among scores, a 0 is one more score.
    rejected = () if len(guesses) > len(no) else no
    return Entry(name, keywords, guesses, bool(yes or rejected), rejected=rejected, is_open=True)


def _above(keywords: Sequence[str]) -> set[str]:
    paths = (split_levels(k) for k in keywords if LEVEL_SEPARATOR in k)
    return {LEVEL_SEPARATOR.join(path[:end]) for path in paths for end in range(1, len(path))}


def _odd(column: Column) -> set[str]:
    return {mark for mark in set(column.marks) - _EMPTY if value_of(mark) is None}


def _is_wordy(column: Column) -> bool:
    odd, marks = _odd(column), column.marks
    return 2 * sum(mark in odd for mark in marks) > sum(map(bool, marks))


def _is_keyword(column: Column, names: Sequence[str]) -> bool:
    if is_index(column) or _is_wordy(column):
        return False
    if odd := _odd(column):
        row = next(row for row, mark in enumerate(column.marks) if mark in odd)
        raise TagfieldError(
            f"The column “{column.heading}” has “{column.cells[row]}” for {names[row]}, "
            "where 0 or 1 belongs."
        )
    return any(column.cells) or column.meaning not in headings.NOT_KEYWORDS - {""}


def _heading(keyword: str) -> str:
    """In a list if it would pass for a formula, a picture, or a heading that says something."""
    said = {*headings.KEYWORDS, *headings.SCORES, *headings.GUESSES, *headings.COUNTERS} - {""}
    if is_file_name(keyword) or headings.meaning(keyword) in said:
        return join_cell([keyword], ("",))
    return join_cell([keyword], FORMULA_STARTS) if _is_unsafe(keyword) else keyword


def _is_unsafe(keyword: str) -> bool:
    return keyword.startswith((*FORMULA_STARTS, "[")) or not keyword.isprintable()


def _keyword(heading: str) -> str:
    cell = parse_cell(heading)
    return cell[0] if isinstance(cell, tuple) and len(cell) == 1 else heading
