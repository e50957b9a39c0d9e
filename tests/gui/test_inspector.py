import pytest
from PySide6.QtCore import Qt

from tagfield.browsing.overview import Tally
from tagfield.learning.explaining import EdgeTerm, Explanation
from tagfield.learning.neighbours import neighbours_in_words
from tagfield.learning.suggesting import latest_on, refresh_scores
from tagfield.models.context.context import PictureEdge
from tagfield.project import Project
from tagfield.review.accepting import accept, plan_acceptance
from tagfield.store.records import Source, State
from tagfield_gui.inspector.answer import answer_why
from tagfield_gui.inspector.rows import arrange, revise
from tagfield_gui.inspector.terms import waterfall_lines


def row_of(person, name):
    keywords = [row.tally.keyword for row in person.bench.inspector.keywords.rows]
    return keywords.index(person.project.vocabulary.require(name))


def click_button(person, name, state):
    listed = person.bench.inspector.keywords
    person.click(
        listed.viewport(), listed.button_box(row_of(person, name), state).center().toPoint()
    )


def test_the_buttons_decide_and_take_back(person):
    person.click_picture("sea-8")
    click_button(person, "water", State.CONFIRMED)
    click_button(person, "sky", State.REJECTED)
    assert person.stored("sea-8") == {"water": 1, "sky": -1}
    click_button(person, "sky", State.REJECTED)
    assert person.stored("sea-8") == {"water": 1}


def test_the_keyboard_alone_is_enough(person):
    person.press("Right", "F6", "Down", "Del", "Ctrl+K")
    person.type("sa")
    person.press("Return")
    person.type("gra")
    person.press("Tab")
    person.type("wat")
    person.press("Shift+Return", "Esc")
    assert person.stored("beach-0") == {"sky": 1, "sand": 1, "sun": 1, "grass": 1, "wat": 1}
    assert person.grid.hasFocus()
    person.press("F6", "Home", "Del")
    assert person.stored("beach-0")["sky"] == -1


def test_a_keyword_on_part_of_the_selection_is_counted_and_can_be_spread(person):
    person.click_picture("beach-6")
    person.click_picture("beach-8", Qt.KeyboardModifier.ShiftModifier)
    assert person.bench.inspector.keywords.item(row_of(person, "sun")).text() == "sun, 1 of 3"
    click_button(person, "sun", State.CONFIRMED)
    assert person.stored("beach-7") == person.stored("beach-8") == {"sun": 1}


def test_confirming_a_bulk_acceptance_makes_it_the_persons_own(person):
    person.bench.opened.edit(lambda project: accept(project, plan_acceptance(project, 0.5)))
    person.wait()
    person.click_picture("sea-8")
    click_button(person, "water", State.CONFIRMED)
    water = person.project.vocabulary.require("water")
    assert person.project.catalog.decision(person.id("sea-8"), water).source == Source.HAND


def test_why_answers_for_a_keyword_that_is_not_suggested(person):
    person.click_picture("sea-8")
    person.press("Ctrl+Y")
    person.type("moo")
    person.press("Return")
    why = person.bench.inspector.why
    assert why.title.text() == "Why not “moon”?"
    assert "texture (SIFT)" in why.reliance.text()
    strip = why.opposing.strip
    against = strip.pictures[0]
    assert "moon" not in person.stored(person.project.pictures[against].path.split("/")[1][:-4])
    person.click(strip, strip.box(0).center().toPoint())
    assert person.bench.views.picture.canvas.picture == against


def test_why_says_when_the_slider_and_the_total_disagree(opened):
    project, leads = opened.project, set()
    pictures = [picture.id for picture in project.pictures]
    for eagerness in (0, 1):
        project.configure(eagerness=eagerness)
        refresh_scores(project)
        for picture in pictures:
            for keyword, _, suggested in latest_on(project, picture):
                answer = answer_why(project, picture, keyword)
                assert answer.holds == suggested
                leads.add((suggested, answer.explanation.score >= 0, answer.threshold[:8]))
    assert (True, False, "Unlikely") in leads
    assert leads <= {
        (True, False, "Unlikely"),
        (False, True, "Likely, "),
        (True, True, ""),
        (False, False, ""),
    }


def test_numbers_stay_with_their_keywords_once_the_person_has_begun():
    rows = arrange([Tally(7, probability=0.9, suggested=True), Tally(8, probability=0.2)], 1)
    later = [Tally(7, confirmed=1), Tally(9, probability=0.8, suggested=True), Tally(8)]
    assert [(r.tally.keyword, r.number) for r in revise(rows, later)] == [(7, 1), (8, 2), (9, 3)]


def test_small_edges_are_folded_and_every_bar_begins_where_the_last_ended(folder):
    values = [1.3, -0.9, 0.4, 0.2, -0.1, 0.05]
    edges = [EdgeTerm(8, k, v > 0, k == 3, {"svm": v}) for k, v in enumerate(values, 1)]
    site = {"svm": 2.0, "prior": -1.5}
    others = [
        PictureEdge(2, True, {"time": 0.5, "folder": 0.2}),
        PictureEdge(3, False, {"time": -0.3}),
    ]
    explanation = Explanation(
        1, 8, 1, False, 0.9, True, 0.3, site, edges, others, [], [], {}, False
    )
    with Project(folder) as project:
        lines = waterfall_lines(project, explanation, neighbours_in_words(project, 1, others))
    *bars, total = (line for line in lines if line.start is not None)
    assert [bar.words for bar in bars[2:]] == [
        "sky is likely",
        "sand is unlikely",
        "sun is confirmed",
        "grass is likely",
        "2 smaller",
        "confirmed on 1",
        "ruled out on 1",
    ]
    ends = [bar.start + bar.value for bar in bars]
    assert [bar.start for bar in bars] == pytest.approx([0, *ends[:-1]])
    assert ends[-1] == pytest.approx(total.value) == 1.85
