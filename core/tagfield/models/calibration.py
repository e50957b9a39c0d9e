"""Turning held-out scores into probabilities, by logistic regression with a Gaussian prior."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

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
    """The most probable coefficients (terms,) for `features` (pairs, terms), by Newton's method.

    The Gaussian prior has mean `prior` and a `precision` for each term; with no pairs it decides.
    """
    features = features.astype(np.float64)

    def loss(coefficients: Floats) -> float:
        margins = np.where(answers, 1, -1) * (features @ coefficients)
        penalty = precision @ (coefficients - prior) ** 2 / 2
        return float(weights @ np.logaddexp(0, -margins) + penalty)

    coefficients: Floats = (prior if start is None else start).astype(np.float64)
    current = loss(coefficients)
    for _ in range(50):
        predicted = expit(features @ coefficients)
        gradient = features.T @ (weights * (predicted - answers))
        gradient += precision * (coefficients - prior)
        curvature = (features.T * (weights * predicted * (1 - predicted))) @ features
        step = np.linalg.solve(curvature + np.diag(precision), gradient)
        if gradient @ step < 1e-4:
            break
        for trial in _shortened(coefficients, step):
            if (value := loss(trial)) < current:
                coefficients, current = trial, value
                break
    return coefficients


def _shortened(start: Floats, step: Floats) -> Iterator[Floats]:
    return (start - step / 2**halvings for halvings in range(12))
