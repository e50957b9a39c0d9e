"""The least-squares site, against the textbook's Gaussian process."""

import numpy as np
import pytest

from tagfield.models.fused import landmarks as landmarks_module
from tagfield.models.fused import posterior, ridge_examples
from tagfield.models.fused.constants import DONE_NOISE
from tagfield.models.fused.landmarks import Landmarks
from tagfield.models.fused.model import Fused
from tagfield.models.fused.part import Batch, Training
from tagfield.models.fused.posterior import whitener
from tagfield.models.fused.ridge import Ridge
from tagfield.models.labels import Labels
from tagfield.progress import silent
from tests.scenes import evidence_of, labelled, scenes

DONE = 120


@pytest.fixture
def scene():
    return scenes(200, keywords=4, noise=1.5)


def trained(evidence):
    training = Training(evidence, Landmarks.choose(evidence, 1.5), {})
    return Ridge.fit(training).retrained(training, [0, 1, 2, 3]), training.landmarks


def scores(ridge, landmarks, evidence, rows, unseen=False):
    keywords = np.arange(4)
    rise = ridge.signals(Batch(evidence, landmarks, np.array(rows), unseen), keywords)["svm ridge"]
    return rise + [ridge.levels[keyword][0] for keyword in range(4)]


def textbook(vectors, truth, landmarks, known, rows):
    kernel = np.exp(-landmarks.metric[0] * (1 - vectors.astype(float) @ vectors.T))
    mean, noise = truth[:DONE].mean(axis=0), DONE_NOISE * np.eye(len(known))
    weights = np.linalg.solve(kernel[np.ix_(known, known)] + noise, truth[known] - mean)
    return kernel[np.ix_(rows, known)] @ weights + mean


def test_the_whitener_inverts_the_cholesky_factor():
    points = np.random.default_rng(0).normal(size=(1100, 40))
    matrix = points @ points.T / 40 + np.eye(1100)
    expected = np.linalg.inv(np.linalg.cholesky(matrix))
    np.testing.assert_allclose(whitener(matrix.astype(np.float32)), expected, atol=1e-4)


def test_bands_that_skip_zeros_and_pictures_in_pieces_change_nothing(monkeypatch):
    points = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
    kernel = np.exp(-np.square(points[:, None] - points).mean(axis=2))

    def solved(pieces):
        kernels = np.array_split(kernel[:40].copy(), pieces, axis=1)
        return posterior.solve(kernel[:40, :40].copy(), kernels, np.ones(50), points)

    whole = solved(1)
    monkeypatch.setattr(posterior, "_BAND", 12)
    for expected, banded in zip(whole, solved(3), strict=True):
        assert banded == pytest.approx(expected, abs=2e-3)


def test_it_is_kernel_ridge_regression(scene):
    evidence, fresh = labelled(*scene, DONE), range(DONE, 200)
    ridge, landmarks = trained(evidence)
    expected = textbook(*scene, landmarks, range(DONE), fresh)
    np.testing.assert_allclose(scores(ridge, landmarks, evidence, fresh), expected, atol=0.02)


def test_a_picture_is_left_out_of_its_own_score(scene):
    evidence = labelled(*scene, DONE)
    ridge, landmarks = trained(evidence)
    for row in range(5):
        expected = textbook(*scene, landmarks, np.delete(range(DONE), row), [row])
        np.testing.assert_allclose(scores(ridge, landmarks, evidence, [row]), expected, atol=0.03)


@pytest.mark.parametrize("at_once", [1, 7, 2048])
def test_near_duplicates_do_not_vouch_for_each_other(scene, monkeypatch, at_once):
    monkeypatch.setattr(ridge_examples, "AT_ONCE", at_once)
    vectors, truth = scene
    vectors[1:4], truth[1:4] = vectors[0], truth[0]
    evidence = labelled(vectors, truth, DONE)
    ridge, landmarks = trained(evidence)
    expected = textbook(vectors, truth, landmarks, range(4, DONE), [0])
    np.testing.assert_allclose(scores(ridge, landmarks, evidence, [0], True), expected, atol=0.03)


def test_corrections_equal_a_refit(scene):
    vectors, truth = scene
    ridge, landmarks = trained(before := labelled(vectors, truth, DONE))
    taken_back, labels = int(truth[:, 0].argmax()), before.labels
    for row, state in ((taken_back, False), (DONE, True), (DONE + 1, False)):
        labels, truth[row, 0] = labels.supposing(row, {0: state}), state
    after, fresh = evidence_of(vectors, labels), range(DONE + 2, 200)
    corrected = ridge.retrained(Training(after, landmarks, {}), [0])
    now = scores(corrected, landmarks, after, fresh)[:, 0]
    expected = textbook(vectors, truth, landmarks, range(DONE + 2), fresh)[:, 0]
    np.testing.assert_allclose(now, expected, atol=0.02)
    assert np.abs(scores(ridge, landmarks, after, fresh)[:, 0] - expected).max() > 0.06


def test_pictures_beyond_the_landmarks_still_teach(scene, monkeypatch):
    monkeypatch.setattr(landmarks_module, "LANDMARKS", 60)
    evidence, fresh = labelled(*scene, DONE), range(DONE, 200)
    ridge, landmarks = trained(evidence)
    own = scores(ridge, landmarks, evidence, fresh)
    from_all = textbook(*scene, landmarks, range(DONE), fresh)
    from_landmarks = textbook(*scene, landmarks, landmarks.pictures.origins, fresh)
    assert np.abs(own - from_all).mean() < 0.7 * np.abs(from_landmarks - from_all).mean()


def test_landmarks_are_bounded_keep_a_rare_keyword_and_take_in_a_correction(monkeypatch):
    monkeypatch.setattr(landmarks_module, "LANDMARKS", 50)
    vectors, truth = scenes(400)
    truth[:, 5] = np.isin(np.arange(400), [7, 150, 290])
    evidence = labelled(vectors, truth, 300)
    model = Fused.assemble(evidence, {}, silent)
    assert len(model.landmarks.pictures) == 50
    assert {7, 150, 290} <= set(model.landmarks.pictures.origins)

    def lookalike(field):
        return field.potentials(evidence, np.array([351]), np.array([5])).site_score.item()

    vectors[351] = vectors[350]
    later = evidence_of(vectors, evidence.labels.supposing(350, {5: True}))
    assert model.stale(later, [5]) == [5]
    corrected = model.retrained(later, [5], silent)
    assert len(corrected.landmarks.pictures) == 51 and corrected.stale(later, [5]) == []
    assert lookalike(corrected) > lookalike(model) + 1


def test_a_keyword_newer_than_the_done_marks_is_left_to_the_margin(scene):
    vectors, truth = scene
    truth[20:, 3] = False
    whole = Labels.from_matrix(truth, np.ones(200, bool))
    labels = Labels(
        whole.decided, whole.scope, [frozenset(), frozenset({0, 1, 2})], whole.trainable
    )
    ridge, _ = trained(evidence_of(vectors, labels))
    assert ridge.presence(np.arange(4)).tolist() == [1, 1, 1, 0]
