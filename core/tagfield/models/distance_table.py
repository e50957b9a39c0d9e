"""Distances that are worked out once, for collections small enough to keep them all."""

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Space
from tagfield.runtime.compiled import compiled

MAX_BYTES = 600 << 20
MAX_PICTURES = 8000


def with_distance_table(space: Space, pictures: int) -> Space:
    """`space` itself if its distances would not fit, or else one that keeps them."""
    fits = pictures <= MAX_PICTURES and 4 * len(space.names) * pictures**2 <= MAX_BYTES
    return _DistanceTable(space, pictures) if fits else space


class _DistanceTable:
    """Keeps a picture's row of distances from the first time that a site trains on it.

    Sites share most of their examples, and are scored through the same rows.
    """

    def __init__(self, space: Space, pictures: int) -> None:
        self.names = space.names
        self.block = space.block
        self.distances_from = space.distances_from
        self._space = space
        self._table = np.empty((len(space.names), pictures, pictures), np.float32)
        self._filled = np.zeros(pictures, bool)

    def distances(self, rows: Ints, columns: Ints) -> Floats:
        if 2 * self._filled[rows].sum() < len(rows):
            return self._space.distances(rows, columns)
        return self._looked_up(rows, columns)

    def distances_among(self, rows: Ints) -> Floats:
        return self._looked_up(rows, rows)

    def _looked_up(self, rows: Ints, columns: Ints) -> Floats:
        missing = rows[~self._filled[rows]]
        for start in range(0, len(missing), 512):
            some = missing[start : start + 512]
            self._table[:, some] = self._space.distances(some, np.arange(len(self._filled)))
            self._filled[some] = True
        return _gather(self._table, rows.astype(np.uint32), columns.astype(np.uint32))


@compiled()
def _gather(table: Floats, rows: Ints, columns: Ints) -> Floats:
    gathered = np.empty((len(table), len(rows), len(columns)), np.float32)
    for block in range(len(table)):
        for i in range(len(rows)):
            source, target = table[block, rows[i]], gathered[block, i]
            for j in range(len(columns)):
                target[j] = source[columns[j]]
    return gathered
