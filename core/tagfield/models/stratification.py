"""Dealing groups of pictures to several sides, so that each gets its share of every keyword."""

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.progress import Progress, silent

_ROUNDS = 3


def merged_groups(count: int, groups: list[Ints]) -> Ints:
    """(count,) A number for each row, which it shares with all that `groups` chain it to."""
    none = np.empty(0, np.int64)
    first = np.concatenate([none, *(group[:-1] for group in groups)])
    second = np.concatenate([none, *(group[1:] for group in groups)])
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
    order = np.lexsort((chance, rarest, -np.bincount(groups))).tolist()

    sides = np.flatnonzero(shares)
    held, side = np.zeros((len(sides), len(totals))), np.full(len(order), -1)
    for done, group in enumerate(order * _ROUNDS):
        if done % 5000 == 0:
            progress("Splitting", done, len(order) * _ROUNDS)
        span = slice(*counts.indptr[group : group + 2])
        columns, own = counts.indices[span], counts.data[span]
        if side[group] >= 0:
            held[side[group], columns] -= own
        cost = (2 * held[:, columns] + own) @ (own * weights[columns]) / shares[sides]
        side[group] = cost.argmin()
        held[side[group], columns] += own
    return sides[side[groups]]
