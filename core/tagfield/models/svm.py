"""A support vector machine's dual, by sequential minimal optimisation.

The pair to update is chosen as in Fan, Chen and Lin (2005). Unlike libsvm's wrapper, this solver
takes the kernel as it is, without a copy, so that the folds of a site can share one matrix.
"""

from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.runtime.compiled import compiled

_MAX_STEPS_PER_EXAMPLE = 200


@dataclass(frozen=True)
class Solution:
    weights: Floats
    """(examples,) Alpha times label: the score of x is `weights @ K(examples, x) + bias`."""
    bias: float


def solve(kernel: Floats, labels: Ints, costs: Floats, tolerance: float = 1e-3) -> Solution:
    """Xiang 2010, eq. 18, for `kernel` (n, n), `labels` (n,) of +1 and -1, and each example's C.

    An example of cost 0 is left out. With one class only, the answer is that class everywhere.
    """
    classes = np.unique(labels[costs > 0])
    if len(classes) < 2:
        return Solution(np.zeros(len(labels), np.float32), float(classes.max(initial=-1)))
    bounds = (labels * costs).astype(np.float32)
    weights, bias = _optimise(
        np.ascontiguousarray(kernel, np.float32),
        labels.astype(np.float32),
        np.minimum(bounds, 0),
        np.maximum(bounds, 0),
        tolerance,
    )
    return Solution(weights, float(bias))


@compiled(error_model="numpy")
def _optimise(
    kernel: Floats, residual: Floats, low: Floats, high: Floats, tolerance: float
) -> tuple[Floats, float]:
    """`residual` starts as the labels, and is kept at label minus `kernel @ weights`."""
    count = len(residual)
    weights = np.zeros(count, np.float32)
    diagonal = np.empty(count, np.float32)
    for t in range(count):
        diagonal[t] = kernel[t, t]
    far, least, zero = np.float32(1e30), np.float32(1e-6), np.float32(0)
    rising, gains = np.empty(count, np.float32), np.empty(count, np.float32)
    for _ in range(_MAX_STEPS_PER_EXAMPLE * count):
        for t in range(count):
            rising[t] = residual[t] if weights[t] < high[t] else -far
        i = _largest(rising)
        top, row, violations = rising[i], kernel[i], 0
        for t in range(count):
            gap = top - residual[t] if weights[t] > low[t] else zero
            curvature = max(diagonal[i] + diagonal[t] - row[t] - row[t], least)
            gains[t] = gap * abs(gap) / curvature
            violations += 1 if gap > tolerance else 0
        if violations == 0:
            break
        j = _largest(gains)
        other = kernel[j]
        curvature = max(diagonal[i] + diagonal[j] - row[j] - row[j], least)
        room_i, room_j = high[i] - weights[i], weights[j] - low[j]
        step = min((top - residual[j]) / curvature, room_i, room_j)
        weights[i] = high[i] if step == room_i else weights[i] + step
        weights[j] = low[j] if step == room_j else weights[j] - step
        for t in range(count):
            residual[t] -= step * (row[t] - other[t])
    above, below = -far, far
    for t in range(count):
        above = max(above, residual[t]) if weights[t] < high[t] else above
        below = min(below, residual[t]) if weights[t] > low[t] else below
    return weights, float(above + below) / 2


@compiled()
def _largest(values: Floats) -> int:
    """`argmax`, as a maximum of integers that hold value and index, since that vectorises."""
    bits = values.view(np.int32)
    best = np.int64(-(2**63))
    for t in range(len(bits)):
        ordered = np.int64(bits[t] ^ ((bits[t] >> 31) & 0x7FFFFFFF))
        best = max(best, (ordered << 32) | t)
    return int(best & 0xFFFFFFFF)
