"""The training pictures that a model compares others with, which it carries itself."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Evidence


@dataclass(frozen=True)
class Exemplars:
    """Their vectors are all that scoring needs. Where they came from only names them again."""

    batches: tuple[Floats, ...] = ()
    """Each (pictures, size). A correction adds one, and so copies none of the others."""
    origins: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """(exemplars,) Each one's row in the evidence that it was taken from."""
    contents: Ints = field(default_factory=lambda: np.empty(0, np.uint64))

    @classmethod
    def of(cls, evidence: Evidence, rows: Ints) -> Self:
        """These distinct rows, in their order."""
        return cls()._followed_by(evidence, rows)

    def __len__(self) -> int:
        return len(self.origins)

    @cached_property
    def vectors(self) -> Floats:
        """(exemplars, size)"""
        return self.batches[0] if len(self.batches) == 1 else np.concatenate(self.batches)

    def rows_in(self, evidence: Evidence) -> Ints:
        """(exemplars,) Each one's row in `evidence`, or -1 where that does not hold it."""
        rows = np.full(len(self), -1)
        at = np.flatnonzero(self.origins < len(evidence.contents))
        origins = self.origins[at]
        same = evidence.has_features[origins] & (evidence.contents[origins] == self.contents[at])
        rows[at[same]] = origins[same]
        if evidence.labels.inherited and (rows < 0).any():  # New pictures move those rows on.
            later = np.arange(len(evidence.contents))[-evidence.labels.inherited :]
            later, lost = later[evidence.has_features[later]], np.flatnonzero(rows < 0)
            both = self.contents[lost], evidence.contents[later]
            _, found, there = np.intersect1d(*both, return_indices=True)
            rows[lost[found]] = later[there]
        return rows

    def positions(self, evidence: Evidence, rows: Ints) -> Ints:
        """(rows,) Which exemplar each picture is, or -1."""
        own = self.rows_in(evidence)
        order = np.argsort(own, kind="stable")
        at = np.append(-1, order)[own[order].searchsorted(rows, "right")]
        return np.where(np.append(own, -1)[at] == rows, at, -1)

    def adding(self, evidence: Evidence, rows: Ints) -> tuple[Self, Ints]:
        """These exemplars followed by any of `rows` that are new, and the positions of `rows`."""
        new = np.unique(rows[self.positions(evidence, rows) < 0])
        more = self._followed_by(evidence, new) if len(new) else self
        return more, more.positions(evidence, rows)

    def distances(self, evidence: Evidence, rows: Ints, at: Ints | None = None) -> Floats:
        """(blocks, exemplars, rows) From all exemplars, or from those `at` some positions."""
        chosen = slice(None) if at is None else at
        own = self.rows_in(evidence)[chosen]
        if (own >= 0).all():  # The evidence may have these distances already.
            return evidence.space.distances(own, rows)
        return evidence.space.distances_from(self.vectors[chosen], rows)

    def _followed_by(self, evidence: Evidence, rows: Ints) -> Self:
        space = evidence.space
        return type(self)(
            (*self.batches, np.hstack([space.block(name, rows) for name in space.names])),
            np.concatenate([self.origins, rows]),
            np.concatenate([self.contents, evidence.contents[rows].astype(np.uint64)]),
        )
