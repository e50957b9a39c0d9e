"""Working by occasion in the window: each scene is one day's outing."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tagfield.editing.dating import set_date
from tagfield.editing.keywords import add_keywords
from tagfield.learning.suggesting import latest_for
from tagfield.project import Project
from tagfield.review.occasions import OccasionSheet, Proposal
from tagfield_gui.review.actions import MODES
from tagfield_gui.review.tiles import chip_boxes
from tests.gui.conftest import EACH

DAYS = {"sea": "2024-05-01", "beach": "2024-06-01", "night": "2024-07-01", "meadow": "2024-08-01"}


def names(scene):
    return [f"{scene}-{number}" for number in range(EACH)]


@pytest.fixture
def person(visitor, folder):
    with Project(folder) as project:
        for scene, day in DAYS.items():
            for minute, name in enumerate(names(scene)):
                set_date(
                    project, [project.picture(f"{scene}/{name}.png").id], f"{day} 10:0{minute}"
                )
    return visitor.start(folder)


def test_headings_select_their_occasion_and_the_timeline_jumps_and_narrows(person):
    person.press("Ctrl+G")
    grid, focus = person.grid, person.bench.opened.focus
    assert person.listed() == [name for scene in DAYS for name in names(scene)]
    assert grid.headings.description(3).startswith("Wed 1 May 2024\n10:00–10:09  ·  10 pictures")
    person.click(grid.viewport(), QPoint(40, 8))
    assert focus.selection == list(map(person.id, names("sea")))
    person.press("Ctrl+Down")
    assert focus.selection == list(map(person.id, names("beach")))

    chronology = person.bench.views.gallery.chronology
    timeline, left = chronology.timeline.viewport(), Qt.MouseButton.LeftButton
    person.click(timeline, QPoint(2 * timeline.width() // 3, 20))
    assert person.id("night-0") in grid.visible()[:4]
    person.search("is:untagged")
    QTest.mousePress(timeline, left, pos=QPoint(timeline.width() // 4, 20))
    QTest.mouseRelease(timeline, left, pos=QPoint(3 * timeline.width() // 4, 20))
    person.wait()
    assert person.listed() == names("beach")[7:] + names("night")[7:]
    assert "3 of 10 pictures" in grid.headings.description(0)
    person.click(chronology.widen)
    assert (focus.query, len(focus.pictures)) == ("is:untagged", 12)
    person.press("Ctrl+G")
    assert (grid.tiles.band, chronology.isVisible()) == (0, False)


def test_one_key_confirms_an_occasion_but_for_the_exception_and_undo_brings_it_back(person):
    person.press("Ctrl+Shift+O")
    page = person.bench.views.view("review").page("occasion")
    sheet, steps = page.board.sheet, len(person.project.journal.steps())
    assert page.title.text() == "Wed 1 May 2024"
    first = person.project.vocabulary[page.board.proposal.keyword].name
    person.click(
        sheet.viewport(), sheet.visualRect(sheet.model().index(8, 0)).topLeft() + QPoint(30, 30)
    )
    assert page.primary.text() == "Confirm 5, reject 1"
    person.press("Return")
    assert person.stored("sea-9") == {"sky": 1, "water": 1}
    assert person.stored("sea-8") == {"sky": 1, "water": 1, first: -1}
    assert (page.title.text(), len(person.project.journal.steps())) == ("Sat 1 Jun 2024", steps + 1)
    person.press("Ctrl+Z")
    assert (person.stored("sea-9"), page.primary.text()) == ({}, "Confirm 5, reject 1")


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_a_word_under_a_picture_is_flipped_with_one_click(person):
    person.press("Ctrl+Shift+O")
    board = person.bench.views.view("review").page("occasion").board
    sun, sea = add_keywords(person.project, ["sun", "sea"])
    unknown = np.zeros(2, int)
    chances = {sea: [0.999, 0.999], sun: [0.8, 0.3]}
    proposals = [Proposal(k, np.array(p), unknown, unknown > 0) for k, p in chances.items()]
    board.lay(shown := OccasionSheet([1, 2], proposals))
    person.wait()
    assert [tile.chips for tile in board.sheet.tiles] == [[("sun", True)], [("sun", False)]]
    for row in (0, 1):
        box = chip_boxes(board.sheet.visualRect(board.sheet.model().index(row, 0)).toRectF())[0]
        person.click(board.sheet.viewport(), box.center().toPoint())
    assert shown.verdict(person.project) == {(1, sea): 1, (2, sea): 1, (1, sun): -1, (2, sun): 1}


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_a_typed_keyword_goes_on_all_and_can_be_repeated_or_refused(person):
    person.search("-folder:sea")
    person.press("Ctrl+Shift+O")
    page = person.bench.views.view("review").page("occasion")
    person.type("holiday")
    person.press("Return", "Right", "Space", "Return")
    assert [person.stored(f"beach-{n}") for n in (0, 1)] == [{"holiday": 1}, {"holiday": -1}]
    person.press("=")
    page.done.setChecked(True)
    person.press("Return", "=", "1", "Return")
    assert person.project.catalog.done.keys() >= set(map(person.id, names("night")))
    assert person.stored("night-3") == {"holiday": 1}
    assert person.stored("meadow-3").get("holiday") != 1
    assert not page.is_working and person.stored("sea-0") == {}


def test_typed_commas_part_keywords_for_an_occasion(person):
    person.press("Ctrl+Shift+O")
    person.type("Lisbon, summer")
    person.press("Return", "Return")
    assert person.stored("sea-0").keys() == {"sky", "water", "Lisbon", "summer"}


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_confirming_on_one_picture_moves_its_neighbours_more_than_their_lookalikes(person):
    """Two pictures of each scene are moved to one day, so that looks say nothing about it."""
    trip = [person.id(name) for scene in DAYS for name in names(scene)[8:]]
    person.bench.opened.edit(lambda project: set_date(project, trip, "2025-03-01 09:00"))
    person.press("Ctrl+G")
    person.click_picture("beach-8")
    person.type("Lisbon")
    person.press("Return")
    lisbon = person.project.vocabulary.require("Lisbon")
    probability, _ = latest_for(person.project, lisbon)
    for scene in DAYS.keys() - {"beach"}:
        assert probability[person.id(f"{scene}-9")] > 1.5 * probability[person.id(f"{scene}-7")]
    person.click_picture("night-9")
    assert [row.tally.keyword for row in person.bench.inspector.keywords.rows] == [lisbon]


def test_review_by_keyword_keeps_to_the_search(person):
    person.search("folder:night")
    person.bench.opened.focus.set_keyword(person.project.vocabulary.require("stars"))
    person.press("Ctrl+Shift+R")
    page = person.bench.views.view("review").page("keyword")
    assert {tile.picture for tile in page.sheet.tiles} == set(map(person.id, names("night")[7:]))
    person.bench.opened.focus.search("")
    person.wait()
    assert len(page.sheet.tiles) == 12
    person.click(person.bench.sidebar.keywords.box)
    person.type("sand")
    person.press("Return")
    assert (page.title.text(), len(page.sheet.tiles)) == ("sand", 12)


def test_no_view_keeps_the_window_from_a_small_screen(person):
    for keys in (*(keys for _, keys in MODES.values()), "Ctrl+4", "Ctrl+5", "Ctrl+2", "Ctrl+G"):
        person.press(keys)
        least = person.window.minimumSizeHint()
        assert least.width() <= 1024 and least.height() <= 700, keys
