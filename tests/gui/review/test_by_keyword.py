from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from tagfield.editing.keywords import update
from tagfield.editing.tagging import tag
from tagfield.learning.suggesting import latest_for
from tagfield.review.sheets import survey
from tagfield_gui.review.sheet import KEY_ROWS
from tagfield_gui.review.tiles import NO, UNSURE, YES
from tagfield_gui.widgets.wording import roughly

ENTER = Qt.Key.Key_Return
KEYS = "".join(KEY_ROWS).lower()


def scene(opened, tile):
    return opened.project.pictures[tile.picture].path.partition("/")[0]


def answers(opened, name):
    decisions = opened.project.catalog.decisions_about(opened.project.vocabulary.require(name))
    return {picture: decision.state for picture, decision in decisions.items()}


@pytest.fixture
def sand(review, opened):
    opened.focus.set_keyword(opened.project.vocabulary.require("sand"))
    return review("keyword")


def test_keys_and_clicks_mark_the_sheet_and_enter_stores_it(sand, opened, press, qtbot):
    sheet, before = sand.sheet, answers(opened, "sand")
    tiles = list(sheet.tiles)
    assert [scene(opened, tile) for tile in tiles[:3]] == ["beach"] * 3
    assert (tiles[0].answer, tiles[-1].answer) == (YES, NO)
    press("3.", "2", "w?")
    place = sheet.visualRect(sheet.model().index(4, 0)).center()
    qtbot.mouseClick(sheet.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert [tile.answer for tile in tiles[:8]] == [YES, NO, YES, NO, YES, NO, NO, UNSURE]
    press(ENTER)
    given = {tile.picture: tile.answer for tile in tiles if tile.answer != UNSURE}
    assert answers(opened, "sand") == before | given


def test_one_key_answers_a_ranked_sheet(sand, press):
    press(Qt.Key.Key_Down, ".")
    assert [tile.answer for tile in sand.sheet.tiles] == [YES] * 7 + [NO] * 5
    press("0")
    assert sand.sheet.pictures(YES) == []


def test_the_keys_of_a_sheet_come_before_hotkeys(sand, opened, press):
    water, before = opened.project.vocabulary.require("water"), answers(opened, "water")
    opened.edit(lambda project: update(project, water, hotkey="W"))
    press()
    press("w")
    assert sand.sheet.tiles[7].answer == YES
    assert answers(opened, "water") == before


def test_an_exhausted_keyword_says_so_and_enter_moves_on(sand, opened, press):
    press(ENTER)
    assert sand.empty.isVisible()
    assert sand.empty.heading.text() == "“sand” is exhausted"
    press(ENTER)
    assert sand.title.text() == "sky"
    press(Qt.Key.Key_PageDown)
    assert sand.title.text() not in ("sky", "sand")


def test_undo_brings_the_sheet_back_with_its_marks(sand, opened, press, settle):
    before = answers(opened, "sand")
    press("2")
    marks = [(tile.picture, tile.answer) for tile in sand.sheet.tiles]
    press(ENTER)
    press(Qt.Key.Key_PageDown)
    opened.undo()
    settle(opened)
    assert answers(opened, "sand") == before
    assert sand.title.text() == "sand"
    assert [(tile.picture, tile.answer) for tile in sand.sheet.tiles] == marks


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_sheets_with_nothing_to_reject_point_to_the_doubtful_ones(review, opened, press):
    night = opened.project.picture("night/night-0.png").id
    opened.edit(lambda p: tag(p, [night], confirm=["dark"]), lambda k: opened.focus.set_keyword(*k))
    press()
    page = review("keyword")
    sure = replace(page.round, tiles=[replace(tile, answer=YES) for tile in page.round.tiles])
    page.trail.undone.emit(sure)
    assert "Click the wrong answers" in page.subtitle.text()
    press(ENTER)
    page._present(sure)
    assert "Most doubtful first" in page.subtitle.text()
    press("1", ENTER)
    page._present(sure)
    assert "Click the wrong answers" in page.subtitle.text()


def test_an_estimate_claims_one_figure():
    assert [roughly(count) for count in (0.2, 7.4, 77, 1249)] == ["1", "7", "80", "1,000"]


def test_a_second_enter_does_not_answer_a_sheet_unseen(sand, opened, press):
    steps = len(opened.project.journal.steps())
    press(ENTER, ENTER)
    assert len(opened.project.journal.steps()) == steps + 1


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_a_keyword_without_examples_is_learned_from_its_first_sheet(review, opened, press):
    page = review("keyword")
    assert page.empty.heading.text() == "What are you looking for?"
    press(ENTER)
    press("dark", ENTER)
    first = list(page.sheet.tiles)
    assert "No example yet" in page.subtitle.text()
    assert {tile.answer for tile in first} == {NO}
    nights = [KEYS[at] for at, tile in enumerate(first) if scene(opened, tile) == "night"]
    press(*nights, ENTER)
    second = page.sheet.tiles
    assert {tile.picture for tile in first}.isdisjoint(tile.picture for tile in second)
    assert {scene(opened, tile) for tile in second[: 10 - len(nights)]} == {"night"}
    assert latest_for(opened.project, page.round.keyword)[0][second[0].picture] > 0.05


def test_enter_on_a_button_presses_that_button(sand, opened, press):
    before = answers(opened, "sand")
    for control in (sand.primary, sand.field, sand.order, sand.next):
        press(Qt.Key.Key_Tab)
        assert control.hasFocus()
    press(ENTER)
    assert sand.title.text() != "sand"
    assert answers(opened, "sand") == before


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_a_sheet_without_a_yes_ends_the_keyword_unless_one_insists(review, opened, press, qtbot):
    nights = [p.id for p in opened.project.pictures if p.path.startswith("night")]
    opened.edit(lambda p: tag(p, nights, confirm=["dark"]), lambda k: opened.focus.set_keyword(*k))
    press()
    page = review("keyword")
    if page.is_working:
        press("1", "0", ENTER)
    assert page.empty.heading.text() == "“dark” is exhausted"
    qtbot.mouseClick(page.more, Qt.MouseButton.LeftButton)
    assert page.sheet.isVisible() and page.sheet.pictures(NO)


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_a_survey_shows_each_kind_of_picture_but_those_ruled_out(opened):
    project = opened.project
    (keyword,) = tag(project, [project.picture("night/night-0.png").id], reject=["boat"])
    shown = {project.pictures[each].path[:3] for each in survey(project, keyword, 3)}
    assert shown == {"bea", "mea", "sea"}
