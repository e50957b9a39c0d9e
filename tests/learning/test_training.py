import numpy as np
import pytest

from tagfield.editing import keywords, merging
from tagfield.editing.tagging import hold_out, tag
from tagfield.errors import TagfieldError
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.suggesting import latest_on, refresh_scores, suggest
from tagfield.learning.training import set_parameter, stale_keywords, train
from tagfield.project import Project
from tagfield.store.records import Picture, Source, State
from tests.zoo import DONE, PICTURES, make_zoo


def probabilities(project):
    return {(p, k): chance for p, ranked in suggest(project) for k, chance, _ in ranked}


def test_a_correction_retrains_only_the_sites_that_it_touches(zoo):
    project = zoo.project
    assert len(train(project).retrained) == 6
    assert train(project).retrained == []
    tag(project, zoo.having("jet")[:1], confirm=["jet"])
    assert zoo.keyword("jet") in stale_keywords(project)
    report = train(project)
    assert zoo.keyword("jet") in report.retrained
    assert len(report.retrained) < 6
    assert not report.refitted
    assert stale_keywords(project) == []
    project.journal.undo()
    assert zoo.keyword("jet") in stale_keywords(project)


def test_the_shared_parts_are_refitted_once_the_labels_have_grown(tmp_path):
    zoo = make_zoo(tmp_path, done=20)
    with zoo.project as project:
        train(project)
        tag(project, zoo.having("jet") + zoo.having("jet", tagged=True), confirm=["jet"])
        assert train(project).refitted


@pytest.mark.parametrize("model", ["fused", "mmcrf", "plsa-crf"])
def test_a_reopened_project_answers_the_same_without_training(zoo, model):
    train(zoo.project, model)
    with Project(zoo.project.folder) as again:
        assert again.settings.model == model
        assert train(again).retrained == []
        assert probabilities(again) == pytest.approx(probabilities(zoo.project), abs=1e-4)


def test_a_damaged_model_is_trained_again(zoo):
    train(zoo.project)
    path = zoo.project.cache_directory / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-64] + bytes(range(64)))
    with Project(zoo.project.folder) as again:
        assert train(again).refitted


def test_training_succeeds_with_nothing_to_learn_from(tmp_path):
    with make_zoo(tmp_path, done=0).project as project:
        assert train(project).retrained == []
        assert list(suggest(project)) == []
        keywords.add_keywords(project, ["heron"])
        assert train(project).retrained == []
        assert not any(each.suggested for _, ranked in suggest(project) for each in ranked)


def test_bulk_acceptances_and_held_out_pictures_teach_nothing(zoo):
    project, jet = zoo.project, zoo.keyword("jet")
    hold_out(project, zoo.ids[DONE:].tolist())
    train(project)
    tag(project, zoo.having("jet")[:2], confirm=[jet])
    assert stale_keywords(project) == []
    with project.edit("Accept") as edit:
        edit.decide(zoo.having("jet", False, tagged=True)[0], jet, State.CONFIRMED, Source.BULK)
    assert len(gather_evidence(project).labels.positives(jet)) == len(
        zoo.having("jet", tagged=True)
    )


def test_a_done_mark_covers_only_the_keywords_of_its_time(zoo):
    project = zoo.project
    assert {picture for picture, _ in suggest(project)} == set(zoo.ids[DONE:])
    (heron,) = keywords.add_keywords(project, ["heron"])
    listed = dict(suggest(project))
    assert len(listed) == PICTURES
    assert [each.keyword for each in listed[1]] == [heron]


def test_the_hierarchy_reaches_the_labels(zoo):
    project, (first, second) = zoo.project, zoo.ids[-2:].tolist()
    heron, *_ = tag(project, [first], confirm=["Birds|heron"])
    (birds,) = tag(project, [second], reject=["Birds"])
    labels = gather_evidence(project).labels
    known = labels.known(np.array([first, second]), np.array([birds, heron]))
    assert known.tolist() == [[1, 1], [-1, -1]]


def test_the_model_outlives_changes_to_the_vocabulary_and_the_pictures(zoo):
    project = zoo.project
    project.configure(context=False)  # A copy under another name has other neighbours.
    refresh_scores(project)
    merging.remove(project, [zoo.keyword("cat")])
    merging.merge(project, [zoo.keyword("sky")], zoo.keyword("jet"))
    original = zoo.having("tiger")[0]
    (copy,) = project.pictures.save([Picture(0, "copy.jpg", content=f"c{original}")])
    refresh_scores(project)
    assert latest_on(project, copy.id) == latest_on(project, original)
    assert len(latest_on(project, copy.id)) == 4


def test_the_latest_scores_follow_corrections_to_the_exact_ones(zoo):
    project = zoo.project
    refresh_scores(project)
    for picture in zoo.having("boat", False)[:3]:
        tag(project, [picture], confirm=["boat"])
        train(project)
        refresh_scores(project)
    exact = probabilities(project)
    latest = {(p, k): c for p in zoo.ids.tolist() for k, c, _ in latest_on(project, p)}
    assert latest.keys() == exact.keys()
    assert np.mean([abs(latest[pair] - exact[pair]) < 1e-3 for pair in exact]) > 0.99


def test_eagerness_moves_between_fewer_and_more(zoo):
    counts = []
    for eagerness in (0, 0.5, 1):
        zoo.project.configure(eagerness=eagerness)
        counts.append(sum(each.suggested for _, ranked in suggest(zoo.project) for each in ranked))
    assert counts[0] < counts[1] < counts[2]


def test_a_keyword_can_be_kept_from_being_suggested(zoo):
    keywords.update(zoo.project, zoo.keyword("sky"), suggestible=False)
    assert zoo.keyword("sky") not in {keyword for _, keyword in probabilities(zoo.project)}


def test_a_changed_parameter_refits_and_a_bad_one_is_refused(zoo):
    train(zoo.project)
    set_parameter(zoo.project, "cost", 0.5)
    assert train(zoo.project).refitted
    for name, value in (("cost", -1), ("cost", float("nan")), ("costs", 1)):
        with pytest.raises(TagfieldError, match="cost"):
            set_parameter(zoo.project, name, value)
