"""How alike pictures are, whatever their keywords: varied picks and near-duplicates."""

from collections.abc import Iterator

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Space
from tagfield.progress import Progress
from tagfield.runtime.parallel import in_parallel

NEAR_DUPLICATE = 0.06
"""Of the mean distance between two pictures."""

_CELL = 1024
_PARTITIONS = 4


def relative_distances(space: Space, scales: Floats, rows: Ints, columns: Ints) -> Floats:
    """(rows, columns) 0 for identical pictures and, on average, 1 for unrelated ones."""
    weights = (1 / scales / len(scales)).astype(np.float32)
    distances: Floats = np.einsum("b,bij->ij", weights, space.distances(rows, columns))
    return distances


def varied(merit: Floats, distances: Floats, count: int, reach: float) -> list[int]:
    """Greedily pick positions of high `merit` (n,). A pick discounts those within `reach`."""
    merit, picked = merit.astype(np.float64) + 1e-30, []
    for _ in range(min(count, len(merit))):
        picked.append(int(merit.argmax()))
        merit *= np.clip(distances[picked[-1]] / reach, 1e-3, 1) ** 2
        merit[picked[-1]] = -1
    return picked


def representative(
    distances: Floats,
    nearest: Floats,
    count: int,
    merit: Floats | None = None,
    groups: Ints | None = None,
) -> list[int]:
    """Greedily pick positions that bring all others closest to a pick (facility location).

    `distances` is (n, n), `nearest` (n,) is each one's distance to what was seen before, and
    `merit` (n,) multiplies what a pick gains. `groups` (n,) take turns: none has a second pick
    while another could have its first.
    """
    merit = np.ones(len(nearest)) if merit is None else merit
    gains = np.maximum(nearest - distances, 0).sum(axis=1) * merit.astype(float)
    groups = np.zeros(len(nearest), np.int64) if groups is None else groups
    has_turn = np.ones(len(nearest), bool)
    picked: list[int] = []
    while len(picked) < min(count, len(nearest)):
        if not has_turn.any():
            has_turn = gains >= 0
        # Gains only fall, so a stale one is a bound and only the best needs working out again.
        best = int(np.where(has_turn, gains, -1).argmax())
        gains[best] = np.maximum(nearest - distances[best], 0).sum() * merit[best]
        if gains[best] >= gains[has_turn].max():
            picked.append(best)
            nearest = np.minimum(nearest, distances[best])
            nearest[best], gains[best] = 0, -1
            has_turn &= groups != groups[best]
    return picked


def near_duplicate_groups(
    space: Space, scales: Floats, rows: Ints, progress: Progress
) -> list[list[int]]:
    """Groups of rows joined by near-duplicate pairs, the largest first.

    Pairs are sought within the cells of a few random partitions, so the cost grows with the
    collection and not with its square. A pair is missed only if every partition parts it.
    """

    def pairs(cell: Ints) -> Ints:
        close = relative_distances(space, scales, cell, cell) < NEAR_DUPLICATE
        return cell[np.array([np.arange(len(cell)), close.argmax(axis=1)])]

    if len(rows) == 0:
        return []
    rng, found = np.random.default_rng(0), []
    for _ in range(1 if len(rows) <= _CELL else _PARTITIONS):
        cells = list(_cells(space, scales, rows, rng))
        found += in_parallel(pairs, cells, progress, "Comparing pictures")
    first, second = np.concatenate(found, axis=1)
    links = scipy.sparse.coo_array(
        (np.ones(len(first)), (first, second)), shape=(rows.max() + 1,) * 2
    )
    _, component = scipy.sparse.csgraph.connected_components(links, directed=False)
    groups: dict[int, list[int]] = {}
    for row in rows[np.bincount(component)[component[rows]] > 1].tolist():
        groups.setdefault(component[row], []).append(row)
    return sorted(groups.values(), key=len, reverse=True)


def _cells(space: Space, scales: Floats, rows: Ints, rng: np.random.Generator) -> Iterator[Ints]:
    """Split by the nearest of a few random pivots until the cells are small."""
    if len(rows) <= _CELL:
        yield rows
        return
    pivots = rng.choice(rows, min(3 * len(rows) // _CELL, 64), replace=False)
    chunks = np.array_split(rows, len(rows) // _CELL)
    side = np.concatenate([relative_distances(space, scales, c, pivots).argmin(1) for c in chunks])
    if (side == side[0]).all():
        side = np.arange(len(rows)) % 2
    for each in np.unique(side):
        yield from _cells(space, scales, rows[side == each], rng)
