from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from tagfield.models.mmcrf.model import Mmcrf
from tagfield.models.mmcrf.tuning import NEGATIVES
from tagfield.progress import silent
from tests.scenes import labelled, scenes

KEYWORDS = np.arange(4)


@pytest.fixture(scope="module")
def on_noise():
    """Fitted on labels that have nothing to do with the pictures, the last 200 being new."""
    vectors, _ = scenes(500)
    noise = np.random.default_rng(1).random((500, 4)) < 0.2
    evidence = labelled(vectors, noise, 300)
    return Mmcrf.fit(evidence, {"width": 8}, silent), evidence, noise


def test_calibration_sees_through_scores_that_only_memorised(on_noise):
    field, evidence, noise = on_noise
    potentials = field.potentials(evidence, np.arange(300, 500), KEYWORDS)
    probability = field.infer(potentials, np.zeros((200, 4), np.int8)).probability
    assert probability.mean() == pytest.approx(noise.mean(), abs=0.03)
    assert probability.max() < 0.5


def test_log_odds_follow_the_score_and_the_examples_and_never_fall_with_the_score(on_noise):
    field, _, noise = on_noise
    score, size = np.array([[-1.0], [0.5]]), np.log1p(noise[:300].sum(axis=0))
    given = replace(field, calibration=np.array([1, 0.2, -0.3, 0.4])).probability(score, KEYWORDS)
    np.testing.assert_allclose(given, expit((1 + 0.2 * size) * score - 0.3 * size + 0.4))
    low, high = replace(field, calibration=np.array([-1.0, 0, 0, 0])).probability(score, KEYWORDS)
    assert (high > low).all()


def test_a_setting_is_tuned_unless_a_person_has_set_it(on_noise):
    field, evidence, _ = on_noise
    assert field.sites.sampling.negatives in NEGATIVES
    chosen = Mmcrf.untrained(evidence, {"negatives": 33, "edge_penalty": 7}, silent).sites
    assert (chosen.sampling.negatives, chosen.edge_penalty) == (33, 7)
