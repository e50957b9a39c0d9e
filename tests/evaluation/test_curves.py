import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve

from tagfield.evaluation.curves import calibration, precision_recall


@pytest.fixture
def cases():
    rng = np.random.default_rng(0)
    probability = rng.random(900)
    return rng.random(900) < probability, probability


def test_each_point_is_the_precision_and_recall_of_its_threshold(cases):
    truth, scores = cases[0], cases[1].round(2)
    curve = precision_recall(truth, scores)
    for threshold, precision, recall in zip(
        curve.threshold, curve.precision, curve.recall, strict=True
    ):
        assert precision == pytest.approx(truth[scores >= threshold].mean())
        assert recall == pytest.approx((scores[truth] >= threshold).mean())
    assert (np.diff(curve.recall) > 0).all()
    assert curve.recall[-1] == 1


def test_calibration_matches_scikit_learn_and_scipy(cases):
    curve = calibration(*cases)
    observed, predicted = calibration_curve(*cases, n_bins=10)
    np.testing.assert_allclose([curve.observed, curve.predicted], [observed, predicted])
    right, count = round(curve.observed[3] * curve.cases[3]), curve.cases[3]
    interval = binomtest(right, count).proportion_ci(method="wilson")
    assert (curve.low[3], curve.high[3]) == pytest.approx(tuple(interval), abs=1e-4)


def test_no_cases_give_no_points():
    nothing = np.empty(0, bool), np.empty(0)
    assert len(precision_recall(*nothing).recall) == len(calibration(*nothing).level) == 0
