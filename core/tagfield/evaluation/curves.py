"""Precision against recall, and probabilities against how often they come true."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tagfield.arrays import Bools, Floats, Ints

LEVELS = 10
_RECALLS = 100


@dataclass(frozen=True)
class PrecisionRecall:
    """Each (points,), by rising recall."""

    recall: Floats
    precision: Floats
    threshold: Floats
    """The least score that is retrieved."""


@dataclass(frozen=True)
class Calibration:
    """Each (points,), for those tenths of the probability scale that have any case."""

    level: Ints
    cases: Ints
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    """With `low`, the 95% interval of `observed`."""


def precision_recall(truth: Bools, scores: Floats) -> PrecisionRecall:
    """At the score of each true case (cases,), or of a hundred evenly spaced ones."""
    positives = np.sort(scores[truth])
    if len(positives) == 0:
        return PrecisionRecall(*np.empty((3, 0)))
    picks = np.linspace(0, len(positives) - 1, _RECALLS).round().astype(int)
    threshold = np.unique(positives[picks])[::-1]
    found = len(positives) - positives.searchsorted(threshold)
    retrieved = len(scores) - np.sort(scores).searchsorted(threshold)
    return PrecisionRecall(found / len(positives), found / retrieved, threshold)


def calibration(truth: Bools, probability: Floats) -> Calibration:
    """From the truth and the probability of some cases (cases,)."""
    levels = np.minimum((probability * LEVELS).astype(np.int8), LEVELS - 1)
    cases = np.bincount(levels)
    level = np.flatnonzero(cases)
    cases = cases[level]
    predicted, observed = (np.bincount(levels, of)[level] / cases for of in (probability, truth))
    return Calibration(level, cases, predicted, observed, *wilson_interval(observed, cases, 0.95))


def wilson_interval(observed: Floats, cases: Ints, confidence: float) -> tuple[Floats, Floats]:
    """The least and greatest true share, given that `observed` among `cases` (Wilson 1927)."""
    share = NormalDist().inv_cdf((1 + confidence) / 2) ** 2 / cases
    middle = (observed + share / 2) / (1 + share)
    reach = np.sqrt(share * observed * (1 - observed) + share**2 / 4) / (1 + share)
    return (middle - reach).clip(0, 1), (middle + reach).clip(0, 1)
