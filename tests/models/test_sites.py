from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from tagfield.features.compact import CompactSpace, compacted
from tagfield.features.distances import Block
from tagfield.models.distance_table import with_distance_table
from tagfield.models.examples import Sampling
from tagfield.models.exemplars import Exemplars
from tagfield.models.graph import cooccurrence, neighbourhoods
from tagfield.models.kernels import Kernels
from tagfield.models.labels import Labels
from tagfield.models.site import SiteProblem
from tagfield.models.sites import Sites
from tagfield.progress import silent
from tests.scenes import evidence_of, few_decisions, labelled, scenes

LAMBDA, COST = 5.0, 10.0
BLOCKS = [Block("a", 16, "l2"), Block("b", 16, "l1")]
KERNELS = Kernels(np.array([1.0, 0.3]), {1: np.array([0.2, 0.9]), 2: np.array([2.0, 0.0])})


def trained(evidence, sampling=Sampling(negatives=40), folds=False):  # noqa: B008
    graph = neighbourhoods(cooccurrence(evidence.labels), 0.1)
    sites = Sites(KERNELS, graph, sampling, COST, LAMBDA)
    return sites.retrained(evidence, evidence.labels.keywords.tolist(), silent, folds)


def plain_kernel(vectors, keyword, s, t):
    """Eq. 20 and 21."""
    gap = vectors[s] - vectors[t]
    return np.exp(-KERNELS.metric(keyword) @ [np.linalg.norm(gap[:16]), np.abs(gap[16:]).sum()])


def plain_contextual(vectors, y, keyword, neighbours, s, t):
    """Eq. 19."""
    edges = sum(y[s, j] * y[t, j] * plain_kernel(vectors, j, s, t) for j in neighbours)
    return plain_kernel(vectors, keyword, s, t) + edges / LAMBDA


def test_the_graph_follows_conditional_probability():
    _, truth = scenes()
    graph = neighbourhoods(cooccurrence(Labels.from_matrix(truth, np.ones(160, bool))), 0.3)
    for i in range(6):
        shares = truth[truth[:, i]].mean(axis=0)
        assert graph[i].tolist() == [j for j in range(6) if j != i and shares[j] >= 0.3]


def test_no_edge_joins_ancestor_and_descendant():
    _, truth = scenes()
    labels = Labels.from_matrix(truth, np.ones(160, bool))
    assert 1 in neighbourhoods(cooccurrence(labels), 0.3)[0]
    labels = replace(labels, relatives={0: frozenset({1}), 1: frozenset({0})})
    assert 1 not in neighbourhoods(cooccurrence(labels), 0.3)[0]


def test_contextual_kernel_and_energies_match_plain_references():
    vectors, truth = scenes(70)
    y = np.where(truth, 1, -1)
    evidence = labelled(vectors, truth, 60, blocks=BLOCKS)
    sites = trained(evidence)
    examples = sites.examples(evidence, 0)
    rows, neighbours = examples.rows, examples.neighbours
    assert {1, 2} <= set(neighbours)

    kernel = [[plain_contextual(vectors, y, 0, neighbours, s, t) for t in rows] for s in rows]
    problem = SiteProblem(evidence.space, 0, examples, KERNELS, COST, LAMBDA)
    np.testing.assert_allclose(problem.kernel, kernel, atol=3e-3)

    svm = SVC(kernel="precomputed", C=COST, tol=1e-6).fit(kernel, y[rows, 0])
    fresh = np.arange(60, 70)
    across = [[plain_contextual(vectors, y, 0, neighbours, s, t) for t in rows] for s in fresh]
    alone = [[plain_kernel(vectors, 0, s, t) for t in rows] for s in fresh]
    scores, edges = sites.evaluate(evidence, fresh, np.array([0]))
    on_edges = np.where(truth[fresh][:, edges.neighbour], edges.on, edges.off).sum(axis=1)
    np.testing.assert_allclose(scores[:, 0], svm.decision_function(alone), atol=1e-2)
    np.testing.assert_allclose(scores[:, 0] + on_edges, svm.decision_function(across), atol=1e-2)


def test_an_unknown_neighbour_keeps_the_kernel_valid():
    vectors, truth = scenes(60)
    seen = truth & (np.random.default_rng(1).random(truth.shape) < 0.7)
    evidence = evidence_of(vectors, Labels.from_matrix(seen, np.arange(60) < 20), BLOCKS)
    examples = trained(evidence).examples(evidence, 0)
    assert set(examples.neighbour_labels.ravel()) == {-1, 0, 1}
    kernel = SiteProblem(evidence.space, 0, examples, KERNELS, COST, 0.5).kernel
    assert np.linalg.eigvalsh(kernel).min() > -1e-4


def test_a_retrained_site_matches_a_fresh_solve():
    vectors, truth = scenes()
    sampling = Sampling(negatives=30, nearest=10)
    sites = trained(labelled(vectors, truth, 120, blocks=BLOCKS), sampling)
    truth[3, 4] = not truth[3, 4]
    corrected = labelled(vectors, truth, 120, blocks=BLOCKS)
    stale = sites.stale(corrected, list(range(6)))
    assert 4 in stale
    assert len(stale) < 6
    sites = sites.retrained(corrected, stale, silent)
    assert sites.stale(corrected, list(range(6))) == []
    for keyword in stale:
        examples = sites.examples(corrected, keyword)
        kernel = SiteProblem(corrected.space, keyword, examples, KERNELS, COST, LAMBDA).kernel
        svm = SVC(kernel="precomputed", C=COST, tol=1e-6).fit(kernel, examples.labels)
        scores, edges = sites.evaluate(corrected, examples.rows, np.array([keyword]))
        total = scores[:, 0] + (edges.on * examples.neighbour_labels).sum(axis=1)
        np.testing.assert_allclose(total, svm.decision_function(kernel), atol=1e-2)


