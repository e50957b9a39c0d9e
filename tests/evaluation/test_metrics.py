import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from tagfield.evaluation.metrics import (
    annotation_quality,
    average_precisions,
    mean_average_precision,
    top_k,
)


@pytest.fixture
def truth():
    return np.random.default_rng(0).random((80, 6)) < 0.3


@pytest.fixture
def scores(truth):
    """Rounded, so that many are tied."""
    return np.round(truth + np.random.default_rng(1).normal(size=truth.shape), 1)


def test_annotation_quality_matches_scikit_learn(truth, scores):
    annotated = scores > 0.8
    annotated[:, 0] = False
    truth[:, 1] = False
    precisions, recalls, f1s, _ = precision_recall_fscore_support(truth, annotated, zero_division=0)
    quality = annotation_quality(truth, annotated)
    np.testing.assert_allclose(quality.precisions, precisions)
    np.testing.assert_allclose(quality.recalls, recalls)
    np.testing.assert_allclose(quality.f1s, f1s)
    assert quality.f1 == pytest.approx(2 / (1 / precisions.mean() + 1 / recalls.mean()))
    assert quality.recalled == 4
    assert quality.length == annotated.sum() / 80


def test_average_precision_matches_scikit_learn(truth, scores):
    expected = average_precision_score(truth, scores, average=None)
    np.testing.assert_allclose(average_precisions(truth, scores), expected)


def test_a_keyword_without_positives_is_left_out_of_the_mean(truth, scores):
    truth[:, 0] = False
    expected = average_precision_score(truth[:, 1:], scores[:, 1:])
    assert mean_average_precision(truth, scores) == pytest.approx(expected)


def test_unknown_cells_are_not_scored(truth, scores):
    known = np.ones_like(truth)
    known[50:] = False
    np.testing.assert_allclose(
        average_precisions(truth, scores, known), average_precisions(truth[:50], scores[:50])
    )
    partly = annotation_quality(truth, scores > 0, known)
    assert partly.f1 == annotation_quality(truth[:50], scores[:50] > 0).f1


def test_top_k_keeps_the_best_and_breaks_ties_by_order():
    scores = np.array([[0.1, 0.9, 0.5], [0.2, 0.2, 0.2]])
    assert top_k(scores, 2).tolist() == [[False, True, True], [True, True, False]]
    assert top_k(scores, 5).all()


def test_nothing_to_score_gives_zero():
    nothing = np.zeros((0, 0), bool)
    assert annotation_quality(nothing, nothing).f1 == 0
    assert mean_average_precision(nothing, np.zeros((0, 0))) == 0
