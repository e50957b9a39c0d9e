"""A probability in two bytes, and which of a picture's cells get one of its slots.

A slot has an *entry*, which is a keyword's code above the shown cell, and the inferred cell. A
reader on another thread takes the entry whole, and so never sees one keyword with another's score.
An empty slot is all zeros.
"""

from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.runtime.compiled import compiled

SCALE = 32767
CELL_BITS, CELL = 16, 0xFFFF
GRADES = 120
"""Probabilities are ranked in eight grades to each doubling."""
_GRADE = (8 * np.log2(np.arange(SCALE + 1).clip(min=1))).astype(np.uint8)


class Cells(NamedTuple):
    """Each (pictures, keywords). 0 where a keyword is decided, unscored, or found no slot."""

    inferred: Ints
    """The model's own probability, flagged where it is on."""
    shown: Ints
    """The same after `decide`, flagged where suggested."""


class Slots(NamedTuple):
    """Each (pictures, slots), with the empty ones last."""

    entries: Ints
    inferred: Ints

    @classmethod
    def empty(cls, pictures: int, width: int, entry: type) -> "Slots":
        return cls(np.zeros((pictures, width), entry), np.zeros((pictures, width), np.uint16))

    def at(self, pictures: Ints) -> "Slots":
        """Some pictures', less the slots that none of them fills."""
        entries = self.entries[pictures]
        width = np.count_nonzero(entries.any(axis=0))
        return Slots(entries[:, :width], self.inferred[pictures, :width])

    def peaks(self) -> Ints:
        """(pictures,) The highest shown cell, flagged if any is."""
        shown = self.entries.astype(np.uint16)
        peaks: Ints = shown.max(axis=1, initial=0) | np.bitwise_or.reduce(shown, axis=1) & 1
        return peaks

    def cells(self, columns: Ints, count: int) -> Cells:
        """`columns` gives each code's column among `count`, or -1."""
        return Cells(*_spread(*self, columns, count))

    def merged(self, columns: Ints, codes: Ints, cells: Cells, room: int, counts: Ints) -> "Slots":
        """With `cells` for the keywords `codes`, in `room` slots unless more are flagged.

        Half of the room goes to a picture's most probable keywords, and the rest to those that
        have the fewest better candidates. `counts` (codes, grades) tells how many cells each
        keyword has in the whole sheet, and is kept up to date.
        """
        inferred, shown = (np.ascontiguousarray(each) for each in cells)
        standing = np.empty((0, GRADES), np.uint8)
        if len(counts) - 1 > room:  # No keyword has code 0.
            better = _with_offered(counts, codes, inferred, _GRADE)[:, ::-1].cumsum(axis=1)[:, ::-1]
            standing = (GRADES - 1 - 4 * np.log2(1 + better)).clip(0).astype(np.uint8, order="C")
        given = *self, columns, codes, inferred, shown
        entries, inferred, width = _merged(*given, room, counts, standing, _GRADE)
        return Slots(entries[:, :width], inferred[:, :width])

    def without(self, is_gone: Bools, counts: Ints) -> "Slots":
        """`is_gone` is by code."""
        return self._thinned(is_gone, len(counts), counts)

    def within(self, room: int, counts: Ints) -> "Slots":
        return self._thinned(np.zeros(len(counts), bool), room, counts)

    def _thinned(self, is_gone: Bools, room: int, counts: Ints) -> "Slots":
        nothing = Cells(*np.zeros((2, len(self.entries), 0), np.uint16))
        return self.merged(is_gone - np.int64(1), np.empty(0, np.int64), nothing, room, counts)


def cells_of(probability: Floats, flag: Bools, is_open: Bools) -> Ints:
    """Probability times `SCALE`, and then the flag as the last bit, so that cells sort by it.

    A cell is 0 unless it `is_open`, and then its level is at least 1.
    """
    levels = np.rint(probability * SCALE).clip(min=1).astype(np.uint16)
    cells: Ints = (levels * 2 | flag) * is_open
    return cells