def test_out_of_fold_scores_do_not_know_their_own_label():
    vectors, _ = scenes()
    noise = np.random.default_rng(5).random((160, 1)) < 0.3
    evidence = labelled(vectors, noise, 160, blocks=BLOCKS)
    sites = trained(evidence, Sampling(), folds=True)

    def gap(model):
        scores = model.evaluate(evidence, evidence.rows, np.array([0]))[0]
        return scores[noise].mean() - scores[~noise].mean()

    assert gap(sites.without_folds()) > 1.5
    assert abs(gap(sites)) < 0.3


def test_bulk_acceptances_are_no_examples():
    vectors, _ = scenes(30)
    evidence = evidence_of(vectors, few_decisions(30, [1, 2], [3], accepted=[4, 5]), BLOCKS)
    examples = trained(evidence).examples(evidence, 0)
    assert set(examples.rows) == set(range(30)) - {4, 5}
    assert sorted(examples.rows[examples.labels != 0]) == [1, 2, 3]


@pytest.mark.parametrize("square_first", [True, False])
def test_remembered_distances_equal_fresh_ones(square_first):
    vectors, truth = scenes(50)
    space = labelled(vectors, truth, 50, blocks=BLOCKS).space
    kept, rows, columns = with_distance_table(space, 50), np.arange(5, 40), np.array([49, 0, 7])
    if square_first:
        kept.distances_among(rows[:30])
    for pair in ((rows, columns), (rows, rows)):
        np.testing.assert_allclose(kept.distances(*pair), space.distances(*pair), atol=1e-3)


def test_a_site_is_stale_when_an_examples_pixels_change():
    evidence = labelled(*scenes(40), 40, blocks=BLOCKS)
    edited = replace(evidence, contents=evidence.contents + np.uint64(100))
    assert trained(evidence).stale(edited, [0]) == [0]


def test_unknown_pictures_cost_little_and_those_like_the_positives_least():
    vectors, truth = scenes(120, keywords=2, noise=0.2)
    tigers, others = np.flatnonzero(truth.all(axis=1)), np.flatnonzero(~truth.any(axis=1))
    evidence = evidence_of(vectors, few_decisions(120, tigers[:5], others[:1]), BLOCKS)
    examples = trained(evidence, Sampling()).examples(evidence, 0)
    costs = np.zeros(120)
    costs[examples.rows] = SiteProblem(evidence.space, 0, examples, KERNELS, COST, 1).costs
    assert (costs[[*tigers[:5], others[0]]] == COST).all()
    assert costs[tigers[5:]].max() < costs[others[1:]].min() <= costs[others[1:]].max() < COST / 10


def test_rejections_alone_push_their_lookalikes_down():
    vectors, truth = scenes(60, keywords=2, noise=0.2)
    tigers, others = np.flatnonzero(truth.all(axis=1)), np.flatnonzero(~truth.any(axis=1))
    evidence = evidence_of(vectors, few_decisions(60, rejected=tigers[:2]), BLOCKS)
    scores = trained(evidence).evaluate(evidence, evidence.rows, np.array([0]))[0]
    assert scores[tigers[2:]].mean() < scores[others].mean() - 0.1


def test_a_copy_does_not_vouch_for_its_original_out_of_fold():
    vectors = np.tile(scenes(61, noise=3)[0], (2, 1))
    noise = np.tile(np.random.default_rng(5).random((61, 1)) < 0.3, (2, 1))
    evidence = labelled(vectors, noise, 122, blocks=BLOCKS)
    sites = trained(evidence, Sampling(), folds=True)
    scores = sites.evaluate(evidence, evidence.rows, np.array([0]))[0]
    assert scores[noise].mean() - scores[~noise].mean() < 0.3


def test_the_nearest_negatives_are_those_most_like_the_positives():
    vectors, truth = scenes(200)
    evidence = labelled(vectors, truth, 200, blocks=BLOCKS)
    nearest = trained(evidence, Sampling(5, 0.1, nearest=10)).nearest[0]
    likeness = vectors @ vectors[truth[:, 0]].mean(axis=0)
    assert not truth[nearest, 0].any()
    assert likeness[nearest].mean() > np.quantile(likeness[~truth[:, 0]], 0.8)


@pytest.mark.parametrize("compact", [False, True])
def test_exemplars_are_as_far_from_a_picture_when_the_evidence_lacks_them(compact):
    vectors, truth = scenes(30)
    evidence, rows = labelled(vectors, truth, 30, blocks=BLOCKS), np.array([3, 29])
    if compact:
        evidence = replace(evidence, space=CompactSpace(compacted(vectors), "look"))
    exemplars, positions = Exemplars.of(evidence, np.array([7, 2])).adding(
        evidence, np.array([2, 5])
    )
    assert positions.tolist() == [1, 2]
    untrained = replace(evidence.labels, trainable=np.zeros(30, bool))
    without = replace(evidence, rows=rows, labels=untrained)
    assert exemplars.rows_in(without).tolist() == [-1, -1, -1]
    expected = evidence.space.distances(np.array([7, 2, 5]), rows)
    np.testing.assert_allclose(exemplars.distances(without, rows), expected, atol=1e-5)
