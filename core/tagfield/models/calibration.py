"""Turning out-of-fold scores into probabilities, by logistic regression with a Gaussian prior."""

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.labels import Labels

MAX_PICTURES = 5000
_EASY_NEGATIVES_KEPT = 0.04


def calibration_rows(labels: Labels) -> Ints:
    """A sample of the done pictures.

    Only there is every keyword answered. Other decisions are no random sample: a partial import
    holds confirmations alone.
    """
    return labels.labelled[labels.scope[labels.labelled] > 0][:MAX_PICTURES]


def sample_pairs(
    labels: Labels, rows: Ints, score: Floats, seed: int
) -> tuple[tuple[Ints, ...], Bools, Floats]:
    """Which (picture, keyword) pairs of a block to fit on: their indices, answers and weights.

    Nearly all pairs are easy negatives, so a few of those are kept and stand for the rest.
    """
    taught = labels.taught(rows)
    answered = (taught != 0) & labels.covered(rows)
    hard = (taught > 0) | (score >= np.quantile(score, 0.96))
    lucky = np.random.default_rng(seed).random(score.shape, np.float32) < _EASY_NEGATIVES_KEPT
    if score.size < 20_000:
        hard[:] = True
    pairs = np.nonzero(answered & (hard | lucky))
    return pairs, taught[pairs] > 0, np.where(hard[pairs], 1, 1 / _EASY_NEGATIVES_KEPT)


def fit_logistic(
    features: Floats,
    answers: Bools,
    weights: Floats,
    prior: Floats,
    precision: Floats,
    start: Floats | None = None,
) -> Floats:
    """The most probable coefficients (terms,) for `features` (pairs, terms).

    The Gaussian prior has mean `prior` and a `precision` for each term; with no pairs it decides.
    """
    from scipy.optimize import minimize  # Slow to load, and only fitting needs it.

    features, signs = features.astype(np.float64), np.where(answers, 1, -1)

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        log_odds, departure = features @ coefficients, coefficients - prior
        value = weights @ np.logaddexp(0, -signs * log_odds) + precision @ departure**2 / 2
        return float(value), features.T @ (
            weights * (scipy.special.expit(log_odds) - answers)
        ) + precision * departure

    def curvature(coefficients: Floats) -> Floats:
        predicted = scipy.special.expit(features @ coefficients)
        spread = weights * predicted * (1 - predicted)
        hessian: Floats = (features.T * spread) @ features + np.diag(precision)
        return hessian

    first = prior if start is None else start
    fitted: Floats = minimize(loss, first, jac=True, hess=curvature, method="trust-exact").x
    return fitted
