import numpy as np
import pytest
from scipy.optimize import approx_fprime

from tagfield.evaluation.metrics import mean_average_precision
from tagfield.features.distances import Block
from tagfield.models.kernels import mean_distances
from tagfield.models.metric_learning import (
    borrowing_loss,
    equal_kernels,
    learn_kernels,
    nearest_pictures,
)
from tagfield.models.mmcrf.model import Mmcrf
from tagfield.progress import silent
from tagfield_datasets.papers.tagprop import tagprop
from tests.scenes import labelled, scenes

BLOCKS = [Block("colour", 4, "l2"), Block("shape", 4, "l2"), Block("noise", 4, "l2")]


def two_senses(count=400):
    """Keyword 0 shows in colour alone and keyword 1 in shape alone; keyword 2 is rare."""
    random = np.random.default_rng(0)
    truth = random.random((600, 3)) < [0.25, 0.25, 0.02]
    vectors = random.normal(size=(600, 12)).astype(np.float32)
    vectors[:, :8] += 1.5 * np.repeat(truth[:, :2], 4, axis=1)
    return labelled(vectors, truth, count, blocks=BLOCKS), truth


def test_loss_matches_its_formula_and_gradient_its_finite_differences():
    random = np.random.default_rng(0)
    distances, lends = random.random((20, 9, 3)), random.random((20, 9)) < 0.3
    lends[:, 0] = True
    weights = np.array([1.0, 4.0, 0.5])
    likeness = np.exp(-distances @ weights)
    expected = -np.log((likeness * lends).sum(axis=1) / likeness.sum(axis=1)).sum()
    loss, gradient = borrowing_loss(weights, distances, lends)
    assert loss == pytest.approx(expected, rel=1e-3)
    differences = approx_fprime(weights, lambda w: borrowing_loss(w, distances, lends)[0])
    np.testing.assert_allclose(gradient, differences, atol=1e-4)


def test_nearest_pictures_leave_out_the_picture_itself():
    evidence, _ = two_senses()
    rows, scales = np.arange(150), np.array([1, 2, 3], np.float32)
    nearest = nearest_pictures(evidence.space, rows, rows, scales, silent)
    total = (evidence.space.distances(rows, rows) / scales[:, None, None]).sum(axis=0)
    found = np.sort(nearest.distances.sum(axis=2))
    np.testing.assert_allclose(found, np.sort(total)[:, 1:101], rtol=1e-4)


def test_each_keyword_weighs_the_feature_that_shows_it():
    evidence, _ = two_senses()
    kernels = learn_kernels(evidence, 2.0, silent)
    weights = np.array([kernels.metric(keyword) for keyword in range(3)]) * mean_distances(evidence)
    assert weights[:2].argmax(axis=1).tolist() == [0, 1]
    assert weights[2].argmin() == 2
    assert kernels.own.keys() == {0, 1}
    assert (weights >= 0).all()
    np.testing.assert_allclose(weights.sum(axis=1), 2.0, rtol=1e-5)


@pytest.mark.parametrize("evidence", [two_senses(count=3)[0], labelled(*scenes(), 160)])
def test_few_labels_or_one_block_leave_the_weights_equal(evidence):
    kernels = learn_kernels(evidence, 2.0, silent)
    assert not kernels.own
    np.testing.assert_array_equal(kernels.shared, equal_kernels(evidence, 2.0).shared)


def test_an_edge_uses_its_neighbours_kernel():
    evidence, _ = two_senses()
    field = Mmcrf.fit(evidence, {"edge_penalty": 5, "negatives": 100}, silent)
    site, fresh = field.sites.trained[0], np.arange(400, 420)
    distances = field.sites.exemplars.distances(evidence, fresh, site.support)
    kernel = np.exp(-np.einsum("b,bsp->sp", field.sites.kernels.own[1], distances))
    edges = field.potentials(evidence, fresh, np.arange(3)).edges["svm"]
    found = edges.on[:, (edges.site == 0) & (edges.neighbour == 1)].ravel()
    expected = site.weights[:, 1 + site.neighbours.tolist().index(1)] @ kernel
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_tagprop_ranks_unseen_pictures():
    evidence, truth = two_senses()
    probability = tagprop(evidence, np.arange(400, 600), silent)
    assert mean_average_precision(truth[400:, :2], probability[:, :2]) > 0.85
    np.testing.assert_allclose(probability.mean(axis=0), truth[400:].mean(axis=0), atol=0.05)
