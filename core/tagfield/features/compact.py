"""Unit vectors at one byte a value, for collections in which comparing them is most of the work.

They take a quarter of the memory, and ONNX Runtime multiplies bytes several times as fast as BLAS
does floats.
"""

from pathlib import Path

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.runtime.byte_products import small_session
from tagfield.runtime.compiled import compiled

GRAPH = Path(__file__).with_name("cosine.onnx")

_STEPS = 90
"""On either side of zero. With more, x86 without VNNI would overflow its sums of two products."""
_BAND = 1024
"""Rows in one product, so that its intermediate results stay in the processor's cache."""


def compact_type(size: int) -> np.dtype:
    return np.dtype([("codes", np.uint8, size), ("scale", np.float32)])


def compacted(vectors: Floats) -> np.ndarray:
    """(pictures,) of `compact_type`. Each stands for a vector of exactly unit length."""
    steps = vectors.astype(np.float32)
    steps *= _STEPS / np.abs(steps).max(axis=1, keepdims=True).clip(min=1e-12)
    np.rint(steps, out=steps)
    records = np.empty(len(vectors), compact_type(vectors.shape[1]))
    records["codes"] = steps + _STEPS
    records["scale"] = 1 / np.sqrt(np.einsum("ij,ij->i", steps, steps).clip(min=1))
    return records


class CompactSpace:
    """One block of `compacted` vectors, compared by their cosine."""

    def __init__(self, records: np.ndarray, name: str) -> None:
        self.names: tuple[str, ...] = (name,)
        self._codes, self._scales = records["codes"], records["scale"]

    def block(self, name: str, rows: Ints) -> Floats:
        vectors: Floats = (self._codes[rows] - _STEPS).view(np.int8).astype(np.float32)
        vectors *= self._scales[rows, None]
        return vectors

    def products(self, rows: Ints, vector: Floats) -> Floats:
        """(rows,) Each one's dot product with `vector`, in one pass that copies no row."""
        return _products(self._codes, rows, vector.astype(np.float32)) * self._scales[rows]

    def distances(self, rows: Ints, columns: Ints) -> Floats:
        return self._distances(self._codes[rows], self._scales[rows], columns)

    def distances_from(self, vectors: Floats, columns: Ints) -> Floats:
        records = compacted(vectors)
        return self._distances(records["codes"].copy(), records["scale"].copy(), columns)

    def distances_among(self, rows: Ints) -> Floats:
        return self.distances(rows, rows)

    def _distances(self, codes: Ints, scales: Floats, columns: Ints) -> Floats:
        distances = np.empty((1, len(codes), len(columns)), np.float32)
        inputs = {
            "left_zero": np.array(_STEPS, np.uint8),
            "right": np.ascontiguousarray((self._codes[columns] - _STEPS).T).view(np.int8),
            "right_scales": self._scales[columns],
        }
        for start in range(0, len(codes) if len(columns) else 0, _BAND):
            band = slice(start, start + _BAND)
            left = {"left": codes[band], "left_scales": scales[band, None]}
            distances[0, band] = small_session(GRAPH).run(None, inputs | left)[0]
        return distances


@compiled(fastmath=True)
def _products(records: Ints, rows: Ints, vector: Floats) -> Floats:
    """Only a row that is known to be contiguous is read with vector instructions."""
    products = np.empty(len(rows), np.float32)
    for at in range(len(rows)):
        codes, total = np.ascontiguousarray(records[rows[at]]), np.float32(0)
        for i in range(len(vector)):
            total += np.float32(np.int8(codes[i] - _STEPS)) * vector[i]
        products[at] = total
    return products
