"""How alike pictures are, whatever their keywords: distances, and varied picks."""

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Space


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


def highest(values: Floats, count: int) -> Ints:
    """The positions of the `count` highest above 0, in order. Of equal ones, the earlier leads."""
    at = np.flatnonzero(values > 0)
    if 0 < count < len(at):
        at = at[values[at] >= np.partition(values[at], -count)[-count]]
    return at[np.argsort(-values[at], kind="stable")[:count]]
