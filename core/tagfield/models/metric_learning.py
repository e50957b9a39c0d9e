"""Discriminative metric learning (Xiang 2010, section 4.5), in the manner of TagProp.

TagProp (Guillaumin et al. 2009) lets a picture borrow keywords from its nearest pictures, each
with a share proportional to exp(-w . d). The weights w of eq. 20 are those under which pictures
most probably borrow the keywords that they really have.
"""

from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Evidence, Space
from tagfield.models.kernels import Kernels, mean_distances
from tagfield.progress import Progress
from tagfield.runtime.parallel import blocks, in_parallel

NEAREST = 100
"""How many pictures lend their keywords to each picture."""

MAX_PICTURES = 5000
LEAST_POSITIVES = 30
"""With fewer, a keyword's own weights would hardly leave the shared ones."""

_MAX_POSITIVES = 8000
_SHARPNESS = 20.0
"""The sum of the weights before any evidence, over distances whose mean is one."""
_SHARED_SPREAD = 2.0
_OWN_SPREAD = 1.5
_FLOOR = 1e-4
"""The probability of a keyword that no near picture has."""


@dataclass(frozen=True)
class Nearest:
    """For some pictures, the reference pictures that are closest under equal weights."""

    references: Ints
    """(pictures, nearest) Positions among the references."""
    distances: Floats
    """(pictures, nearest, blocks) Each divided by its block's scale."""


def equal_kernels(evidence: Evidence, width: float) -> Kernels:
    """Eq. 21 without learning: every base distance counts the same."""
    scales = mean_distances(evidence)
    return Kernels(width / len(scales) / scales)


def learn_kernels(evidence: Evidence, width: float, progress: Progress) -> Kernels:
    """A metric for each frequent keyword, drawn towards one that all keywords share.

    Only the proportions of the weights are kept, so that `width` (g) means the same everywhere.
    """
    labels = evidence.labels
    rows = labels.labelled[:MAX_PICTURES]
    if len(evidence.space.names) == 1 or labels.present[rows].sum() < LEAST_POSITIVES:
        return equal_kernels(evidence, width)
    scales, present = mean_distances(evidence), labels.present[rows].toarray() > 0
    nearest = nearest_pictures(evidence.space, rows, rows, scales, progress)
    shared = shared_weights(nearest, present)

    def own_weights(column: int) -> Floats:
        positives = np.flatnonzero(present[:, column])
        lends = present[nearest.references[positives], column]
        return learn_weights(nearest.distances[positives], lends, shared, _OWN_SPREAD)

    def metric(weights: Floats) -> Floats:
        proportions = (weights + _FLOOR) / (weights + _FLOOR).sum()
        return (width * proportions / scales).astype(np.float32)

    frequent = np.flatnonzero(present.sum(axis=0) >= LEAST_POSITIVES).tolist()
    own = {int(labels.keywords[column]): metric(own_weights(column)) for column in frequent}
    return Kernels(metric(shared), own)


def shared_weights(nearest: Nearest, present: Bools) -> Floats:
    """One set of weights (blocks,) for all of `present` (pictures, keywords).

    The pictures are their own references.
    """
    pictures, keywords = np.nonzero(present)
    thinned = slice(None, None, 1 + len(pictures) // _MAX_POSITIVES)
    pictures, keywords = pictures[thinned], keywords[thinned]
    lends = present[nearest.references[pictures], keywords[:, None]]
    count = nearest.distances.shape[2]
    equal = np.full(count, _SHARPNESS / count)
    return learn_weights(nearest.distances[pictures], lends, equal, _SHARED_SPREAD)


def nearest_pictures(
    space: Space, rows: Ints, references: Ints, scales: Floats, progress: Progress
) -> Nearest:
    """The references nearest to each of `rows`, never the picture itself."""
    count = min(NEAREST, max(len(references) - 1, 1))

    def search(some: Ints) -> tuple[Ints, Floats]:
        distances = space.distances(some, references)
        distances /= scales[:, None, None]
        total = np.where(some[:, None] == references, np.inf, distances.sum(axis=0))
        nearest = np.argpartition(total, count - 1, axis=1)[:, :count].copy()
        return nearest, np.take_along_axis(distances, nearest[None], axis=2).transpose(1, 2, 0)

    found = in_parallel(search, blocks(rows), progress, "Comparing pictures")
    return Nearest(*map(np.concatenate, zip(*found, strict=True)))


def lending_shares(distances: Floats, weights: Floats) -> Floats:
    """TagProp's pi (pictures, nearest), from `distances` (pictures, nearest, blocks)."""
    flat = distances.reshape(-1, len(weights)) @ weights.astype(distances.dtype)
    combined = flat.reshape(distances.shape[:2])
    shares = np.exp(combined.min(axis=1, keepdims=True) - combined)
    return shares / shares.sum(axis=1, keepdims=True)


def borrowing_loss(weights: Floats, distances: Floats, lends: Bools) -> tuple[float, Floats]:
    """Minus the log-likelihood of some positives, and its gradient (blocks,).

    `lends` (positives, nearest) marks the near pictures that have the positive's keyword too.
    """
    shares = lending_shares(distances, weights)
    borrowed = (shares * lends).sum(axis=1, keepdims=True)
    pull = shares * (lends - borrowed) / (borrowed + _FLOOR)
    gradient = pull.ravel() @ distances.reshape(-1, len(weights))
    return -float(np.log(borrowed + _FLOOR).sum(dtype=np.float64)), gradient.astype(np.float64)


def learn_weights(distances: Floats, lends: Bools, prior: Floats, spread: float) -> Floats:
    """The non-negative weights (blocks,) of least `borrowing_loss`.

    A Gaussian of standard deviation `spread` around `prior` decides where positives are few.
    """

    def objective(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = borrowing_loss(weights, distances, lends)
        departure = (weights - prior) / spread
        return loss + float(departure @ departure) / 2, gradient + departure / spread

    from scipy.optimize import minimize  # Slow to load, and only a first training needs it.

    bounds = [(0, None)] * len(prior)
    return minimize(objective, prior, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-5).x
