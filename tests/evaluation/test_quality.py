from math import isnan

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_score, recall_score

from tagfield.editing.tagging import hold_out, tag
from tagfield.errors import TagfieldError
from tagfield.evaluation.advice import advise
from tagfield.evaluation.cross_validation import cross_validate, deal_folds
from tagfield.evaluation.judging import Basis, CaseKind, judge
from tagfield.evaluation.quality import QualityMeter, Stage, measure_quality, stages
from tagfield.learning import training
from tagfield.learning.out_of_fold import OutOfFoldScores
from tagfield.store.records import Source, State
from tests.zoo import DONE, PICTURES, make_zoo


def judged(*groups):
    """Each group is (pictures, labels, probabilities, done), the middle two by keyword."""
    counts, *columns = zip(*groups, strict=True)
    labels, probability, done = (np.repeat(column, counts, axis=0) for column in columns)
    done = np.broadcast_to(done[:, None], labels.shape)
    pictures, keywords = (np.arange(size) for size in labels.shape)
    return judge(OutOfFoldScores(pictures, keywords, labels, probability, probability > 0.5, done))


def test_figures_match_scikit_learn_and_name_their_pictures(zoo):
    report, tiger = measure_quality(zoo.project), zoo.keyword("tiger")
    scores, figures = report.judgement.scores, report.keywords[tiger].figures
    truth, suggested = zoo.truth[scores.pictures - 1, 0], scores.suggested[:, 0]
    assert figures.precision == pytest.approx(precision_score(truth, suggested))
    assert figures.recall == pytest.approx(recall_score(truth, suggested))
    ranking = average_precision_score(truth, scores.probability[:, 0])
    assert figures.average_precision == pytest.approx(ranking)
    for outcome, cells in (
        (CaseKind.WRONG, suggested & ~truth),
        (CaseKind.MISSED, truth & ~suggested),
        (CaseKind.FOUND, truth & suggested),
    ):
        assert set(report.judgement.cases(tiger, outcome).pictures) == set(scores.pictures[cells])
    assert report.caveats == []


def test_a_report_is_kept_until_a_decision_makes_it_stale(zoo):
    meter = QualityMeter()
    report = meter.measure(zoo.project)
    assert meter.measure(zoo.project) is report is meter.latest
    tag(zoo.project, zoo.having("jet"), confirm=["jet"])
    assert report.is_stale(zoo.project)
    caveats = " ".join(measure_quality(zoo.project).caveats)
    assert "not marked done" in caveats and "no random sample" in caveats


def test_partly_labelled_pictures_do_not_inflate_precision():
    done = (5, [1], [0.9], True), (5, [-1], [0.9], True), (20, [-1], [0.1], True)
    judgement = judged(*done, (500, [1], [0.9], False), (50, [0], [0.9], False))
    assert (judgement.basis[0], judgement.figures(0).precision) == (Basis.DONE, 0.5)


def test_confirmations_alone_give_a_recall_and_nothing_else():
    judgement = judged((30, [1], [0.9], False), (10, [1], [0.2], False), (1, [-1], [0.1], False))
    for figures in (judgement.figures(0), judgement.figures(None)):
        assert figures.recall == 0.75
        assert isnan(figures.precision) and isnan(figures.average_precision)
    assert len(judgement.calibration(0).level) == 0


@pytest.mark.parametrize(
    ("groups", "headline"),
    [
        ([(4, [1, -1], [0.9, 0], True)], "Needs about ten more examples"),
        ([(20, [1, -1], [0.9, 0], True)], "Well learned"),
        ([(20, [1, -1], [0.3, 0], True)], "Ranked well, seldom suggested"),
        ([(20, [1, -1], [0.9, 0], True), (50, [-1, -1], [0.6, 0], True)], "Suggested too freely"),
        ([(20, [1, -1], [0.05, 0], True)], "Hard to learn"),
        ([(20, [1, -1], [0.7, 0], True), (15, [-1, 1], [0.8, 1], True)], "Often confused with “1”"),
        ([(20, [1, 1], [0.7, 1], True), (15, [-1, 1], [0.8, 1], True)], "Getting there"),
    ],
)
def test_advice(groups, headline):
    assert advise(judged(*groups, (400, [-1, -1], [0.1, 0], True)), 0, str).headline == headline