def probabilities(cells: Ints) -> Floats:
    return (cells >> 1) / np.float32(SCALE)


def flags(cells: Ints) -> Bools:
    return (cells & 1).astype(bool)


@compiled()
def _spread(entries: Ints, inferred: Ints, columns: Ints, count: int) -> Ints:
    cells = np.zeros((2, len(entries), count), np.uint16)
    for picture in range(len(entries)):
        for slot in range(entries.shape[1]):
            entry = entries[picture, slot]
            column = columns[entry >> CELL_BITS]
            if column >= 0:
                cells[0, picture, column] = inferred[picture, slot]
                cells[1, picture, column] = entry & CELL
    return cells


@compiled()
def _with_offered(counts: Ints, codes: Ints, cells: Ints, grade_of: Ints) -> Floats:
    """The first pictures of a sheet have only each other to be compared with."""
    total = counts.astype(np.float32)
    for picture in range(len(cells)):
        for column in range(len(codes)):
            total[codes[column], grade_of[cells[picture, column] >> 1]] += 1
    return total


@compiled()
def _merged(
    old_entries: Ints,
    old_inferred: Ints,
    columns: Ints,
    codes: Ints,
    new_inferred: Ints,
    new_shown: Ints,
    room: int,
    counts: Ints,
    standing: Ints,
    grade_of: Ints,
) -> tuple[Ints, Ints, int]:
    most = min(old_entries.shape[1] + len(codes), len(counts))
    all_entries = np.zeros((len(old_entries), most), old_entries.dtype)
    all_inferred, width = np.zeros((len(old_entries), most), np.uint16), 0
    grades, merits, kept = (
        np.empty(most, np.uint8),
        np.empty(most, np.uint8),
        np.empty(most, np.bool_),
    )
    for picture in range(len(old_entries)):
        entries, inferred, size = all_entries[picture], all_inferred[picture], 0
        for slot in range(old_entries.shape[1]):
            entry, own = old_entries[picture, slot], old_inferred[picture, slot]
            if entry:
                counts[entry >> CELL_BITS, grade_of[max(own, entry & CELL) >> 1]] -= 1
                if columns[entry >> CELL_BITS] < 0:
                    entries[size], inferred[size] = entry, own
                    size += 1
        for column in range(len(codes)):
            if new_inferred[picture, column]:
                entries[size] = codes[column] << CELL_BITS | new_shown[picture, column]
                inferred[size] = new_inferred[picture, column]
                size += 1
        for at in range(size):
            grades[at] = grade_of[max(inferred[at], entries[at] & CELL) >> 1]
            kept[at] = size <= room
        if size > room:
            _keep_best(grades[:size], room // 2, kept)
            left = room
            for at in range(size):
                merits[at] = standing[entries[at] >> CELL_BITS, grades[at]]
                kept[at] |= (inferred[at] | entries[at]) & 1 == 1
                left -= kept[at]
            _keep_best(merits[:size], left, kept)
        taken = 0
        for at in range(size):
            if kept[at]:
                entries[taken], inferred[taken] = entries[at], inferred[at]
                counts[entries[at] >> CELL_BITS, grades[at]] += 1
                taken += 1
        entries[taken:size], inferred[taken:size] = 0, 0
        width = max(width, taken)
    return all_entries, all_inferred, width


@compiled()
def _keep_best(merits: Ints, count: int, kept: Bools) -> None:
    """Keep `count` more, of the highest `merits`, which are below `GRADES`."""
    if count <= 0:
        return
    tally, least, tied = np.zeros(GRADES, np.int32), GRADES - 1, count
    for at in range(len(merits)):
        tally[merits[at]] += not kept[at]
    while tally[least] < tied:
        tied -= tally[least]
        least -= 1
    for at in range(len(merits)):
        if merits[at] >= least and not kept[at] and (merits[at] > least or tied):
            kept[at] = True
            tied -= merits[at] == least
