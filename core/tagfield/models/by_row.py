"""Sets of rows, turned round so that a few rows' are found at once."""

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.carried import Groups


class ByRow:
    """The sets that each row is in, where every keyword has up to four."""

    def __init__(self, groups: Groups) -> None:
        self.groups = groups
        entries = [
            rows.astype(np.int64) << 32 | (keyword << 2 | index)
            for keyword, sets in groups.items()
            for index, rows in enumerate(sets)
            if len(rows)
        ]
        self._entries = np.sort(np.concatenate([np.empty(0, np.int64), *entries]))

    def on(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """For each membership: the position in `rows`, the keyword, and which of its sets."""
        least = rows.astype(np.int64) << 32
        starts, stops = self._entries.searchsorted([least, least + (1 << 32)])
        counts = stops - starts
        at = np.arange(len(rows)).repeat(counts)
        entries = self._entries[np.arange(len(at)) + (stops - counts.cumsum())[at]] & 0xFFFFFFFF
        return at, entries >> 2, entries & 3
