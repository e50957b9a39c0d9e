"""Putting some keywords' values in their places among all."""

from collections.abc import Sequence

import numpy as np

from tagfield.arrays import Floats, Ints


def in_columns(values: Floats, columns: Ints | Sequence[int], count: int) -> Floats:
    """(pictures, count) Zeros, but for `values` in the ascending `columns`.

    Taking columns is several times as fast as assigning them.
    """
    values = values.astype(np.float32, copy=False)
    if len(columns) == count:
        return values
    source = np.full(count, len(columns))
    source[columns] = np.arange(len(columns))
    return np.hstack([values, np.zeros((len(values), 1), np.float32)]).take(source, axis=1)
