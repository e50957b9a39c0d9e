import pytest

from tagfield.editing.keywords import move
from tagfield.editing.tagging import tag
from tagfield_gui.review.draft import Draft


@pytest.fixture
def nested(person):
    """Sand is under Ground, and an untagged beach is selected."""

    def nest(project):
        with project.edit("Add") as edit:
            ground = edit.keyword("Ground")
        move(project, [project.vocabulary.require("sand")], ground)

    person.bench.opened.edit(nest)
    person.wait()
    person.search("folder:beach is:untagged")
    person.click_picture("beach-7")
    return person


def names(person, keywords):
    return {person.project.vocabulary[keyword].name for keyword in keywords}


def test_the_inspector_lists_the_parent_only_once_the_child_is_rejected(nested):
    def listed():
        return names(nested, (row.tally.keyword for row in nested.bench.inspector.keywords.rows))

    assert listed() & {"sand", "Ground"} == {"sand"}
    nested.bench.opened.edit(lambda p: tag(p, [nested.id("beach-7")], reject=["sand"]))
    nested.wait()
    nested.click_picture("beach-8")
    nested.click_picture("beach-7")
    assert "Ground" in listed()


def test_accepting_a_picture_stores_the_child_alone(nested):
    nested.press("Shift+Return")
    assert nested.stored("beach-7") == {"sky": 1, "Ground|sand": 1, "sun": 1}


def test_in_review_a_parent_gets_its_line_when_the_child_is_turned_off(nested):
    draft = Draft(nested.project, nested.id("beach-7"))
    draft.refresh()
    assert "Ground" not in names(nested, (line.keyword for line in draft.lines))
    sand = nested.project.vocabulary.require("sand")
    next(line for line in draft.lines if line.keyword == sand).choice = False
    draft.refresh()
    assert not draft.lines[-1].is_on
    draft.lines[-1].choice = True
    draft.refresh()
    confirm, reject = draft.verdict()
    assert (names(nested, confirm), reject) == ({"sky", "sun", "Ground"}, [sand])
