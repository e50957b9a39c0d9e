"""TagProp (Guillaumin et al. 2009), the nearest-neighbour baseline of Xiang 2010.

This is its best variant: learned distance weights, then a logistic model for each keyword that
lifts the rare ones.
"""

import numpy as np
from scipy.special import expit

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.calibration import fit_logistic
from tagfield.models.field import Evidence
from tagfield.models.kernels import mean_distances
from tagfield.models.metric_learning import (
    Nearest,
    lending_shares,
    nearest_pictures,
    shared_weights,
)
from tagfield.progress import Progress

_PRIOR = np.array([10.0, -5.0])
"""Of a keyword's slope and offset."""
_PRECISION = np.array([0.01, 0.01])


def tagprop(evidence: Evidence, rows: Ints, progress: Progress) -> Floats:
    """The probability of each keyword (rows, keywords), borrowed from the labelled pictures."""
    space, training = evidence.space, evidence.labels.labelled
    scales, present = mean_distances(evidence), evidence.labels.present[training].toarray() > 0
    among_training = nearest_pictures(space, training, training, scales, progress)
    weights = shared_weights(among_training, present)
    left_out = borrowed_shares(among_training, weights, present)
    slopes, offsets = np.transpose([*map(_keyword_logistic, left_out.T, present.T)])
    nearest = nearest_pictures(space, rows, training, scales, progress)
    return expit(slopes * borrowed_shares(nearest, weights, present) + offsets)


def borrowed_shares(nearest: Nearest, weights: Floats, present: Bools) -> Floats:
    """(pictures, keywords) The weighted share of the near pictures that have each keyword."""
    shares = lending_shares(nearest.distances, weights)
    pairs = zip(shares, nearest.references, strict=True)
    return np.array([share @ present[references] for share, references in pairs])


def _keyword_logistic(borrowed: Floats, present: Bools) -> Floats:
    features = np.column_stack([borrowed, np.ones_like(borrowed)])
    return fit_logistic(features, present, np.ones(len(present)), _PRIOR, _PRECISION)
