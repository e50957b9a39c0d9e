"""SIFT descriptors (Lowe 2004) on a dense grid.

Neighbouring patches of a grid share their cells, so each cell's histogram of gradients is pooled
once and a descriptor is only a window of 4 by 4 cells.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tagfield.arrays import Floats
from tagfield.runtime.compiled import compiled

ORIENTATIONS = 8
WINDOW = 4
"""Cells along a patch's side."""
SIFT_SIZE = ORIENTATIONS * WINDOW * WINDOW

CELLS = (4, 6, 10)
"""The side of a cell in pixels at each scale, which is also the step between patches."""

_FLAT = 0.5
"""The mean gradient, in grey levels per pixel, below which a patch holds only noise."""


def dense_sift(grey: Floats) -> Floats:
    """Descriptors (patches, 128) of unit length for a grey picture; a flat patch's is zero.

    They are square roots of the normalised histograms (RootSIFT), so that their dot product is
    the Hellinger kernel.
    """
    short = np.maximum(WINDOW * max(CELLS) - np.array(grey.shape), 0)
    grey = np.pad(grey, [(0, short[0]), (0, short[1])], mode="edge")
    histograms = np.concatenate([_patch_histograms(grey, cell) for cell in CELLS])
    totals = histograms.sum(axis=1, keepdims=True)
    totals[totals < _FLAT * WINDOW**2] = np.inf
    return np.sqrt(histograms / totals)


def _patch_histograms(grey: Floats, cell: int) -> Floats:
    smooth = cv2.GaussianBlur(grey, (0, 0), cell / 6)
    across = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=1, scale=0.5)
    down = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, ksize=1, scale=0.5)
    magnitudes, angles = (np.asarray(part, np.float32) for part in cv2.cartToPolar(across, down))
    cells = cell_histograms(magnitudes, angles, cell)
    return sliding_window_view(cells, (WINDOW, WINDOW, ORIENTATIONS)).reshape(-1, SIFT_SIZE)


@compiled(fastmath=True)
def cell_histograms(magnitudes: Floats, angles: Floats, cell: int) -> Floats:
    """Mean gradients (cell rows, cell columns, 8).

    Each pixel is shared linearly among its nearest rows, columns and orientations.
    """
    height, width = magnitudes.shape
    # The rim takes the shares of pixels near the border, and is cut off at the end.
    sums = np.zeros((height // cell + 3, width // cell + 3, ORIENTATIONS), np.float32)
    for y in range(height):
        row, lower = _split((y + 0.5) / cell + 0.5)
        for x in range(width):
            column, right = _split((x + 0.5) / cell + 0.5)
            turn, further = _split(angles[y, x] * (ORIENTATIONS / (2 * np.pi)))
            for orientation, share in ((turn, 1 - further), (turn + 1, further)):
                vote, at = magnitudes[y, x] * share, orientation % ORIENTATIONS
                sums[row, column, at] += vote * (1 - lower) * (1 - right)
                sums[row, column + 1, at] += vote * (1 - lower) * right
                sums[row + 1, column, at] += vote * lower * (1 - right)
                sums[row + 1, column + 1, at] += vote * lower * right
    return sums[1:-2, 1:-2] / np.float32(cell * cell)


@compiled(inline="always")
def _split(position: float) -> tuple[int, float]:
    whole = int(position)
    return whole, position - whole
