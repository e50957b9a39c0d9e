"""What every model must do, however little it has to learn from."""

import pkgutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from tagfield import models
from tagfield.evaluation.metrics import mean_average_precision
from tagfield.features.distances import Block, FeatureSpace
from tagfield.memory.trainer import MODELS
from tagfield.models.field import Evidence, Need
from tagfield.models.labels import Labels
from tagfield.models.plsa_crf.model import PlsaCrf
from tagfield.models.predictor import Predictor
from tagfield.models.rules import Rules
from tagfield.progress import silent
from tagfield.store.snapshots import load_snapshot, save_snapshot
from tests.scenes import evidence_of, few_decisions, labelled, scenes


def every_model():
    """Whatever can be fitted in the `model` module of a folder of `models`."""
    for folder in pkgutil.iter_modules(models.__path__):
        if Path(models.__path__[0], folder.name, "model.py").exists():
            module = import_module(f"tagfield.models.{folder.name}.model")
            for each in vars(module).values():
                if hasattr(each, "fit") and each.__module__ == module.__name__:
                    yield each


@pytest.fixture(scope="module", params=list(every_model()), ids=lambda model: model.__name__)
def model(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(model):
    """A field, its evidence with 90 of 150 pictures done, and the vectors and truth behind it."""
    vectors, truth = scenes(150, noise=1.0)
    evidence = labelled(vectors, truth, 90)
    return model.fit(evidence, {}, silent), evidence, vectors, truth


def run(field, evidence):
    predictor = Predictor(field, evidence, Rules())
    result, potentials = predictor.infer(evidence.rows), predictor.potentials(evidence.rows)
    score = potentials.score(result.on, predictor.keywords)
    np.testing.assert_allclose(result.score, score, atol=1e-4)
    assert ((result.probability >= 0) & (result.probability <= 1)).all()
    return predictor.predict(evidence.rows)[:2]


def test_every_model_that_can_be_chosen_is_tested_here():
    assert set(MODELS.values()) <= set(every_model())


def test_it_declares_its_needs_and_ranges_that_hold_its_defaults(model):
    assert model.needs({}) <= set(Need)
    assert all(each.low <= each.default <= each.high for each in model.PARAMETERS)


def test_from_a_file_it_scores_plain_arrays_as_it_did_its_own_pictures(fitted, tmp_path):
    field, evidence, vectors, truth = fitted
    save_snapshot(tmp_path / "model", field)
    rows = np.arange(149, 89, -1)
    space = FeatureSpace(vectors[rows], [Block("look", 32, "cosine")])
    nothing = Labels.from_matrix(np.zeros_like(truth[rows]), np.zeros(len(rows), bool))
    alone = run(load_snapshot(tmp_path / "model", type(field)), Evidence.from_space(space, nothing))
    np.testing.assert_allclose(alone[0], run(field, evidence)[0][rows], atol=1e-3)


def test_its_examples_go_on_teaching_when_other_pictures_take_their_rows(fitted):
    field, evidence, vectors, truth = fitted
    gone = np.arange(150) < 45
    changed = labelled(np.where(gone[:, None], vectors[::-1], vectors), truth, 90)
    changed = replace(changed, contents=evidence.contents + np.uint64(1000) * gone)
    np.testing.assert_allclose(run(field, changed)[0][90:], run(field, evidence)[0][90:], atol=1e-3)


@pytest.mark.parametrize("confirm", [True, False])
def test_a_correction_is_stale_until_learned_and_then_moves_its_twin(fitted, confirm):
    field, _, vectors, truth = fitted
    row = 90 + int(np.flatnonzero(truth[90:, 2] != confirm)[0])
    evidence = labelled(np.vstack([vectors, vectors[row]]), np.vstack([truth, truth[row]]), 90)
    field = field.retrained(evidence, field.stale(evidence, range(6)), silent)
    corrected = replace(evidence, labels=evidence.labels.supposing(row, {2: confirm}))
    assert 2 in field.stale(corrected, range(6))
    learned = field.retrained(corrected, [2], silent)
    assert learned.stale(corrected, [2]) == []
    assert learned.stamp(2) != field.stamp(2)
    moved = run(learned, corrected)[0][-1, 2] - run(field, corrected)[0][-1, 2]
    assert moved > 0 if confirm else moved < 0


def test_a_decision_moves_its_companion_through_the_edges(fitted):
    field, evidence, *_ = fitted

    def companion(state):
        labels = evidence.labels
        for row in range(90, 150):
            labels = labels.supposing(row, {0: state})
        return run(field, replace(evidence, labels=labels))[0][90:, 1].mean()

    assert companion(True) > companion(False) + 0.001


def test_out_of_fold_it_cannot_tell_labels_that_are_noise(model):
    vectors, truth = scenes(200, keywords=4)
    noise = np.random.default_rng(5).permutation(truth)
    evidence = labelled(vectors, noise, 200)
    unseen = model.fit(evidence, {}, silent).out_of_fold(evidence, silent)
    probability, _ = run(unseen, replace(evidence, labels=evidence.labels.blank()))
    assert mean_average_precision(noise, probability) < noise.mean() + 0.1


def test_the_examples_behind_a_score_push_the_way_of_their_labels(fitted):
    field, evidence, _, truth = fitted
    rows, pushes = field.influences(evidence, 90 + int(truth[90:, 0].argmax()), 0)
    assert truth[rows[pushes.argmax()], 0]
    assert not truth[rows[(pushes < 0) & (rows < 90)], 0].any()


def test_learns_planted_keywords_with_honest_probabilities(model):
    vectors, truth = scenes(900, noise=1.6)
    evidence = labelled(vectors, truth, 400)
    probability = run(model.fit(evidence, {}, silent), evidence)[0][400:]
    # These keywords are linear in the features, which suits an SVM better than nearest exemplars.
    assert mean_average_precision(truth[400:], probability) > (0.78 if model is PlsaCrf else 0.85)
    middling = (probability > 0.3) & (probability < 0.9)
    assert abs(truth[400:][middling].mean() - probability[middling].mean()) < 0.1


@pytest.mark.parametrize("rejections", [0, 1])
def test_five_examples_find_the_rest(model, rejections):
    vectors, truth = scenes(300, keywords=2)
    tigers, others = np.flatnonzero(truth[:, 0]), np.flatnonzero(~truth[:, 0])
    evidence = evidence_of(vectors, few_decisions(300, tigers[:5], others[:rejections]))
    _, suggested = run(model.fit(evidence, {}, silent), evidence)
    assert suggested[tigers[5:], 0].mean() > 0.7
    assert suggested[others, 0].mean() < 0.1


def test_one_example_ranks_its_like_first(model):
    vectors, truth = scenes(100, keywords=2)
    first = np.flatnonzero(truth.all(axis=1))[:1]
    evidence = evidence_of(vectors, few_decisions(100, first))
    probability, _ = run(model.fit(evidence, {}, silent), evidence)
    assert mean_average_precision(truth[:, :1], probability) > 0.8


@pytest.mark.parametrize("rejected", [[], [0]])
def test_without_a_positive_nothing_is_suggested(model, rejected):
    evidence = evidence_of(scenes(20)[0], few_decisions(20, rejected=rejected))
    assert not run(model.fit(evidence, {}, silent), evidence)[1].any()
