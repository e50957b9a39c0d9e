"""What every model must do, however little it has to learn from."""

import numpy as np
import pytest

from tagfield.evaluation.metrics import mean_average_precision
from tagfield.models.fused.model import Fused
from tagfield.models.mmcrf.model import Mmcrf
from tagfield.models.plsa_crf.model import PlsaCrf
from tagfield.progress import silent
from tests.scenes import evidence_of, few_decisions, labelled, scenes

pytestmark = pytest.mark.parametrize("model", [Fused, Mmcrf, PlsaCrf])


def run(field, evidence):
    keywords = evidence.labels.keywords
    potentials = field.potentials(evidence, evidence.rows, keywords)
    result = field.infer(potentials, evidence.labels.known(evidence.rows))
    np.testing.assert_allclose(result.score, potentials.score(result.on, keywords), atol=1e-4)
    assert ((result.probability >= 0) & (result.probability <= 1)).all()
    cutoffs = field.cutoffs(keywords, 0.5)
    return result.probability, result.on if cutoffs is None else result.probability >= cutoffs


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
