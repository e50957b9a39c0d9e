"""Which keywords the inspector lists, in which order, and under which number keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tagfield.browsing import Tally

NUMBER_KEYS = 9

_USUAL = 5
"""Short of this many suggestions, the next likeliest keywords fill the list."""
_LEAST_PROBABILITY = 0.01


@dataclass(frozen=True)
class KeywordRow:
    tally: Tally
    number: int | None = None


def arrange(tallies: Sequence[Tally], pictures: int) -> list[KeywordRow]:
    """Keywords that all `pictures` have, then numbered candidates, then the other decided ones."""
    open_ones = [t for t in tallies if t.confirmed + t.rejected < pictures]
    open_ones.sort(key=lambda tally: -tally.probability - tally.confirmed / pictures)
    likely = [
        tally
        for rank, tally in enumerate(open_ones)
        if tally.suggested or (rank < _USUAL and tally.probability >= _LEAST_PROBABILITY)
    ][:NUMBER_KEYS]
    decided = [t for t in tallies if (t.confirmed or t.rejected) and t not in likely]
    return [
        *(KeywordRow(tally) for tally in decided if tally.confirmed == pictures),
        *(KeywordRow(tally, number) for number, tally in enumerate(likely, 1)),
        *(KeywordRow(tally) for tally in decided if tally.confirmed < pictures),
    ]


def revise(rows: Sequence[KeywordRow], tallies: Sequence[Tally]) -> list[KeywordRow]:
    """The same rows with new figures, and newcomers at the end.

    Once a person has begun on a picture, no row moves from under their pointer or number key.
    """
    fresh = {tally.keyword: tally for tally in tallies}
    revised = [
        replace(row, tally=fresh.pop(row.tally.keyword, Tally(row.tally.keyword))) for row in rows
    ]
    free = iter(range(1 + max((row.number or 0 for row in rows), default=0), NUMBER_KEYS + 1))
    for tally in fresh.values():
        if tally.confirmed or tally.rejected:
            revised.append(KeywordRow(tally))
        elif tally.suggested:
            revised.append(KeywordRow(tally, next(free, None)))
    return revised
