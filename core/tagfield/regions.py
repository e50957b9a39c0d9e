"""A picture's regions: a few vectors, and which cells of a grid over the picture each stands for.

They are one record of fixed size, the same in memory and in the cache.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.errors import TagfieldError

MAX_CELLS = 240


class Spot(NamedTuple):
    """A box in fractions of the upright picture's width and height. A click is one of no size."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def checked(cls, *numbers: float) -> Self:
        """From a point's x and y, or from two opposite corners."""
        if len(numbers) not in (2, 4) or not all(0 <= number <= 1 for number in numbers):
            raise TagfieldError(
                "A spot is x and y, or left, top, right and bottom, "
                "each from 0 to 1 of the picture's width or height."
            )
        across, down = [float(x) for x in numbers[::2]], [float(y) for y in numbers[1::2]]
        return cls(min(across), min(down), max(across), max(down))


@dataclass(frozen=True, eq=False)
class PictureRegions:
    """The regions of all pictures, which need not be in memory."""

    ready: Bools
    """(pictures,) Has regions."""
    read: Callable[[Ints], np.ndarray]
    """(rows,) Their records, which are all zeros where a picture has none."""

    @classmethod
    def of(cls, records: np.ndarray) -> Self:
        return cls(has_regions(records), records.take)


def record_type(count: int, size: int) -> np.dtype:
    """Each region's `codes` times its `scale` is a unit vector."""
    return np.dtype(
        [
            ("scales", "<f4", count),
            ("codes", np.int8, (count, size)),
            ("grid", "<u2", 2),
            ("cells", np.uint8, MAX_CELLS),
        ]
    )


def packed(vectors: Floats, layout: Ints) -> np.ndarray:
    """One record, from `vectors` (regions, size) and each cell's region (rows, columns)."""
    codes = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True)))
    record = np.zeros((), record_type(*vectors.shape))
    record["codes"], record["scales"] = codes, 1 / np.linalg.norm(codes, axis=1)
    record["grid"], record["cells"][: layout.size] = layout.shape, layout.ravel()
    return record


def has_regions(records: np.ndarray) -> Bools:
    return np.asarray(records["grid"][..., 0] > 0)


def region_vectors(records: np.ndarray) -> Floats:
    """(..., regions, size)"""
    vectors: Floats = records["codes"] * records["scales"][..., None]
    return vectors


def layout_of(record: np.ndarray) -> Ints:
    """(rows, columns) Each cell's region."""
    rows, columns = record["grid"].tolist()
    return np.asarray(record["cells"][: rows * columns].reshape(rows, columns))


def cells_under(spot: Spot, grid: tuple[int, ...]) -> Floats:
    """(rows, columns) How much of each cell a spot covers. A click covers the one it is in."""

    def along(start: float, stop: float, cells: int) -> Floats:
        edges = np.arange(cells + 1).clip(start * cells, stop * cells)
        if edges[0] < edges[-1]:
            return np.diff(edges)
        return np.eye(cells)[min(int(start * cells), cells - 1)]

    return np.outer(along(spot.top, spot.bottom, grid[0]), along(spot.left, spot.right, grid[1]))
