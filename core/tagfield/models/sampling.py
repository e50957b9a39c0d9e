"""A random order of pictures, and samples, that stay the same from one run to the next."""

from functools import lru_cache

import numpy as np

from tagfield.arrays import Ints
from tagfield.stamps import scramble


def shuffled(rows: Ints) -> Ints:
    """In a random order that depends on row numbers alone, so that samples are stable."""
    return rows[np.argsort(scramble(rows))]


@lru_cache(2)
def shuffle_of(count: int) -> tuple[Ints, Ints]:
    """All rows `shuffled`, and each one's place in that order."""
    order, rank = shuffled(np.arange(count)), np.empty(count, np.int32)
    rank[order] = np.arange(count)
    return order, rank


def sample(rows: Ints, count: int) -> Ints:
    """The first `count` of `rows` once `shuffled`, found without sorting them all."""
    keys = scramble(rows)
    if 0 < count < len(rows):
        first = np.argpartition(keys, count - 1)[:count]
        rows, keys = rows[first], keys[first]
    return rows[np.argsort(keys)[:count]]