def test_a_keyword_that_the_sample_hardly_holds_is_not_said_to_need_examples(zoo, monkeypatch):
    for module in ("learning.out_of_fold", "evaluation.quality"):
        monkeypatch.setattr(f"tagfield.{module}.MAX_PICTURES", 6)
    report = measure_quality(zoo.project)
    advice = report.keywords[zoo.keyword("jet")].advice
    assert advice.headline == "Too rare to measure"
    assert f"of its {len(zoo.having('jet', tagged=True))} examples" in advice.next_step
    assert any("a random 6 of" in note for note in report.caveats)


def test_the_folds_share_out_the_whole_sample(zoo, monkeypatch):
    monkeypatch.setattr("tagfield.evaluation.cross_validation.MAX_PICTURES", 41)
    assert len(cross_validate(zoo.project, folds=2).judgement.scores.pictures) == 41


def test_every_picture_is_at_one_stage(zoo):
    tag(zoo.project, [DONE + 1], confirm=["sky"])
    with zoo.project.edit("Accept") as edit:
        edit.decide(DONE + 2, zoo.keyword("sky"), State.CONFIRMED, Source.BULK)
    found = {stage: pictures.tolist() for stage, pictures in stages(zoo.project).items()}
    assert (found[Stage.PARTLY], found[Stage.BULK]) == ([DONE + 1], [DONE + 2])
    assert (len(found[Stage.DONE]), len(found[Stage.UNTAGGED])) == (DONE, PICTURES - DONE - 2)


def test_folds_are_even_and_never_part_twins():
    rows, twins = np.arange(10, 50), [[10, 11, 12, 30], [20, 49]]
    folds = deal_folds(rows, twins, 4)
    assert sorted(np.concatenate(folds)) == list(rows)
    assert {len(fold) for fold in folds} == {10}
    assert all(any(set(group) <= set(fold) for fold in folds) for group in twins)
    with pytest.raises(TagfieldError, match="Cannot make 5 folds of 2"):
        deal_folds(rows[:3], [[10, 11]], 5)


def test_cross_validation_refits_without_the_fold_and_keeps_twins_together(tmp_path, monkeypatch):
    zoo, seen, model = make_zoo(tmp_path, done=PICTURES), [], training.MODELS["fused"]
    fit = model.fit
    monkeypatch.setattr(model, "fit", lambda ev, *rest: seen.append(ev.labels) or fit(ev, *rest))
    with zoo.project as project:
        hold_out(project, [1])
        result = cross_validate(project, folds=3)
    hidden = [np.setdiff1d(zoo.ids[1:], labels.pool) for labels in seen]
    assert sorted(np.concatenate(hidden)) == sorted(result.judgement.scores.pictures)
    assert sorted(np.concatenate(hidden)) == list(zoo.ids[1:])
    assert not any(labels.known(rows).any() for labels, rows in zip(seen, hidden, strict=True))
    assert any({PICTURES - 1, PICTURES} <= set(rows) for rows in hidden)
    assert result.quality(result.taught).f1 > 0.7


def test_labels_that_the_features_do_not_show_score_at_chance(tmp_path):
    with make_zoo(tmp_path, noise=1000).project as project:
        assert cross_validate(project, folds=2).judgement.figures(None).average_precision < 0.4
        assert measure_quality(project).overall.average_precision < 0.4


def test_figures_on_one_screen_rest_on_the_same_answers():
    judgement = judged(
        (17, [1, 0], [0.9, 0], False),
        (3, [-1, 0], [0.9, 0], False),
        (200, [0, 1], [0, 0.2], False),
        (100, [0, 1], [0, 0.9], False),
        (2, [0, -1], [0, 0.9], False),
    )
    figures = judgement.figures(None)
    assert (figures.precision, figures.wrong, figures.suggestions) == (0.85, 3, 20)
    assert len(judgement.cases(None, CaseKind.WRONG).pictures) == 3
    curve = judgement.precision_recall(None)
    assert (figures.recall_on_curve, figures.precision) == (curve.recall[-1], curve.precision[-1])


def test_a_few_done_pictures_do_not_make_a_keyword_that_was_never_rejected_well_learned():
    judgement = judged((25, [1], [0.9], False), (3, [-1], [0.1], True))
    assert isnan(judgement.figures(0).precision)
    assert advise(judgement, 0, str).headline == "Needs some rejections"


def test_a_picture_with_only_a_rejection_is_begun(zoo):
    before = stages(zoo.project)
    picture = int(before[Stage.UNTAGGED][0])
    tag(zoo.project, [picture], reject=["tiger"])
    assert stages(zoo.project)[Stage.PARTLY].tolist() == [*before[Stage.PARTLY], picture]
