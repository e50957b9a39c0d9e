"""The owner of a project hands work to a guest, and takes it back."""

import json
import shutil

import pytest

from tagfield.editing import keywords, merging
from tagfield.editing.backups import back_up, restore
from tagfield.editing.tagging import tag
from tagfield.exchange.disagreements import disagreement_record, open_disagreements, settle
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.project import Project
from tagfield.store.records import State
from tests.folders import confirmed, everything, import_text, scanned

BEACH, THIRD = "beach.jpg", "IMG_0003.JPG"


def decide(project, name=BEACH, *, clear=(), **answers):
    cleared = [project.vocabulary.require(each) for each in clear]
    tag(project, [project.picture(name).id], clear=cleared, **answers)


def send(sender, receiver):
    path = sender.folder.parent / f"{sender.journal.author}.json"
    export(sender, "tagfield", path)
    apply_import(receiver, plan := plan_file(receiver, path))
    return plan


def waiting(project):
    records = (disagreement_record(project, each) for each in open_disagreements(project))
    return {r["keyword"]: (r["kind"], r["mine"]["author"], r["theirs"]["author"]) for r in records}


def answers(project, name=BEACH):
    decisions = project.catalog.decisions_on(project.picture(name).id).items()
    return {project.vocabulary.path(k): (int(d.state), d.author) for k, d in decisions}


@pytest.fixture
def owner(project):
    project.journal.author = "Owner"
    decide(project, confirm=["sea", "sky", "boat"])
    keywords.add_keywords(project, ["cat", "dog"])
    return project


@pytest.fixture(params=["project", "pictures"])
def guest(request, owner, tmp_path):
    """With a copy of the whole project, or of the pictures and an export."""
    if request.param == "project":
        guest = Project(shutil.copytree(owner.folder, tmp_path / "copy"))
    else:
        send(owner, guest := scanned(tmp_path / "copy"))
    guest.journal.author = "Guest"
    with guest:
        yield guest


def test_additions_rejections_and_removals_come_back_and_my_later_work_stays(owner, guest):
    decide(guest, confirm=["gull"], reject=["cat"], clear=["boat"])
    decide(owner, confirm=["dog"], clear=["sky"])
    before, plan = everything(owner), send(guest, owner)
    assert plan.summary().startswith("2 decisions on 1 picture, 1 removal")
    assert plan.notes == ["Left out 1 answer withdrawn or turned down here."]
    assert answers(owner) == {
        "sea": (1, "Owner"),
        "dog": (1, "Owner"),
        "gull": (1, "Guest"),
        "cat": (-1, "Guest"),
    }
    assert not waiting(owner)
    send(owner, guest)
    assert answers(guest) == answers(owner)
    owner.journal.undo()
    assert everything(owner) == before


@pytest.mark.parametrize("theirs", [False, True])
def test_each_disagreement_waits_until_it_is_settled_and_is_not_asked_again(owner, guest, theirs):
    decide(owner, confirm=["dog"])
    decide(guest, reject=["sea"], done=True)
    decide(owner, THIRD, done=True)
    decide(guest, THIRD, confirm=["cat"])
    send(guest, owner)
    assert waiting(owner) == {
        "sea": ("opposite", "Owner", "Guest"),
        "dog": ("done", "Owner", "Guest"),
        "cat": ("done", "Owner", "Guest"),
    }
    assert confirmed(owner) == {BEACH: {"sea", "sky", "boat", "dog"}}
    before = everything(owner)

    settle(owner, open_disagreements(owner), theirs=theirs)
    taken = {BEACH: {"sky", "boat"}, THIRD: {"cat"}}
    assert confirmed(owner) == (taken if theirs else {BEACH: {"sea", "sky", "boat", "dog"}})
    plan = plan_file(owner, owner.folder.parent / "Guest.json")
    assert not (waiting(owner) or plan.conflicts or plan.additions)
    owner.journal.undo()
    assert everything(owner) == before


def test_a_colleague_may_change_their_own_mind(owner, guest):
    decide(guest, confirm=["cat"], done=True)
    send(guest, owner)
    decide(guest, reject=["cat"], done=False)
    send(guest, owner)
    assert answers(owner)["cat"] == (-1, "Guest")
    assert not (waiting(owner) or owner.catalog.done)


