"""Each part of the default model must say something true, and be heard."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from tagfield.models.fused.model import Fused
from tagfield.models.fused.weights import default_weights
from tagfield.models.labels import Labels
from tagfield.progress import silent
from tagfield.regions import PictureRegions
from tests.garden import made_up_regions
from tests.scenes import evidence_of, few_decisions, labelled, scenes

DONE, FRESH, KEYWORDS = 300, np.arange(300, 500), np.arange(6)


def texts_of(vectors, truth):
    """As faint as a text tower's."""
    towards = np.linalg.lstsq(vectors, truth - truth.mean(axis=0))[0].T
    return dict(enumerate((0.06 * towards).astype(np.float32)))


@pytest.fixture(scope="module")
def scene():
    vectors, truth = scenes(500, noise=1.6)
    evidence = labelled(vectors, truth, DONE, texts=texts_of(vectors, truth))
    return Fused.fit(evidence, {}, silent), evidence, truth


def site(model, evidence, rows=FRESH):
    return model.potentials(evidence, rows, evidence.labels.keywords).site_score


def silenced(model, signal):
    table = model.weights.table | {signal: {"always": -30}}
    return replace(model, weights=replace(model.weights, table=table))


@pytest.mark.parametrize(
    "signal",
    ["svm ridge", "svm ridge faint", "svm margin", "plsa", "text match", "text raw", "text nearby"],
)
def test_a_signal_raises_the_pictures_that_have_the_keyword(scene, signal):
    model, evidence, truth = scene
    added = site(model, evidence) - site(silenced(model, signal), evidence)
    assert roc_auc_score(truth[FRESH], added) > 0.85
    assert added[truth[FRESH]].mean() > added[~truth[FRESH]].mean() + 0.02


def test_regions_find_what_the_whole_picture_hides():
    records, has_bird, _ = made_up_regions()
    vectors, _ = scenes(len(records))
    evidence = labelled(vectors, has_bird[:, None], 60)
    seeing, fresh = replace(evidence, regions=PictureRegions.of(records)), evidence.rows[60:]
    blind, sighted = (site(Fused.fit(e, {}, silent), e, fresh) for e in (evidence, seeing))
    assert roc_auc_score(has_bird[60:], sighted) > 0.8 > 0.7 > roc_auc_score(has_bird[60:], blind)


@pytest.mark.parametrize("kind", ["svm", "ngd"])
def test_an_edge_passes_on_a_decision(scene, kind):
    model, evidence, truth = scene
    row = int(FRESH[truth[FRESH, 0] & truth[FRESH, 1]][0])

    def heard(state):
        decided = replace(evidence, labels=evidence.labels.supposing(row, {0: state}))
        edges = model.potentials(decided, np.array([row]), KEYWORDS).edges[kind]
        own = (edges.site == 1) & (edges.neighbour == 0)
        return (edges.on if state else edges.off)[0, own].item()

    assert heard(True) > heard(False) + 0.05


def test_the_shipped_weights_are_those_of_the_signals(scene):
    model, evidence, _ = scene
    wanted = model.coefficients(model.signals(evidence, FRESH, KEYWORDS)).keys()
    assert default_weights().table.keys() == wanted | {"regions site", "text regions"}


def test_how_common_it_is_means_that(scene):
    model, evidence, truth = scene
    parts = model.potentials(evidence, FRESH, KEYWORDS).sites
    np.testing.assert_allclose(parts["prior"][0], logit(truth[:DONE].mean(axis=0)), atol=0.02)
    assert parts["svm"][truth[FRESH]].mean() > 0 > parts["svm"][~truth[FRESH]].mean()


def test_the_parts_add_up_to_what_the_weights_were_fitted_on(scene):
    model, evidence, _ = scene
    signals = model.signals(evidence, FRESH, KEYWORDS)
    fitted = signals.potentials(model.coefficients(signals), np.zeros((len(FRESH), 6), bool))
    np.testing.assert_allclose(site(model, evidence), fitted.site_score, atol=1e-4)


def test_no_part_learns_noise_by_heart():
    vectors, _ = scenes(300, noise=3)
    noise = np.random.default_rng(1).random((300, 4)) < 0.25
    evidence = labelled(vectors, noise, 300)
    model = Fused.fit(evidence, {}, silent)
    signals = model.out_of_fold(evidence, silent).signals(evidence, evidence.rows, np.arange(4))
    assert all(roc_auc_score(noise, signal) < 0.58 for signal in signals.sites.values())
    assert roc_auc_score(noise, model.unseen_scores(evidence, evidence.rows, np.arange(4))) < 0.58
    assert roc_auc_score(noise, site(model, evidence, evidence.rows)) > 0.6


def test_done_pictures_correct_the_default_weights(scene):
    model, evidence, truth = scene

    def loss(field):
        known = np.zeros((len(FRESH), 6), np.int8)
        score = field.infer(field.potentials(evidence, FRESH, KEYWORDS), known).score
        return np.logaddexp(0, np.where(truth[FRESH], -score, score)).mean()

    assert loss(model) < 0.95 * loss(replace(model, weights=default_weights()))


def test_a_word_works_with_no_example_unless_it_proves_private():
    vectors, truth = scenes(300, keywords=4)
    texts = texts_of(vectors, truth)
    evidence = evidence_of(
        vectors, Labels.from_matrix(truth & False, truth[:, 0] & False), texts=texts
    )
    assert (
        roc_auc_score(truth, site(Fused.fit(evidence, {}, silent), evidence, evidence.rows)) > 0.95
    )

    def heard(confirmed):
        evidence = evidence_of(vectors, few_decisions(300, confirmed[:6]), texts={0: texts[0]})
        model = Fused.fit(evidence, {}, silent)
        return model.potentials(evidence, evidence.rows, np.array([0])).sites["text"].std()

    assert heard(np.flatnonzero(~truth[:, 0])) < 0.05 * heard(np.flatnonzero(truth[:, 0]))


@pytest.mark.parametrize("confirmed", [0, 5])
def test_a_rejection_sinks_its_lookalikes(confirmed):
    vectors, truth = scenes(200, keywords=2)
    *examples, suggested = np.flatnonzero(truth[:, 0])[: confirmed + 1]
    vectors[-2:] = vectors[suggested]
    before, after = (evidence_of(vectors, few_decisions(200, examples, r)) for r in ([], [198]))
    model, row = Fused.fit(before, {}, silent), np.array([199])
    assert site(model.retrained(after, [0], silent), after, row) < site(model, before, row) - 0.3
