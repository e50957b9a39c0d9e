"""Finding near-duplicates without comparing every picture with every other.

Pictures are parted into cells by the nearest of some random pivots, and compared within each. Those
close to a border go to both sides of it, as in a spill tree (Liu 2004), and all is done thrice, so
that a pair is seldom parted. It asks only for distances, and so serves every kind of features.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Space
from tagfield.models.likeness import relative_distances
from tagfield.progress import Progress, silent
from tagfield.runtime.parallel import blocks, in_parallel

NEAR_DUPLICATE = 0.06
"""Of the mean distance between two pictures."""

_EXACT = 2048
"""Up to this many pictures, every pair is compared."""
_CELL = 512
_PIVOTS = 64
_SPILL = 0.5
"""At most this share of a cell's pictures also go to their second pivot, which bounds the work."""
_TREES = 3
_BLOCK = 2048
_NO_LINKS = np.empty((2, 0), np.int64)


def near_duplicate_groups(
    space: Space, scales: Floats, rows: Ints, progress: Progress, limit: float = NEAR_DUPLICATE
) -> list[list[int]]:
    """Groups of rows that are joined by pairs closer than `limit`, the largest first."""
    search = _Search(space, scales, limit)
    if len(rows) <= _EXACT:
        return _groups(search.compare(rows))
    links, cells = [], []
    for seed in range(_TREES):
        stage = f"Sorting pictures by looks, pass {seed + 1} of {_TREES}"
        found, parts = search.part(rows, np.random.default_rng(seed), progress, stage)
        links.append(found)
        cells += parts

    def within(at: int) -> Ints:
        return search.links(cells[at], np.random.default_rng([_TREES, at]))

    links += in_parallel(within, range(len(cells)), progress, "Comparing pictures")
    return _groups(np.hstack(links))


@dataclass(frozen=True)
class _Search:
    """Links are (2, links) rows that are in one group."""

    space: Space
    scales: Floats
    limit: float

    def links(self, rows: Ints, rng: np.random.Generator) -> Ints:
        if len(rows) <= _CELL:
            return self.compare(rows)
        found, cells = self.part(rows, rng)
        return _to_leaders(np.hstack([found, *(self.links(cell, rng) for cell in cells)]))

    def compare(self, rows: Ints) -> Ints:
        if len(rows) < 2:
            return _NO_LINKS
        close = relative_distances(self.space, self.scales, rows, rows) < self.limit
        np.fill_diagonal(close, False)
        links: Ints = rows[np.array(np.divmod(np.flatnonzero(close), len(rows)))]
        return _to_leaders(links) if links.shape[1] > len(rows) else links

    def part(
        self, rows: Ints, rng: np.random.Generator, progress: Progress = silent, stage: str = ""
    ) -> tuple[Ints, list[Ints]]:
        """The links to the pivots, which hold together a group too large for a cell; the cells."""
        pivots = rng.choice(rows, min(8 * len(rows) // _CELL, _PIVOTS), replace=False)
        sample = rng.choice(rows, min(len(rows), _PIVOTS), replace=False)
        # Without this, a pivot that is close to everything would get it all.
        usual = relative_distances(self.space, self.scales, sample, pivots).mean(axis=0)

        def place(block: Ints) -> tuple[Ints, Ints, Floats]:
            distances = relative_distances(self.space, self.scales, block, pivots)
            each, nearest = np.arange(len(block)), distances.argmin(axis=1)
            links = np.array([block, pivots[nearest]])[:, distances[each, nearest] < self.limit]
            distances -= usual
            first = distances.argmin(axis=1)
            least, distances[each, first] = distances[each, first], np.inf
            second = distances.argmin(axis=1)
            return links, np.array([first, second], np.uint8), distances[each, second] - least

        placed = in_parallel(place, blocks(rows, _BLOCK), progress, stage)
        links, (first, second), margin = map(np.hstack, zip(*placed, strict=True))
        spills = margin < min(self.limit / 3, np.quantile(margin, _SPILL))
        cells = []
        for side in range(len(pivots)):
            cell = rows[(first == side) | (spills & (second == side))]
            # Pictures that no pivot tells apart, such as exact copies, must be parted anyhow.
            cells += np.array_split(cell, 2 if len(cell) > 0.8 * len(rows) else 1)
        return links, cells


def _to_leaders(links: Ints) -> Ints:
    """Links that join the same groups: one from each row to the first row of its group."""
    rows, ends = np.unique(links, return_inverse=True)
    graph = scipy.sparse.coo_array((np.ones(links.shape[1], bool), ends), shape=(len(rows),) * 2)
    _, group = scipy.sparse.csgraph.connected_components(graph, directed=False)
    leaders = rows[np.unique(group, return_index=True)[1]][group]
    return np.array([leaders, rows])[:, leaders != rows]


def _groups(links: Ints) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for leader, row in zip(*_to_leaders(links).tolist(), strict=True):
        groups.setdefault(leader, [leader]).append(row)
    return sorted(groups.values(), key=lambda group: (-len(group), group[0]))