def test_a_disagreement_ends_when_they_take_their_answer_back(owner, guest):
    decide(owner, reject=["cat"])
    decide(guest, confirm=["cat"])
    send(guest, owner)
    assert list(waiting(owner)) == ["cat"]
    decide(guest, clear=["cat"])
    send(guest, owner)
    assert not waiting(owner)


def test_keywords_renamed_or_merged_meanwhile_are_followed(owner, guest):
    find = owner.vocabulary.require
    keywords.rename(owner, find("cat"), "kitten")
    merging.merge(owner, [find("boat")], find("dog"))
    decide(guest, confirm=["cat"], clear=["boat"])
    assert not send(guest, owner).new_keywords
    assert answers(owner) == {"sea": (1, "Owner"), "sky": (1, "Owner"), "kitten": (1, "Guest")}


def test_all_of_it_is_in_the_lossless_export_and_the_backups(owner, guest, tmp_path):
    decide(guest, reject=["sea"], clear=["boat"], done=True)
    send(guest, owner)
    before, backup = everything(owner), back_up(owner)
    assert before["disagreements"] and before["withdrawn"]
    with scanned(tmp_path / "fresh") as fresh:
        send(owner, fresh)
        assert everything(fresh) == before
    merging.remove(owner, [owner.vocabulary.require("sea")])
    assert not owner.catalog.disagreements()
    restore(owner, backup)
    with Project(owner.folder) as again:
        assert everything(again) == before


def test_my_own_export_restores_what_i_removed_since(owner, tmp_path):
    export(owner, "tagfield", tmp_path / "mine.json")
    decide(owner, clear=["sea"])
    apply_import(owner, plan_file(owner, tmp_path / "mine.json"))
    assert answers(owner)["sea"] == (1, "Owner")


def test_version_1_imports_without_authors(owner):
    decision = {"keyword": "sea", "state": "rejected", "source": "hand"}
    picture = {"file_name": THIRD, "content": "", "done": 0, "held_out": False, "checked": []}
    term = {"keyword": "sea", "description": "", "aliases": [], "hotkey": "", "suggestible": True}
    document = {"format": "tagfield", "version": 1, "keywords": [term], "rules": [], "searches": {}}
    document |= {"scopes": [["sea"]], "pictures": [picture | {"decisions": [decision]}]}
    import_text(owner, json.dumps(document), "old.json")
    assert answers(owner, THIRD) == {"sea": (-1, "")}
    assert owner.catalog.done_by(owner.picture(THIRD).id) == ("", 0)


def test_a_tables_conflict_waits_too(owner):
    decide(owner, reject=["cat"])
    import_text(owner, "file,keywords\nbeach.jpg,cat")
    (each,) = open_disagreements(owner)
    assert (each.origin, each.theirs.state) == ("labels.csv", State.CONFIRMED)
    decide(owner, confirm=["cat"])
    assert not waiting(owner)


@pytest.mark.parametrize("theirs", [False, True])
def test_only_what_all_annotations_of_a_task_have_is_imported(owner, theirs):
    def annotation(user, *choices):
        result = [{"type": "choices", "value": {"choices": choices}}]
        return {"completed_by": user, "updated_at": "2024-05-01T10:00:00.5Z", "result": result}

    both = [annotation({"email": "a@example.org"}, "sea", "cat"), annotation(2, "SEA", "dog")]
    text = json.dumps([{"data": {"image": THIRD}, "annotations": both}])
    import_text(owner, text, "tasks.json")
    assert answers(owner, THIRD) == {"sea": (1, "a@example.org")}
    assert everything(owner)["done"] == {THIRD: {"sea"}}
    assert waiting(owner) == {
        "cat": ("annotations", "Label Studio user 2", "a@example.org"),
        "dog": ("annotations", "a@example.org", "Label Studio user 2"),
    }
    settle(owner, open_disagreements(owner), theirs=theirs)
    assert [answers(owner, THIRD)[k][0] for k in ("cat", "dog")] == [1 if theirs else -1] * 2
    assert not import_text(owner, text, "tasks.json").conflicts
