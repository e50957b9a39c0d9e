from dataclasses import replace

import numpy as np
import pytest

from tagfield.models.mmcrf.model import Mmcrf
from tagfield.models.mmcrf.tuning import (
    EDGE_PENALTIES,
    NEGATIVES,
    climb,
    out_of_fold_f1,
    sampling_with,
)
from tagfield.progress import silent
from tests.scenes import labelled, scenes


@pytest.mark.parametrize("peak", [1, 2, 4, 8, 16])
@pytest.mark.parametrize("start", [0.1, 3.5, 100])
def test_climbing_finds_a_single_peak_from_anywhere(peak, start):
    assert climb((1, 2, 4, 8, 16), start, lambda rung: -abs(rung - peak)) == peak


def test_climbing_stays_put_on_level_ground():
    assert climb((1, 2, 4), 2, lambda rung: 0.5) == 2


def test_out_of_fold_f1_does_not_reward_memorising():
    vectors, truth = scenes(300)
    shuffled = np.random.default_rng(0).permutation(truth)

    def f1(labels):
        evidence = labelled(vectors, labels, 300)
        sites = Mmcrf.untrained(evidence, {"cost": 1000, "negatives": 300}, silent).sites
        return out_of_fold_f1(sites, evidence, evidence.rows, evidence.labels.keywords, silent)

    assert f1(truth) > 0.9
    assert f1(shuffled) < 0.4


def test_tuning_beats_too_few_negatives():
    vectors, truth = scenes(900, keywords=8, noise=3)
    rare = truth & (np.random.default_rng(0).random(truth.shape) < 0.5)
    evidence = labelled(vectors, rare, 900)
    sites = Mmcrf.untrained(evidence, {}, silent).sites
    assert sites.sampling.negatives in NEGATIVES
    assert sites.edge_penalty in EDGE_PENALTIES
    scored = evidence, evidence.rows, evidence.labels.keywords, silent
    starved = replace(sites, sampling=sampling_with(20))
    assert out_of_fold_f1(sites, *scored) > out_of_fold_f1(starved, *scored)


def test_what_a_person_set_is_not_tuned():
    evidence = labelled(*scenes(300), 300)
    sites = Mmcrf.untrained(evidence, {"edge_penalty": 7, "negatives": 33}, silent).sites
    assert (sites.edge_penalty, sites.sampling.negatives) == (7, 33)


def test_few_labels_keep_the_defaults():
    sites = Mmcrf.untrained(labelled(*scenes(300), 60), {}, silent).sites
    defaults = {parameter.name: parameter.default for parameter in Mmcrf.PARAMETERS}
    assert sites.edge_penalty == defaults["edge_penalty"]
    assert sites.sampling.negatives == defaults["negatives"]


def test_done_pictures_without_any_keyword_can_be_fitted():
    vectors, truth = scenes(150)
    assert not Mmcrf.fit(labelled(vectors, truth[:, :0], 150), {}, silent).sites.trained
