import numpy as np
import pytest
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


def test_calibration_matches_scikit_learn_and_wilsons_formula(cases):
    curve = calibration(*cases)
    observed, predicted = calibration_curve(*cases, n_bins=10)
    np.testing.assert_allclose([curve.observed, curve.predicted], [observed, predicted])
    for end in (curve.low, curve.high):
        deviations = abs(curve.observed - end) / np.sqrt(end * (1 - end) / curve.cases)
        np.testing.assert_allclose(deviations, 1.96, atol=1e-3)


def test_no_cases_give_no_points():
    nothing = np.empty(0, bool), np.empty(0)
    assert len(precision_recall(*nothing).recall) == len(calibration(*nothing).level) == 0
