import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from tagfield.editing.keywords import update
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.store.records import Source, State

ENTER = Qt.Key.Key_Return


def stored(opened, picture):
    vocabulary, decisions = opened.project.vocabulary, opened.project.catalog.decisions_on(picture)
    return {vocabulary[keyword].name: each.state for keyword, each in decisions.items()}


def line(page, name):
    keyword = page.opened.project.vocabulary.require(name)
    return next(each for each in page.draft.lines if each.keyword == keyword)


@pytest.fixture
def beach(review, opened, settle):
    """Reviewing the three untagged pictures of a beach."""
    page = review("picture")
    opened.focus.search("folder:beach is:untagged")
    settle(opened)
    assert page.title.text() == "beach-7.png"
    return page


def test_enter_confirms_the_ticked_rejects_the_unticked_and_moves_on(beach, opened, press):
    picture, steps = beach.route.picture, len(opened.project.journal.steps())
    press(line(beach, "sun").key, line(beach, "water").key)
    assert stored(opened, picture) == {}
    press(ENTER)
    assert stored(opened, picture) == {"sky": 1, "sand": 1, "water": 1, "sun": -1}
    assert picture in opened.project.catalog.done
    assert len(opened.project.journal.steps()) == steps + 1
    assert beach.title.text() == "beach-8.png"


def test_a_click_toggles_too(beach, qtbot):
    row = beach.draft.lines.index(line(beach, "sand"))
    place = beach.checklist.visualRect(beach.checklist.model().index(row, 0)).center()
    qtbot.mouseClick(beach.checklist.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert line(beach, "sand").is_refused


def test_typing_adds_a_keyword_and_leaves_the_numbers_alone(beach, opened, press):
    numbers = {each.key: each.keyword for each in beach.draft.lines}
    press("Fido 2", ENTER)
    assert stored(opened, beach.route.picture) == {"Fido 2": State.CONFIRMED}
    assert {each.key: each.keyword for each in beach.draft.lines if each.key} == numbers
    press("+1962", ENTER, ENTER)
    assert stored(opened, beach.route.previous)["1962"] == State.CONFIRMED


@pytest.mark.parametrize(
    ("held", "letter", "written"),
    [
        (Qt.KeyboardModifier.ControlModifier, "ö", ""),
        (Qt.KeyboardModifier.ControlModifier, "ж", ""),
        (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier, "ł", "ł"),
        (Qt.KeyboardModifier.NoModifier, "ö", "ö"),
    ],
)
def test_a_letter_with_ctrl_is_not_typed_but_one_with_altgr_is(beach, held, letter, written):
    event = QKeyEvent(QEvent.Type.KeyPress, ord(letter.upper()), held, letter)
    QApplication.sendEvent(beach.checklist, event)
    assert beach.field.text() == written


def test_enter_on_a_completion_adds_it_and_stays(beach, opened, press):
    press("wa", ENTER)
    assert beach.title.text() == "beach-7.png"
    assert stored(opened, beach.route.picture) == {"water": State.CONFIRMED}


def test_one_key_copies_the_previous_picture(beach, opened, press):
    press("holiday", ENTER, ENTER, "=")
    assert stored(opened, beach.route.picture) == {"holiday": 1, "sky": 1, "sand": 1, "sun": 1}


def test_skipping_stores_nothing_and_going_back_keeps_the_toggles(beach, opened, press):
    picture = beach.route.picture
    press(line(beach, "sun").key, Qt.Key.Key_Right)
    assert beach.title.text() == "beach-8.png"
    press(Qt.Key.Key_Left)
    assert stored(opened, picture) == {}
    assert line(beach, "sun").is_refused


def test_undo_returns_to_the_picture_as_it_was_left(beach, opened, press, settle):
    picture = beach.route.picture
    press(line(beach, "sun").key, ENTER, ENTER)
    opened.undo()
    opened.undo()
    settle(opened)
    assert beach.route.picture == picture
    assert stored(opened, picture) == {}
    assert line(beach, "sun").is_refused and line(beach, "sand").is_on
    opened.redo()
    settle(opened)
    assert beach.title.text() == "beach-8.png"


def test_a_picture_that_could_not_be_stored_comes_back(beach, opened, press, monkeypatch, qtbot):
    def refuse(label):
        raise TagfieldError("The disk is full.")

    monkeypatch.setattr(opened.project, "edit", refuse)
    with qtbot.waitSignal(opened.complained):
        press(ENTER)
    assert beach.title.text() == "beach-7.png"


def test_a_confirmed_keyword_can_be_turned_off_and_a_bulk_one_becomes_ones_own(
    beach, opened, press
):
    picture, project = beach.route.picture, opened.project
    with project.edit("") as edit:
        edit.decide(picture, edit.keyword("sand"), State.CONFIRMED, Source.BULK)
    opened.edit(lambda project: tag(project, [picture], confirm=["typo"]))
    press()
    press(Qt.Key.Key_Down, " ", ENTER)
    assert stored(opened, picture)["typo"] == State.REJECTED
    sand = project.catalog.decision(picture, project.vocabulary.require("sand"))
    assert sand[:2] == (State.CONFIRMED, Source.HAND)


def test_a_hotkey_applies_to_the_picture_shown(beach, opened, press):
    moon = opened.project.vocabulary.require("moon")
    opened.edit(lambda project: update(project, moon, hotkey="M"))
    press()
    press("m")
    assert stored(opened, beach.route.picture) == {"moon": State.CONFIRMED}
    assert line(beach, "moon").is_on


def test_the_queue_serves_every_picture_that_is_not_done_and_says_so(review, opened, press):
    page, catalog = review("picture"), opened.project.catalog
    left = len(opened.project.pictures) - len(catalog.done)
    assert opened.thumbnails.preview(page.route.pictures[1]) is not None
    press(Qt.Key.Key_Right, *[ENTER] * 3)
    for _ in range(left - 4):
        press(ENTER)
    assert "skipped" in page.empty.advice.text()
    press(ENTER)
    press(ENTER)
    assert len(catalog.done) == len(opened.project.pictures)
    assert page.empty.heading.text() == "The queue is empty"


@pytest.mark.parametrize("folder", ["bare"], indirect=True)
@pytest.mark.parametrize("mode", ["picture", "keyword", "suspects", "duplicates"])
def test_every_mode_waits_for_the_index(review, mode):
    assert review(mode).empty.heading.text() == "No picture has been read yet"
