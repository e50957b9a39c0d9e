from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, log_expit, softmax

from tagfield.evaluation.metrics import mean_average_precision
from tagfield.models.labels import Labels
from tagfield.models.plsa_crf import candidates, crf, presence, words
from tagfield.models.plsa_crf.model import PlsaCrf
from tagfield.progress import silent
from tests.scenes import evidence_of, labelled, scenes


def random_field(pictures, count, seed=0):
    rng = np.random.default_rng(seed)
    edges = np.triu(rng.normal(size=(pictures, count, count)), 1)
    return rng.normal(size=(pictures, count)), edges + edges.transpose(0, 2, 1)


def enumerated(sites, edges, weights=(1, 1)):
    """One picture's states and their probabilities, by eq. 1 and 8 to 10 as they are printed."""
    states = np.array(list(product([False, True], repeat=len(sites))))
    potentials = [
        weights[0] * np.where(state, log_expit(sites), log_expit(-sites)).sum()
        + weights[1] * sum(edges[pair] for pair in combinations(np.flatnonzero(state), 2))
        for state in states
    ]
    return states, softmax(potentials)


@pytest.mark.parametrize("count", [1, 4, 10])
def test_marginals_match_enumeration(count):
    sites, edges = random_field(2, count)
    expected = [chances @ states for states, chances in map(enumerated, sites, edges)]
    np.testing.assert_allclose(crf.marginals(sites, edges), expected, atol=1e-6)


def test_the_posterior_is_equation_12_and_its_gradient_matches_finite_differences():
    sites, edges = random_field(6, 4)
    truth, weights = np.random.default_rng(1).random((6, 4)) < 0.4, np.array([0.7, -0.4])
    posterior = crf.log_posterior(crf.Validation(sites, edges, truth))
    expected = -((weights - crf.PRIOR_WEIGHTS) ** 2).sum() / (2 * crf.PRIOR_SPREAD**2)
    for picture in range(6):
        states, chances = enumerated(sites[picture], edges[picture], weights)
        expected += np.log(chances[(states == truth[picture]).all(axis=1)].item())
    value, gradient = posterior(weights)
    assert value == pytest.approx(expected)
    np.testing.assert_allclose(gradient, approx_fprime(weights, lambda w: posterior(w)[0]), 1e-4)


def test_planted_weights_come_back():
    sites, edges = random_field(5000, 3)
    rng, weights = np.random.default_rng(2), np.array([1.6, 0.8])
    fields = (enumerated(*picture, weights) for picture in zip(sites, edges, strict=True))
    truth = np.array([rng.choice(states, p=chances) for states, chances in fields])
    validation = crf.Validation(sites, edges, truth)
    learned = crf.learn_weights(validation)
    np.testing.assert_allclose(learned, weights, atol=0.12)
    np.testing.assert_allclose(crf.log_posterior(validation)(learned)[1], 0, atol=0.05)


@pytest.fixture(scope="module")
def fitted():
    vectors, truth = scenes(500, keywords=16, noise=1.5)
    evidence = labelled(vectors, truth, 400)
    return PlsaCrf.fit(evidence, {}, silent), evidence, truth


NEW = np.arange(400, 500)


def run(model, evidence, rows=NEW):
    labels = evidence.labels
    potentials = model.potentials(evidence, rows, labels.keywords)
    return potentials, model.infer(potentials, labels.known(rows))


def deciding(evidence, rows, states):
    labels = evidence.labels
    for row in rows:
        labels = labels.supposing(row, states)
    return replace(evidence, labels=labels)


