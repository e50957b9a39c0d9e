"""Base distances between pictures: one for each kind of feature (Xiang 2010, section 6.2).

The loops are compiled because SciPy and scikit-learn take many times longer over L1 and
chi-squared. They release the GIL and use one core, so callers choose their own threads.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.features.kind import Block, Metric
from tagfield.runtime.compiled import compiled

_TILE = 64
"""Columns compared with every row before moving on, few enough to stay in the core's cache."""

_EMPTY_BIN = np.float32(1e-20)
"""Keeps a bin that is empty in both histograms from dividing zero by zero."""


class FeatureSpace:
    """The vectors (pictures, D) of a collection, each its blocks laid end to end."""

    def __init__(self, vectors: Floats, blocks: Sequence[Block]) -> None:
        ends = list(accumulate(block.size for block in blocks))
        if vectors.shape[1] != ends[-1]:
            raise ValueError(f"vectors of {vectors.shape[1]} values do not hold {blocks}")
        self.vectors = vectors
        self.blocks = tuple(blocks)
        self.names = tuple(block.name for block in blocks)
        self._spans = {
            block.name: slice(end - block.size, end)
            for block, end in zip(blocks, ends, strict=True)
        }

    def block(self, name: str, rows: Ints) -> Floats:
        """(rows, size) One kind of feature."""
        chosen = self.vectors[:, self._spans[name]]
        if len(rows) != len(chosen) or (np.diff(rows) != 1).any():  # All need no copy.
            chosen = chosen[np.asarray(rows, np.intp)]
        return np.ascontiguousarray(chosen, np.float32)

    def distances(self, rows: Ints, columns: Ints) -> Floats:
        """The unscaled base distances d of Xiang 2010, eq. 20: (blocks, rows, columns).

        Where `rows` and `columns` are the same pictures, each pair is computed once.
        """
        lefts = (self.block(name, rows) for name in self.names)
        return self._compared(lefts, len(rows), columns, np.array_equal(rows, columns))

    def distances_from(self, vectors: Floats, columns: Ints) -> Floats:
        lefts = (
            np.ascontiguousarray(vectors[:, span], np.float32) for span in self._spans.values()
        )
        return self._compared(lefts, len(vectors), columns, symmetric=False)

    def distances_among(self, rows: Ints) -> Floats:
        return self.distances(rows, rows)

    def _compared(
        self, lefts: Iterable[Floats], count: int, columns: Ints, symmetric: bool
    ) -> Floats:
        result = np.empty((len(self.blocks), count, len(columns)), np.float32)
        for block, left, out in zip(self.blocks, lefts, result, strict=True):
            right = left if symmetric else self.block(block.name, columns)
            _METRICS[block.metric](left, right, out)
        return result


def _cosine(left: Floats, right: Floats, out: Floats) -> None:
    """One minus the dot product: the vectors are of unit length already."""
    np.matmul(left, right.T, out=out)
    np.subtract(1, out, out=out)
    np.maximum(out, 0, out=out)


def _squared(left: Floats, right: Floats, out: Floats) -> None:
    np.matmul(left, right.T, out=out)
    out *= -2
    out += np.einsum("ij,ij->i", left, left)[:, None]
    out += np.einsum("ij,ij->i", right, right)
    np.maximum(out, 0, out=out)


def _l2(left: Floats, right: Floats, out: Floats) -> None:
    _squared(left, right, out)
    np.sqrt(out, out=out)


def _l1(left: Floats, right: Floats, out: Floats) -> None:
    _sum_over_bins(left, right, out, False, left is right)


def _chi2(left: Floats, right: Floats, out: Floats) -> None:
    _sum_over_bins(left, right, out, True, left is right)


@compiled(fastmath=True, error_model="numpy")
def _sum_over_bins(left: Floats, right: Floats, out: Floats, chi2: bool, symmetric: bool) -> None:
    last = len(right) - 1
    for start in range(0, len(right), _TILE):
        stop = min(start + _TILE, len(right))
        for i in range(stop if symmetric else len(left)):
            for j in range(start, stop, 4):
                # Four columns at a time share each load of the row; the last may repeat.
                k, m, n = min(j + 1, last), min(j + 2, last), min(j + 3, last)
                out[i, j], out[i, k], out[i, m], out[i, n] = _four_sums(
                    left[i], right[j], right[k], right[m], right[n], chi2
                )
        if symmetric:
            for i in range(start):
                for j in range(start, stop):
                    out[j, i] = out[i, j]


@compiled(inline="always")
def _four_sums(
    x: Floats, a: Floats, b: Floats, c: Floats, d: Floats, chi2: bool
) -> tuple[float, float, float, float]:
    to_a = to_b = to_c = to_d = np.float32(0)
    if chi2:
        for i in range(len(x)):
            padded = x[i] + _EMPTY_BIN
            to_a += (x[i] - a[i]) ** 2 / (padded + a[i])
            to_b += (x[i] - b[i]) ** 2 / (padded + b[i])
            to_c += (x[i] - c[i]) ** 2 / (padded + c[i])
            to_d += (x[i] - d[i]) ** 2 / (padded + d[i])
    else:
        for i in range(len(x)):
            to_a += abs(x[i] - a[i])
            to_b += abs(x[i] - b[i])
            to_c += abs(x[i] - c[i])
            to_d += abs(x[i] - d[i])
    return to_a, to_b, to_c, to_d  # type: ignore[return-value]


_METRICS: dict[Metric, Callable[[Floats, Floats, Floats], None]] = {
    "cosine": _cosine,
    "squared": _squared,
    "l2": _l2,
    "l1": _l1,
    "chi2": _chi2,
}
