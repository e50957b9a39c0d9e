"""Dealing groups of pictures to several sides, so that each gets its share of every keyword."""

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.progress import Progress, silent
from tagfield.runtime.compiled import compiled
from tagfield.runtime.parallel import blocks

_ROUNDS = 3
_AT_ONCE = 100_000


def merged_groups(leaders: Ints, groups: list[Ints]) -> Ints:
    """(rows,) A number that each shares with all that its leader and `groups` chain it to."""
    count = len(leaders)
    first = np.concatenate([np.arange(count), *(group[:-1] for group in groups)])
    second = np.concatenate([leaders, *(group[1:] for group in groups)])
    links = scipy.sparse.coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return scipy.sparse.csgraph.connected_components(links, directed=False)[1]


def deal(
    present: Sparse, groups: Ints, shares: Floats, seed: int, progress: Progress = silent
) -> Ints:
    """(pictures,) Each one's side. `present` is (pictures, keywords), and `shares` add up to 1.

    As in iterative stratification (Sechidis 2011), what is hardest to place goes first: large
    groups, then those with a rare keyword. Each goes where it adds least to the chi-square distance
    from the shares, summed over the keywords and the number of pictures, and later rounds move it
    if that has changed.
    """
    ones = scipy.sparse.csr_array(np.ones((len(groups), 1)))
    members = scipy.sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    counts = (members @ scipy.sparse.hstack([ones, present])).tocsr()
    totals = counts.sum(axis=0)
    weights = 1 / np.maximum(totals, 1)
    weights[0] *= max(np.count_nonzero(totals[1:]), 1)  # The sizes weigh as much as all keywords.
    rarest = np.minimum.reduceat(totals[counts.indices], counts.indptr[:-1])
    chance = np.random.default_rng(seed).random(len(rarest))
    order = np.lexsort((chance, rarest, -np.bincount(groups)))

    sides = np.flatnonzero(shares)
    held, side = np.zeros((len(sides), len(totals))), np.full(len(order), -1)
    turns = blocks(order, _AT_ONCE) * _ROUNDS
    for done, some in enumerate(turns):
        progress("Splitting", done, len(turns))
        _place(some, counts.indptr, counts.indices, counts.data, weights, shares[sides], held, side)
    return sides[side[groups]]


@compiled()
def _place(
    groups: Ints,
    starts: Ints,
    columns: Ints,
    counts: Floats,
    weights: Floats,
    shares: Floats,
    held: Floats,
    side: Ints,
) -> None:
    """Move each of `groups` in turn to its best `side`, and keep `held` (sides, columns) up."""
    for group in groups:
        cost = np.zeros(len(shares))
        for at in range(starts[group], starts[group + 1]):
            column, own = columns[at], counts[at]
            if side[group] >= 0:
                held[side[group], column] -= own
            for each in range(len(shares)):
                cost[each] += (2 * held[each, column] + own) * (own * weights[column])
        side[group] = (cost / shares).argmin()
        for at in range(starts[group], starts[group + 1]):
            held[side[group], columns[at]] += counts[at]
