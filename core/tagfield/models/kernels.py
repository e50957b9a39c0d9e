"""Kernels over base distances, and the contextual kernel (Xiang 2010, eq. 19 to 21)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Evidence, Space
from tagfield.models.sampling import sample

_SCALE_SAMPLE = 400


@dataclass(frozen=True)
class Kernels:
    """Each keyword's metric: weights on the raw base distances, with the width g multiplied in."""

    shared: Floats
    """(blocks,) For a keyword without a metric of its own."""
    own: dict[int, Floats] = field(default_factory=dict)

    def metric(self, keyword: int) -> Floats:
        return self.own.get(keyword, self.shared)

    def groups(self, keywords: Sequence[int]) -> list[tuple[Floats, list[int]]]:
        """Each distinct metric among `keywords`, with the positions that use it."""
        own = [(self.own[k], [at]) for at, k in enumerate(keywords) if k in self.own]
        rest = [at for at, k in enumerate(keywords) if k not in self.own]
        return [*own, (self.shared, rest)] if rest else own


def mean_distances(evidence: Evidence) -> Floats:
    return mean_distances_among(evidence.space, np.flatnonzero(evidence.has_features))


def mean_distances_among(space: Space, rows: Ints) -> Floats:
    """(blocks,) The mean of each base distance between different pictures; 1 if all are alike."""
    rows = sample(rows, _SCALE_SAMPLE)
    totals = space.distances(rows, rows).sum(axis=(1, 2), dtype=np.float64)
    means = totals / max(len(rows) * (len(rows) - 1), 1)
    return np.where(means > 1e-5, means, 1).astype(np.float32)


def gaussian(distances: Floats, metric: Floats) -> Floats:
    """Eq. 20 and 21: (blocks, n, m) distances to an (n, m) kernel."""
    weights = -metric.astype(np.float32)
    alone = len(weights) == 1  # BLAS is slow over an inner dimension of one.
    exponent = distances[0] * weights[0] if alone else np.tensordot(weights, distances, 1)
    kernel: Floats = np.exp(exponent, out=exponent)
    return kernel


def context_columns(neighbour_labels: Ints) -> Floats:
    """(examples, 1 + neighbours): ones for the site's own term, then each neighbour's labels."""
    ones = np.ones((len(neighbour_labels), 1), np.float32)
    return np.hstack([ones, neighbour_labels.astype(np.float32)])


def contextual_kernel(
    terms: Sequence[tuple[Floats, list[int]]], context: Floats, shares: Floats
) -> Floats:
    """Eq. 19. An unknown neighbour's label is 0, which keeps the kernel positive semi-definite.

    `terms` pairs each (n, n) kernel with the columns of `context` (n, 1 + neighbours) that use it.
    `shares` is 1 for the site's own column and 1 / lambda for the others.
    """
    total = None
    for kernel, columns in terms:
        term = (context[:, columns] * shares[columns]) @ context[:, columns].T
        term *= kernel
        total = term if total is None else np.add(total, term, out=total)
    assert total is not None
    return total
