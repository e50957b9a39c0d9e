"""The local evidence of Tian 2017, eq. 9: a keyword's log-odds of being present."""

import numpy as np
import scipy

from tagfield.arrays import Floats
from tagfield.models.calibration import fit_logistic
from tagfield.models.plsa_crf.crf import Validation

UNCALIBRATED = np.array([1.0, 0.0])
"""A slope and an offset."""
UNTAUGHT = -20.0
"""The score of a keyword without any example."""

_PRECISION = np.array([16.0, 4.0])
_LEAST_SLOPE = 0.5
_DOUBT = 1e-5, 1e-2
"""Added to the yes and to the no: a few dozen pictures prove neither."""


def log_odds(expected: Floats, answered: Floats) -> Floats:
    """From a keyword's expected count, and the share of like pictures on which it is known."""
    chance = np.clip(expected / answered, 0, 1)
    odds: Floats = scipy.special.logit((chance + _DOUBT[0]) / (1 + sum(_DOUBT)))
    return odds


def fit_calibration(validation: Validation) -> Floats:
    """The slope and offset that make the candidates' log-odds honest, one at a time.

    Eq. 8 has no offset. Without this, alpha 2 stands in for one, and can come out negative.
    """
    sites = validation.sites.ravel()
    ones = np.ones_like(sites)
    terms, truth = np.column_stack([sites, ones]), validation.truth.ravel()
    return np.maximum(
        fit_logistic(terms, truth, ones, UNCALIBRATED, _PRECISION), [_LEAST_SLOPE, -np.inf]
    )


def calibrated(odds: Floats, calibration: Floats) -> Floats:
    slope, offset = calibration.tolist()
    return slope * odds + offset