def test_ten_candidates_get_marginals_and_the_rest_their_site_alone(fitted):
    model, evidence, _ = fitted
    potentials, result = run(model, evidence)
    sites, order = potentials.site_score[0], np.argsort(-potentials.site_score[0])
    ten, rest = order[:10], order[10:]
    states, chances = enumerated(
        sites[ten], model.weights[1] * model.topics.edges[np.ix_(ten, ten)]
    )
    np.testing.assert_allclose(result.probability[0, ten], chances @ states, atol=1e-5)
    np.testing.assert_allclose(result.probability[0, rest], expit(sites[rest]), atol=1e-6)
    np.testing.assert_array_equal(result.score[0, rest], sites[rest])
    fifth = np.sort(result.probability, axis=1)[:, [-5]]
    np.testing.assert_array_equal(result.on, result.probability >= fifth)


def test_some_sites_alone_score_as_they_do_among_all(fitted):
    model, evidence, _ = fitted
    _, result = run(model, evidence)
    some = model.potentials(evidence, NEW, np.array([2, 7]))
    score = some.score(result.on, evidence.labels.keywords)
    np.testing.assert_allclose(score, result.score[:, [2, 7]], atol=1e-5)


def test_decisions_are_held_fixed_and_act_through_the_edges(fitted):
    model, evidence, _ = fitted
    _, confirmed = run(model, deciding(evidence, NEW, {0: True}))
    _, rejected = run(model, deciding(evidence, NEW, {0: False}))
    assert confirmed.on[:, 0].all()
    assert not rejected.on[:, 0].any()
    assert (confirmed.on.sum(axis=1) == 6).all()
    assert confirmed.probability[:, 1].mean() > rejected.probability[:, 1].mean() + 0.05


@pytest.mark.parametrize("confirm", [True, False])
def test_a_correction_moves_its_own_site_and_is_undone_exactly(fitted, confirm):
    model, evidence, _ = fitted
    corrected = deciding(evidence, NEW[:20], {3: confirm})
    assert model.stale(corrected, range(16)) == [3]
    taught = model.retrained(corrected, [3], silent)
    assert not taught.stale(corrected, range(16))
    before = run(model, evidence, NEW[20:])[0].site_score
    change = run(taught, evidence, NEW[20:])[0].site_score - before
    assert np.flatnonzero(change.any(axis=0)).tolist() == [3]
    assert (change[:, 3] * (1 if confirm else -1) >= 0).all()
    undone = taught.retrained(evidence, [3], silent)
    np.testing.assert_array_equal(run(undone, evidence, NEW[20:])[0].site_score, before)


def test_a_keyword_added_after_fitting_is_learned_without_new_topics():
    vectors, truth = scenes(300, keywords=3)
    done = np.arange(300) < 150
    model = PlsaCrf.fit(labelled(vectors, truth[:, :2], 150), {}, silent)
    present = truth & done[:, None]
    present[np.flatnonzero(truth[:, 2])[5:], 2] = False
    evidence = evidence_of(vectors, Labels.from_matrix(present, np.zeros(300, bool)))
    _, result = run(model.retrained(evidence, [2], silent), evidence, np.flatnonzero(~done))
    assert mean_average_precision(truth[~done, 2:], result.probability[:, 2:]) > 0.85


def test_out_of_fold_scores_have_not_seen_their_labels():
    vectors, truth = scenes(300)
    noise = np.random.default_rng(5).permutation(truth)
    evidence = labelled(vectors, noise, 300)
    model, blank = (
        PlsaCrf.fit(evidence, {}, silent),
        replace(evidence, labels=evidence.labels.blank()),
    )
    _, result = run(model.out_of_fold(evidence, silent), blank, evidence.rows)
    assert mean_average_precision(noise, result.probability) < noise.mean() + 0.06


def test_a_large_collection_keeps_every_keyword_among_few_exemplars(monkeypatch):
    monkeypatch.setattr(words, "MAX_EXEMPLARS", 100)
    vectors, truth = scenes(600)
    truth[:, 5] = np.arange(600) == 321
    model = PlsaCrf.fit(labelled(vectors, truth, 600), {}, silent)
    assert len(model.words.exemplars) == 100
    assert model.topics.keywords.tolist() == list(range(6))


