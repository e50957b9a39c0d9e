"""Names for the array types in signatures, whose docstrings give the shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Sparse = Any
"""A compressed array of `scipy.sparse`, which has no type hints and is slow to import."""


def is_among(values: Ints, known: Ints) -> Bools:
    """`numpy.isin` for a million hashes, where that is slow."""
    known, order, found = np.sort(known), np.argsort(values), np.zeros(len(values), bool)
    if len(known):
        found[order] = known.take(known.searchsorted(values[order]), mode="clip") == values[order]
    return found
