import pytest

from tagfield.editing.keywords import add_rule
from tagfield.editing.tagging import tag
from tagfield.learning.explaining import as_record, explain, trace
from tagfield.learning.inference import predictor
from tagfield.learning.suggesting import suggest
from tagfield.learning.training import MODELS, train
from tagfield.store.records import RuleKind


@pytest.mark.parametrize("model", MODELS)
def test_the_parts_add_up_to_the_score_that_inference_used(zoo, model):
    project = zoo.project
    train(project, model)
    picture = zoo.having("tiger")[0]
    tag(project, [picture], reject=["water"])
    result = predictor(project).infer(zoo.ids[[picture - 1]])
    for column, keyword in enumerate(project.vocabulary.ids()):
        record = as_record(project, explain(project, picture, keyword))
        site, edge = sum(record["site"].values()), sum(each["value"] for each in record["edges"])
        assert site + edge == pytest.approx(result.score[0, column], abs=1e-4)
        assert record["probability"] == pytest.approx(result.probability[0, column])
        label = record["label"]
        assert record["energy"] == pytest.approx({"site": -label * site, "edge": -label * edge})


def test_the_examples_that_push_are_of_the_right_kind(zoo):
    why = explain(zoo.project, zoo.having("tiger")[0], zoo.keyword("tiger"))
    assert why.supporting
    assert {picture for picture, _ in why.supporting} <= set(zoo.having("tiger", tagged=True))
    assert not {picture for picture, _ in why.opposing} & set(zoo.having("tiger", tagged=True))


def test_an_untagged_picture_is_not_held_against_itself(zoo):
    (keyword,) = tag(zoo.project, zoo.having("tiger")[:3], confirm=["stripes"])
    field = predictor(zoo.project).field
    site = field.parts.margins.trained[keyword].site
    stand_in = int(field.landmarks.pictures.origins[site.support[site.weights[:, 0].argmin()]])
    why = explain(zoo.project, stand_in, keyword)
    opposing = why.opposing
    assert opposing and why.stand_ins == [picture for picture, _ in opposing]
    assert stand_in not in dict(opposing)


def test_a_decision_moves_its_neighbour_before_any_training(zoo):
    project, picture, cat = zoo.project, zoo.having("tiger", False)[0], zoo.keyword("cat")
    before = explain(project, picture, cat)
    supposed = trace(project, picture, {zoo.keyword("tiger"): True})[-1]
    assert project.catalog.decisions_on(picture) == {}
    tag(project, [picture], confirm=["tiger"])
    after = explain(project, picture, cat)
    assert after.probability > before.probability
    assert after.score == pytest.approx(supposed.score[1], abs=1e-4)
    assert (after.edges[0].neighbour, after.edges[0].decided) == (zoo.keyword("tiger"), True)


@pytest.mark.parametrize("model", MODELS)
def test_rules_are_obeyed_and_named(zoo, model):
    project, picture = zoo.project, zoo.having("boat", False)[0]
    tiger, cat, boat = map(zoo.keyword, ("tiger", "cat", "boat"))
    train(project, model)
    tag(project, [picture], confirm=[tiger])
    add_rule(project, RuleKind.IMPLIES, tiger, boat)
    add_rule(project, RuleKind.EXCLUDES, cat, tiger)
    marks = {each.keyword: each.suggested for each in dict(suggest(project, [picture]))[picture]}
    assert (marks[boat], marks[cat]) == (True, False)
    assert explain(project, picture, boat).edges[0].parts["rule"] > 0

    add_rule(project, RuleKind.MUTED, tiger, cat)
    assert tiger not in {edge.neighbour for edge in explain(project, picture, cat).edges}
