"""What a part of the fused field is, and what it is given to learn from and to score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Evidence
from tagfield.models.fused.constants import UNRELATED
from tagfield.models.fused.landmarks import Landmarks
from tagfield.progress import Progress, silent
from tagfield.runtime.stopping import stop_if_asked


@dataclass(frozen=True)
class Training:
    evidence: Evidence
    landmarks: Landmarks
    parameters: Mapping[str, float]
    progress: Progress = silent

    @cached_property
    def rows(self) -> Ints:
        """(landmarks,) Each one's row in the evidence, or -1 where it may teach no more."""
        rows = self.landmarks.pictures.rows_in(self.evidence)
        return np.where((rows >= 0) & self.evidence.labels.trainable[rows], rows, -1)

    def taught(self, keywords: Ints | int) -> Ints:
        """(landmarks,) or (landmarks, keywords): +1, -1, or 0 for unknown."""
        at = self._teaching
        taught = np.zeros((len(self.rows), np.size(keywords)), np.int8)
        taught[at] = self.evidence.labels.taught(self.rows[at], np.ravel(keywords))
        return taught.reshape(len(self.rows), *np.shape(keywords))

    @cached_property
    def _teaching(self) -> Ints:
        """The positions of the landmarks that have rows, in the order that is quickest to find."""
        order = np.argsort(self.rows)
        return order[self.rows[order] >= 0]


@dataclass(frozen=True)
class Batch:
    """Pictures to score. The parts share their comparison with the landmarks."""

    evidence: Evidence
    landmarks: Landmarks
    rows: Ints
    unseen: bool = False
    """Whether a training picture is to be scored as if it had been none."""

    @cached_property
    def contents(self) -> Ints:
        return self.evidence.contents[self.rows]

    @cached_property
    def kernel(self) -> Floats:
        """(landmarks, rows)"""
        kernel = self.landmarks.kernel(self.evidence, self.rows)
        stop_if_asked()
        return kernel

    @cached_property
    def remoteness(self) -> Floats:
        """(rows, fixed landmarks) Minus the kernel, laid out for finding a picture's nearest."""
        return np.negative(self.kernel[: self.landmarks.fixed].T, order="C")


class Part(Protocol):
    """A source of signals: a frozen dataclass that knows pictures by their contents, not rows."""

    @classmethod
    def fit(cls, training: Training) -> Self | None:
        """What its keywords share; `retrained` follows. None if the evidence has nothing for it."""

    def inputs(self, training: Training, keyword: int) -> int:
        """A stamp of what `retrained` reads besides the keyword's own decisions; 0 for nothing."""

    def retrained(self, training: Training, keywords: Sequence[int]) -> Self: ...

    def presence(self, keywords: Ints) -> Floats:
        """(keywords,) From 0 for a keyword of which it knows nothing, to 1."""

    def signals(self, batch: Batch, keywords: Ints) -> dict[str, Floats]:
        """Each (rows, keywords): about 0 on an unrelated picture, and higher with the keyword.

        A name's first word is the part that an explanation shows.
        """


def located(ascending: Ints, wanted: Ints) -> tuple[Ints, Bools]:
    """Where those of `wanted` that are in `ascending` stand, and which they are."""
    at = ascending.searchsorted(wanted)
    found = at < len(ascending)
    found[found] = ascending[at[found]] == wanted[found]
    return at[found], found


def unrelated_level(scores: Floats) -> tuple[float, float]:
    """The usual score among pictures not known to have a keyword, and their spread around it.

    Only the lower scores count, since the higher may well be pictures with the keyword.
    """
    if len(scores) < 3:
        return 0.0, 1.0
    low, usual, high = np.quantile(scores, [0.05, UNRELATED, 2 * UNRELATED])
    return float(usual), float(max(high - low, 1e-4))