def test_region_words_can_replace_the_other_features():
    vectors, truth = scenes(300, noise=1000)
    regions = np.column_stack([truth, np.ones(300)])
    evidence = replace(
        labelled(vectors, truth, 200), region_words=regions / regions.sum(1)[:, None]
    )
    model = PlsaCrf.fit(evidence, {"region_words": 1}, silent)
    _, result = run(model, evidence, np.arange(200, 300))
    assert mean_average_precision(truth[200:], result.probability) > 0.85


@pytest.mark.parametrize(("pictures", "keywords"), [(1, 1), (2, 1), (3, 0), (0, 2)])
def test_the_smallest_projects(pictures, keywords):
    present = np.zeros((pictures, keywords), bool)
    present[:1] = True
    evidence = labelled(scenes(3)[0][:pictures], present, 1)
    model = PlsaCrf.fit(evidence, {}, silent)
    for each in (model, model.out_of_fold(evidence, silent)):
        probability = run(each, evidence, evidence.rows)[1].probability
        assert probability.shape == present.shape
        assert np.isfinite(probability).all()


def test_the_weights_and_the_calibration_come_from_pictures_that_the_topics_did_not_see(fitted):
    model, evidence, _ = fitted
    untuned = replace(model, calibration=presence.UNCALIBRATED, corrections={})
    validation = untuned._validation(evidence, silent)
    np.testing.assert_allclose(model.calibration, presence.fit_calibration(validation), atol=1e-4)
    honest = replace(validation, sites=presence.calibrated(validation.sites, model.calibration))
    np.testing.assert_allclose(crf.log_posterior(honest)(model.weights)[1], 0, atol=0.1)


def test_a_picture_is_not_among_its_own_visual_words(fitted):
    model, evidence, _ = fitted
    counts = model.words.of(evidence, model.words.exemplars.origins)
    assert not counts.diagonal().any()
    assert model.words.taught_by(evidence, model.words.exemplars.origins).diagonal().all()


def test_a_confirmed_keyword_helps_to_choose_the_candidates():
    sites, edges = -np.arange(14, dtype=np.float32)[None], np.zeros((14, 14), np.float32)
    edges[0, 13] = edges[13, 0] = 20
    pairs = candidates.candidate_pairs(sites, edges, np.eye(1, 14, dtype=np.int8))
    assert sorted(pairs.site.tolist()) == [0, 13]


def test_no_edge_joins_a_parent_and_its_child():
    evidence = labelled(*scenes(80), 80)
    assert PlsaCrf.fit(evidence, {}, silent).topics.edges[0, 1] > 0
    labels = replace(evidence.labels, relatives={0: frozenset({1}), 1: frozenset({0})})
    assert PlsaCrf.fit(replace(evidence, labels=labels), {}, silent).topics.edges[0, 1] == 0


def test_a_confirmation_that_is_taken_back_stops_teaching(fitted):
    model, evidence, truth = fitted
    kept = truth & (np.arange(500) < 400)[:, None]
    kept[:200, 3] = False
    fewer = replace(evidence, labels=Labels.from_matrix(kept, np.arange(500) < 400))
    before = run(model, evidence)[0].site_score
    change = run(model.retrained(fewer, [3], silent), evidence)[0].site_score - before
    assert change[truth[NEW, 3], 3].mean() < -0.2


def test_a_keyword_left_off_a_picture_that_is_not_done_is_mostly_unknown():
    vectors, truth = scenes(300)
    half = truth & (np.random.default_rng(3).random(truth.shape) < 0.5)

    def chances(done):
        evidence = evidence_of(vectors, Labels.from_matrix(half, np.full(300, done)))
        model = PlsaCrf.fit(evidence, {}, silent)
        expected, answered = model.topics.votes(
            model.mixtures(evidence, evidence.rows), np.arange(6)
        )
        return (expected / answered)[truth & ~half].mean()

    assert chances(done=False) > 1.5 * chances(done=True)
