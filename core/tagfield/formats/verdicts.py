"""What the other cells of a row say of its keywords: verified, denied, or a model's guess."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tagfield.formats import headings
from tagfield.formats.cells import NO, YES, Cell, Column, as_number, parse_cell
from tagfield.formats.records import Entry, KeywordFile, Prediction

_DENIALS = NO - {"", "-1", "-1.0"} | {"rejected", "absent"}
_DOUBTS = {"-1", "-1.0", "?", "uncertain", "unknown", "unsure", "maybe", "removed"}
_MACHINES = {"machine", "auto", "automatic", "model", "prediction"}
_MOST_STARS = 10


def with_verdicts(
    listing: KeywordFile, keywords: Column, others: Sequence[Column]
) -> tuple[KeywordFile, list[Column]]:
    """`listing` has an entry for each row. Also returns the columns that had a say.

    A file that says no or guesses anywhere does not mean no by its silence, so it is partial.
    """
    is_single = keywords.meaning not in headings.KEYWORD_LISTS
    score = next((c for c in others if is_score(c)), None)
    verdict = next((c for c in others if c.meaning in headings.VERDICTS and is_single), None)
    source = next((c for c in others if c.meaning == "source" and _MACHINES & {*c.marks}), None)
    is_guessed = keywords.meaning in headings.GUESSES
    if not (score or verdict or source or is_guessed):
        return listing, []
    blank = [""] * len(listing.entries)
    scores = _scores(score) if score else [[1.0]] * len(blank)
    # Open Images' 0 is a verified no. Among other scores it is only the lowest.
    has_fractions = any(value not in (0, 1) for row in scores for value in row)
    zero_denies = not has_fractions or (score is not None and score.meaning == "confidence")
    said = zip(
        listing.entries,
        scores,
        verdict.marks if verdict else blank,
        source.marks if source else blank,
        strict=True,
    )
    entries = []
    for entry, values, mark, by in said:
        if mark in _DENIALS or mark in _DOUBTS:
            rejected = entry.keywords if mark in _DENIALS else ()
            entries.append(Entry(entry.name, labelled=bool(rejected), rejected=rejected))
        elif is_guessed or by in _MACHINES:
            guesses = _paired(entry, values if score else [math.nan])
            entries.append(Entry(entry.name, (), guesses, labelled=False))
        elif not entry.keywords:  # That a model found nothing is no decision either.
            entries.append(entry._replace(labelled=set(values) <= {1}))
        else:
            entries.append(_sorted_out(entry, _paired(entry, values), zero_denies))
    is_partial = any(entry.rejected or entry.suggestions or not entry.labelled for entry in entries)
    used = [column for column in (score, verdict, source) if column]
    return replace(listing, entries=entries, is_partial=is_partial), used


def is_score(column: Column) -> bool:
    """A “score” of whole numbers up to ten is a rating of the picture."""
    if column.meaning not in headings.SCORES:
        return False
    numbers = {as_number(cell) for cell in column.cells if cell}
    return (
        column.meaning != "score" or numbers <= {0, 1} or not numbers <= {*range(_MOST_STARS + 1)}
    )


def _scores(column: Column) -> list[list[float]]:
    """For each row one score, or one for each keyword. NaN is a doubt that is not a number."""
    cells = [parse_cell(cell) if isinstance(cell, str) else cell for cell in column.cells]
    rows = [[_score(item) for item in (c if isinstance(c, tuple) else [c])] for c in cells]
    if any(value > 1 for row in rows for value in row):  # In percent.
        return [[v / 100 for v in row] if c else row for row, c in zip(rows, cells, strict=True)]
    return rows


def _score(cell: Cell) -> float:
    if (number := as_number(cell)) is not None:
        return number
    mark = str(cell).lower()
    return 1.0 if not mark or mark in YES else 0.0 if mark in _DENIALS else math.nan


def _paired(entry: Entry, values: Sequence[float]) -> tuple[Prediction, ...]:
    if len(values) != len(entry.keywords):
        values = [values[0] if len(values) == 1 else math.nan] * len(entry.keywords)
    return tuple(map(Prediction, entry.keywords, values))


def _sorted_out(entry: Entry, scored: Sequence[Prediction], zero_denies: bool) -> Entry:
    yes = tuple(keyword for keyword, score in scored if score == 1)
    no = tuple(keyword for keyword, score in scored if score == 0 and zero_denies)
    guesses = tuple(each for each in scored if each.keyword not in (*yes, *no))
    return Entry(entry.name, yes, guesses, bool(yes or no or not guesses), rejected=no)
