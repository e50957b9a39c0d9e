"""Precision against recall, and probabilities against how often they come true."""

from dataclasses import dataclass

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.evaluation.metrics import retrieved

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
    found = retrieved(positives, threshold)
    return PrecisionRecall(found / len(positives), found / retrieved(scores, threshold), threshold)


def calibration(truth: Bools, probability: Floats) -> Calibration:
    """From the truth and the probability of some cases (cases,).

    scikit-learn's `calibration_curve` gives neither the levels nor their numbers of cases.
    """
    levels = np.minimum((probability * LEVELS).astype(np.int8), LEVELS - 1)
    cases = np.bincount(levels)
    level = np.flatnonzero(cases)
    cases, right = cases[level], np.bincount(levels[truth], minlength=LEVELS)[level]
    predicted = np.bincount(levels, probability)[level] / cases
    intervals = [wilson_interval(*counts, 0.95) for counts in zip(right, cases, strict=True)]
    return Calibration(level, cases, predicted, right / cases, *np.reshape(intervals, (-1, 2)).T)


def wilson_interval(right: int, cases: int, confidence: float) -> tuple[float, float]:
    """The least and greatest true share, given `right` among `cases` (Wilson 1927)."""
    low, high = scipy.stats.binomtest(right, cases).proportion_ci(confidence, method="wilson")
    return float(low), float(high)
