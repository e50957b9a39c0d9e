"""Questions about large sets of rows, at a cost that follows the question and not the set."""

from collections.abc import Callable

import numpy as np

from tagfield.arrays import Bools, Ints


def is_among(values: Ints, ascending: Ints) -> Bools:
    if len(ascending) == 0:
        return np.zeros(values.shape, bool)
    found: Bools = ascending.take(ascending.searchsorted(values), mode="clip") == values
    return found


def hashes_among(hashes: Ints, known: Ints) -> Bools:
    """For many of both, in any order."""
    order, found = np.argsort(hashes), np.empty(len(hashes), bool)
    found[order] = is_among(hashes[order], np.sort(known))
    return found


def without(rows: Ints, ascending: Ints) -> Ints:
    return rows[~is_among(rows, ascending)] if len(ascending) else rows


def distinct(values: Ints) -> Ints:
    """Ascending. `numpy.unique` and its set operations hash, and keep the interpreter's lock."""
    values = np.sort(values)
    return values[np.append(True, values[1:] != values[:-1])[: len(values)]]


def first_where(rows: Ints, test: Callable[[Ints], Bools], most: int) -> Ints:
    """`rows[test(rows)][:most]`, without testing many more than it takes."""
    head = rows[: 2 * most]
    while len(found := head[test(head)]) < most and len(head) < len(rows):
        head = rows[: 8 * len(head)]
    return found[:most]
