import threading

import pytest
from PySide6.QtCore import QObject

from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store.records import State
from tagfield_gui.open_project import OpenProject
from tagfield_gui.tasks import Ending, TaskStage


def test_an_edit_is_stored_announced_and_learned(opened, settle, qtbot):
    picture, order = opened.project.picture("sea/sea-8.png").id, []
    opened.decisions_changed.connect(lambda: order.append("signal"))
    with qtbot.waitSignal(opened.learning.learned, timeout=60_000) as learned:
        opened.edit(lambda p: tag(p, [picture], confirm=["water"]), lambda _: order.append("then"))
    settle(opened)
    water = opened.project.vocabulary.require("water")
    assert order == ["signal", "then"]
    assert learned.args[0].keywords == [water]
    assert opened.undo_label == "Confirm “water” on sea-8.png"


def test_a_refused_edit_is_a_complaint(opened, qtbot):
    with qtbot.waitSignal(opened.complained) as complaint:
        opened.edit(lambda project: tag(project, [1], confirm=["  "]))
    assert complaint.args == ["A keyword cannot be empty."]


def test_closing_stores_the_edits_that_were_waiting(folder):
    opened = OpenProject(Project(folder))
    opened.begin()
    for picture in range(1, 21):
        opened.edit(lambda project, picture=picture: tag(project, [picture], confirm=["late"]))
    opened.close()
    with Project(folder) as project:
        assert len(project.catalog.decisions_about(project.vocabulary.require("late"))) == 20


def test_what_another_program_stores_is_picked_up(opened, folder, qtbot):
    with qtbot.waitSignal(opened.decisions_changed, timeout=30_000), Project(folder) as other:
        (keyword,) = tag(other, [3], reject=["from outside"])
    assert opened.project.catalog.states(3)[keyword] == State.REJECTED


def test_only_the_latest_question_is_answered(opened, settle):
    answers, release, owner = [], threading.Event(), QObject()
    questions = opened.latest(owner, answers.append)
    questions.ask(lambda project: release.wait() and "first")
    questions.ask(lambda project: "second")
    questions.ask(lambda project: "third")
    release.set()
    settle(opened)
    assert answers == ["third"]


def _endless(project, progress):
    while True:
        progress("Going", 0, 0)


def _failing(project, progress):
    raise TagfieldError("No.")


@pytest.mark.parametrize(
    ("work", "ending"),
    [(lambda *_: 1, Ending.DONE), (_failing, Ending.FAILED), (_endless, Ending.CANCELLED)],
)
def test_a_task_ends_in_one_of_three_ways(opened, settle, work, ending):
    results = []
    task = opened.start("Work", work, results.append)
    if ending == Ending.CANCELLED:
        task.cancel()
    settle(opened)
    assert (task.ending, opened.tasks) == (ending, [])
    assert results == ([1] if ending == Ending.DONE else [])


def test_the_estimate_counts_only_what_this_run_has_done(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 60)
    resumed = TaskStage("Reading", 1000, 4000, done_at_start=1000, started=0)
    assert resumed.advanced("Reading", 2000, 4000).text() == "Reading: 2,000 of 4,000, 2 min left"


def test_a_thumbnail_and_a_preview_arrive(opened, settle):
    assert (opened.thumbnails.pixmap(1), opened.thumbnails.preview(1)) == (None, None)
    settle(opened)
    assert opened.thumbnails.pixmap(1).size().toTuple() == (96, 64)
    assert opened.thumbnails.preview(1).size().toTuple() == (96, 64)
