"""Suspects and near-duplicates."""

import shutil
import threading

import pytest
from PySide6.QtCore import Qt

from tagfield.editing.tagging import tag
from tagfield.indexing import index
from tagfield.store.records import State
from tagfield_gui.review.sheet import KEY_ROWS

ENTER = Qt.Key.Key_Return


@pytest.fixture
def mistakes(opened, settle):
    """Sand on a picture of the night, and none on one of a beach."""
    night, beach = (opened.project.picture(f"{s}/{s}-0.png").id for s in ("night", "beach"))
    sand = opened.project.vocabulary.require("sand")
    opened.edit(lambda project: tag(project, [night], confirm=[sand]))
    opened.edit(lambda project: tag(project, [beach], clear=[sand]))
    settle(opened)
    return (night, sand), (beach, sand)


def key_of(page, pair):
    pairs = [(suspect.picture, suspect.keyword) for suspect, _ in page.round]
    return "".join(row[:4] for row in KEY_ROWS)[pairs.index(pair)].lower()


def test_suspects_are_fixed_in_place_in_one_step(review, mistakes, opened, press, settle):
    page, catalog = review("suspects"), opened.project.catalog
    assert all("“" in tile.note for tile in page.sheet.tiles)
    press(key_of(page, mistakes[0]), ENTER)
    assert [catalog.decision(*pair).state for pair in mistakes] == [State.REJECTED, State.CONFIRMED]
    opened.undo()
    settle(opened)
    assert catalog.decision(*mistakes[1]) is None
    marks = {(suspect.picture, suspect.keyword): tile.answer for suspect, tile in page.round}
    assert [marks[pair] for pair in mistakes] == [State.REJECTED, State.CONFIRMED]


def test_checked_and_right_is_remembered_but_unsure_is_not(review, mistakes, opened, press):
    page, (wrong, missing) = review("suspects"), mistakes
    press(key_of(page, missing), "?", ENTER)
    assert opened.project.catalog.decision(*wrong).state == State.CONFIRMED
    page.search()
    press()
    found = {(suspect.picture, suspect.keyword) for suspect in page.found}
    assert missing in found and wrong not in found


@pytest.mark.parametrize("cancelled", [False, True])
def test_suspects_can_be_worked_on_while_more_are_sought(
    review, mistakes, qtbot, press, monkeypatch, cancelled
):
    page, go_on = review("suspects"), threading.Event()
    everything = page.found

    def slowly(project, limit, kind, progress, so_far):
        so_far(everything[-1:])
        go_on.wait(20)
        progress("", 1, 2)
        return everything

    monkeypatch.setattr("tagfield_gui.review.suspects.find_suspects", slowly)
    page.search()
    qtbot.waitUntil(lambda: page.is_working)
    assert page.title.text() == "At least 1 suspect"
    if cancelled:
        page.opened.tasks[-1].cancel()
    go_on.set()
    press()
    assert page.is_working and [each for each, _ in page.round] == everything[-1:]
    assert page.title.text().startswith("At least 1" if cancelled else f"{len(everything)} susp")
    press(ENTER)
    assert page.is_working != cancelled
    assert not cancelled or page.empty.heading.text() == "The search was stopped"


def test_a_suspect_can_be_seen_large_and_opened(review, mistakes, opened, press, qtbot):
    page = review("suspects")
    small = page.sheet.grab().toImage()
    press("l")
    assert page.sheet.grab().toImage() != small
    with qtbot.waitSignal(opened.view_requested):
        press("p")
    assert opened.focus.current == page.round[0][0].picture


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_without_keywords_there_are_no_suspects(review):
    assert review("suspects").empty.heading.text() == "Nothing looks suspect"


@pytest.fixture
def copies(opened, folder, settle):
    """Groups that the search finds: a tagged picture and an untagged copy, twice."""
    for scene in ("night", "sea"):
        shutil.copy(folder / scene / f"{scene}-0.png", folder / f"z-{scene}.png")
    opened.start("Indexing", lambda project, progress: index(project))
    settle(opened)
    return [opened.project.picture(f"z-{scene}.png").id for scene in ("night", "sea")]


def test_copies_share_keywords_and_stay_out_of_training(review, copies, opened, press, settle):
    page, catalog = review("duplicates"), opened.project.catalog
    while not (shown := set(copies) & {tile.picture for tile in page.sheet.tiles}):
        assert page.is_working
        press(Qt.Key.Key_PageDown)
    (copy,) = shown
    press(ENTER)
    assert copy in catalog.held_out
    assert len(catalog.decisions_on(copy)) == 2
    opened.undo()
    settle(opened)
    assert not catalog.held_out and not catalog.decisions_on(copy)
    assert copy in {tile.picture for tile in page.sheet.tiles}


def test_all_groups_at_once_without_sharing(review, copies, opened, press, qtbot):
    page, catalog = review("duplicates"), opened.project.catalog
    press("=")
    qtbot.mouseClick(page.everything, Qt.MouseButton.LeftButton)
    press()
    assert catalog.held_out.keys() >= set(copies)
    assert not any(map(catalog.decisions_on, copies))
    assert page.empty.heading.text() == "No groups left"
