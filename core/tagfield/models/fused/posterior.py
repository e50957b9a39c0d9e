"""Kernel ridge regression on landmarks, solved once for all keywords.

It is the mean of a Gaussian process in the sparse form of Snelson and Ghahramani (2006), which is
exact where every picture is a landmark. Its covariance lets a later decision in without a refit.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.fused.memo import PictureMemo
from tagfield.runtime.parallel import in_parallel

_JITTER = 0.01
"""Keeps the kernel of identical landmarks positive definite in single precision."""
_BAND = 512


class Solved(NamedTuple):
    weights: Floats
    """(targets, landmarks) On a picture's kernel to the landmarks."""
    known: Floats
    """(landmarks, landmarks) The covariance of two pictures is their kernel less k' known k."""
    precision: Floats
    """(pictures,) What each one weighed."""
    shaping: Floats
    """(landmarks, landmarks) Lower triangular."""
    coefficients: Floats
    """(landmarks, targets) On a picture's `shapes`."""

    def shapes(self, kernel: Floats) -> Floats:
        """(landmarks, pictures) In place of their `kernel`.

        Picture j's target moves i's fit by column i times j, times its precision.
        """
        return _times_lower(self.shaping, kernel)


def solve(among: Floats, kernels: Iterable[Floats], noise: Floats, targets: Floats) -> Solved:
    """`among` is (landmarks, landmarks), `noise` (pictures,) the penalty for each, and `targets`
    (pictures, targets). `kernels` are (landmarks, the next pictures): all at once would be most of
    a training's memory. They and `among` are overwritten.
    """
    among[np.diag_indices(len(among))] += _JITTER
    first, gram = whitener(among), among
    gram.fill(0)
    precision, stop = np.empty(len(noise), np.float32), 0
    moments = np.zeros((len(among), targets.shape[1]), np.float32)
    for kernel in kernels:
        span = slice(stop, stop := stop + kernel.shape[1])
        features = _times_lower(first, kernel)
        unexplained = (1 - np.einsum("ij,ij->j", features, features)).clip(min=0)
        precision[span] = 1 / (noise[span] + unexplained)
        moments += features @ (precision[span, None] * targets[span])
        features *= np.sqrt(precision[span])
        gram += features @ features.T
    gram[np.diag_indices(len(gram))] += 1
    second = whitener(gram)
    coefficients, known = second @ moments, _lower_gram(first, gram)
    both = _lower_times_lower(second, first)
    known -= _lower_gram(both, second)
    return Solved(coefficients.T @ both, known, precision, both, coefficients)


def whitener(matrix: Floats) -> Floats:
    """The inverse of a positive definite matrix's Cholesky factor, by halves.

    Products alone keep single precision, which NumPy's solvers do not, and release the GIL.
    """
    if len(matrix) <= _BAND // 4:
        return np.tril(np.linalg.inv(np.linalg.cholesky(matrix))).astype(np.float32)
    half, result = len(matrix) // 2, np.zeros_like(matrix)
    top = result[:half, :half] = whitener(matrix[:half, :half])
    across = _times_lower(top, matrix[:half, half:].copy())
    bottom = result[half:, half:] = whitener(matrix[half:, half:] - across.T @ across)
    result[half:, :half] = -_times_lower(bottom, across.T @ top)
    return result


def _times_lower(lower: Floats, matrix: Floats) -> Floats:
    """`lower @ matrix` in place of `matrix`, in bands that skip the triangle's zeros."""

    def multiply(column: int) -> None:
        part = matrix[:, column : column + 2 * _BAND]
        for start in reversed(range(0, len(lower), _BAND)):
            stop = start + _BAND
            part[start:stop] = lower[start:stop, :stop] @ part[:stop]

    in_parallel(multiply, range(0, matrix.shape[1], 2 * _BAND))
    return matrix


def _lower_times_lower(left: Floats, right: Floats) -> Floats:
    """`left @ right` in place of `right`, skipping the zeros of both."""

    def multiply(start: int) -> None:
        _times_lower(left[start:, start:], right[start:, start : start + _BAND])

    in_parallel(multiply, range(0, len(right), _BAND))
    return right


def _lower_gram(lower: Floats, out: Floats) -> Floats:
    """`lower.T @ lower`, of which half is worked out, and without the triangle's zeros."""

    def multiply(start: int) -> None:
        stop = start + _BAND
        band = lower[start:, start:stop].T @ lower[start:, :stop]
        out[start:stop, :stop], out[:start, start:stop] = band, band[:, :start].T

    in_parallel(multiply, range(0, len(lower), _BAND))
    return out


@dataclass(frozen=True)
class Covariance:
    known: Floats

    def explained(self, kernel: Floats, contents: Ints) -> Floats:
        """`known @ kernel`, for pictures with these contents. Each is worked out only once."""
        return self._memo.rows(contents, lambda new: kernel[:, new].T @ self.known).T

    @cached_property
    def _memo(self) -> PictureMemo:
        return PictureMemo()
