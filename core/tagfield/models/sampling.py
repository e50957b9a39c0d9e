"""A sample of pictures that stays the same from one run to the next."""

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.labels import scramble


def sample(rows: Ints, count: int) -> Ints:
    """The first `count` of `rows` in a fixed random order, found without sorting them all."""
    keys = scramble(rows)
    if 0 < count < len(rows):
        first = np.argpartition(keys, count - 1)[:count]
        rows, keys = rows[first], keys[first]
    return rows[np.argsort(keys)[:count]]
