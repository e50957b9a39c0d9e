import sys
import time

from tagfield.editing.tagging import tag
from tagfield.project import Project
from tagfield.runtime.author import set_author


def test_a_decision_keeps_its_first_signature_until_the_answer_changes(project, monkeypatch):
    set_author("First")
    start = int(time.time())
    (gull,) = tag(project, [1], confirm=["gull"])
    signed = project.catalog.decision(1, gull)
    assert signed.author == project.journal.next_undo().author == "First"
    assert start <= signed.time <= time.time()
    monkeypatch.setenv("TAGFIELD_AUTHOR", "Second")
    tag(project, [1], confirm=[gull])
    assert project.catalog.decision(1, gull) == signed
    tag(project, [1], reject=[gull])
    assert project.catalog.decision(1, gull).author == "Second"
    project.journal.undo()
    assert project.catalog.decision(1, gull) == signed


def test_a_user_without_a_name_can_decide(project, monkeypatch):
    for variable in ("TAGFIELD_AUTHOR", "LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setitem(sys.modules, "pwd", None)  # As on Windows.
    (gull,) = tag(project, [1], confirm=["gull"])
    assert project.catalog.decision(1, gull).author == ""


def test_the_decisions_of_a_gesture_share_one_object(project):
    ids = tag(project, [1, 2, 3], confirm=["gull", "tern"])
    with Project(project.folder) as again:
        for catalog in (project.catalog, again.catalog):
            assert len({id(catalog.decision(p, k)) for p in (1, 2, 3) for k in ids}) == 1
