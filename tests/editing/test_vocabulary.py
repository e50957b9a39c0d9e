import pytest

from tagfield.editing import keywords, merging
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store.records import RuleKind, State
from tests.folders import everything

NEW = 200


def test_names_match_whatever_their_case_spaces_and_normal_form(zoo):
    found = keywords.add_keywords(zoo.project, ["Café", " CAFE\u0301 ", "café: a place"])
    assert len(set(found)) == 1
    assert zoo.project.vocabulary[found[0]][1:4] == ("Café", None, "")


def test_a_bare_name_finds_its_keyword_unless_two_have_it(zoo):
    (crane,) = keywords.add_keywords(zoo.project, ["Birds|crane"])
    assert zoo.keyword("crane") == crane
    keywords.add_keywords(zoo.project, ["Machines|crane"])
    with pytest.raises(TagfieldError, match=r"Birds\|crane.*Machines\|crane"):
        zoo.keyword("crane")


def test_the_newer_decision_wins_across_the_hierarchy(zoo):
    project = zoo.project
    (heron,) = tag(project, [NEW], confirm=["Birds|heron"])
    (birds,) = tag(project, [NEW], reject=["Birds"])
    assert project.catalog.states(NEW) == {birds: State.REJECTED, heron: State.REJECTED}
    tag(project, [NEW], confirm=[heron])
    assert project.catalog.states(NEW) == {birds: State.CONFIRMED, heron: State.CONFIRMED}
    assert list(project.catalog.decisions_on(NEW)) == [heron]


def test_merging_hands_everything_over_and_undoes_whole(zoo):
    project = zoo.project
    tiger, cat, jet = map(zoo.keyword, ("tiger", "cat", "jet"))
    tag(project, [NEW], confirm=[tiger], reject=[cat])
    keywords.add_keywords(project, ["tiger|cub"])
    keywords.add_rule(project, RuleKind.EXCLUDES, tiger, jet)
    before = everything(project)

    merging.merge(project, [tiger], cat)
    assert zoo.keyword("tiger") == cat
    assert project.vocabulary.path(zoo.keyword("cub")) == "cat|cub"
    assert project.catalog.states(NEW) == {cat: State.CONFIRMED}
    assert project.catalog.rules() == [(RuleKind.EXCLUDES, cat, jet)]
    project.journal.undo()
    assert everything(project) == before


def test_a_merge_leaves_no_contradictory_rules(zoo):
    project = zoo.project
    tiger, cat, jet, sky = map(zoo.keyword, ("tiger", "cat", "jet", "sky"))
    keywords.add_rule(project, RuleKind.IMPLIES, tiger, jet)
    keywords.add_rule(project, RuleKind.EXCLUDES, jet, cat)
    for ends in ((tiger, sky), (sky, tiger)):
        keywords.add_rule(project, RuleKind.IMPLIES, *ends)
    merging.merge(project, [tiger], cat)
    assert set(project.catalog.rules()) == {
        (RuleKind.EXCLUDES, jet, cat),
        (RuleKind.IMPLIES, cat, sky),
        (RuleKind.IMPLIES, sky, cat),
    }


@pytest.mark.parametrize(
    "mistake",
    [
        lambda project: keywords.add_keywords(project, ["fine", " | "]),
        lambda project: keywords.add_keywords(project, ["fine", "x" * 2000]),
        lambda project: keywords.add_keywords(project, ["fine", "caf\udce9"]),
        lambda project: keywords.rename(project, 1, "CAT"),
        lambda project: keywords.rename(project, 1, "tiger|cub|tiger"),
        lambda project: keywords.update(project, 1, aliases=["stripes", "cat"]),
        lambda project: merging.merge(project, [1], 1),
        lambda project: tag(project, [NEW], confirm=["new"], reject=["NEW"]),
    ],
)
def test_a_refused_gesture_changes_nothing(zoo, mistake):
    before = everything(zoo.project)
    with pytest.raises(TagfieldError):
        mistake(zoo.project)
    assert everything(zoo.project) == before
    assert len(zoo.project.journal.steps()) == 1


def test_two_programs_on_one_project_keep_each_other_s_work(zoo):
    with Project(zoo.project.folder) as other:
        (first,) = tag(zoo.project, [NEW], confirm=["heron"])
        assert tag(other, [NEW + 1], confirm=["Heron"]) == [first]
    assert zoo.project.sync()
    assert set(zoo.project.catalog.decisions_about(first)) == {NEW, NEW + 1}
