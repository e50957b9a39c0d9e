"""Ana hands work to Ben, and takes it back."""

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
def ana(project):
    project.journal.author = "Ana"
    decide(project, confirm=["sea", "sky", "boat"])
    keywords.add_keywords(project, ["cat", "dog"])
    return project


@pytest.fixture(params=["project", "pictures"])
def ben(request, ana, tmp_path):
    """With a copy of the whole project, or of the pictures and an export."""
    if request.param == "project":
        ben = Project(shutil.copytree(ana.folder, tmp_path / "copy"))
    else:
        send(ana, ben := scanned(tmp_path / "copy"))
    ben.journal.author = "Ben"
    with ben:
        yield ben


def test_additions_rejections_and_removals_come_back_and_my_later_work_stays(ana, ben):
    decide(ben, confirm=["gull"], reject=["cat"], clear=["boat"])
    decide(ana, confirm=["dog"], clear=["sky"])
    before, plan = everything(ana), send(ben, ana)
    assert plan.summary().startswith("2 decisions on 1 picture, 1 removal")
    assert plan.notes == ["Left out 1 answer withdrawn or turned down here."]
    assert answers(ana) == {
        "sea": (1, "Ana"),
        "dog": (1, "Ana"),
        "gull": (1, "Ben"),
        "cat": (-1, "Ben"),
    }
    assert not waiting(ana)
    send(ana, ben)
    assert answers(ben) == answers(ana)
    ana.journal.undo()
    assert everything(ana) == before


@pytest.mark.parametrize("theirs", [False, True])
def test_each_disagreement_waits_until_it_is_settled_and_is_not_asked_again(ana, ben, theirs):
    decide(ana, confirm=["dog"])
    decide(ben, reject=["sea"], done=True)
    decide(ana, THIRD, done=True)
    decide(ben, THIRD, confirm=["cat"])
    send(ben, ana)
    assert waiting(ana) == {
        "sea": ("opposite", "Ana", "Ben"),
        "dog": ("done", "Ana", "Ben"),
        "cat": ("done", "Ana", "Ben"),
    }
    assert confirmed(ana) == {BEACH: {"sea", "sky", "boat", "dog"}}
    before = everything(ana)

    settle(ana, open_disagreements(ana), theirs=theirs)
    taken = {BEACH: {"sky", "boat"}, THIRD: {"cat"}}
    assert confirmed(ana) == (taken if theirs else {BEACH: {"sea", "sky", "boat", "dog"}})
    plan = plan_file(ana, ana.folder.parent / "Ben.json")
    assert not (waiting(ana) or plan.conflicts or plan.additions)
    ana.journal.undo()
    assert everything(ana) == before


def test_a_colleague_may_change_their_own_mind(ana, ben):
    decide(ben, confirm=["cat"], done=True)
    send(ben, ana)
    decide(ben, reject=["cat"], done=False)
    send(ben, ana)
    assert answers(ana)["cat"] == (-1, "Ben")
    assert not (waiting(ana) or ana.catalog.done)


def test_keywords_renamed_or_merged_meanwhile_are_followed(ana, ben):
    find = ana.vocabulary.require
    keywords.rename(ana, find("cat"), "kitten")
    merging.merge(ana, [find("boat")], find("dog"))
    decide(ben, confirm=["cat"], clear=["boat"])
    assert not send(ben, ana).new_keywords
    assert answers(ana) == {"sea": (1, "Ana"), "sky": (1, "Ana"), "kitten": (1, "Ben")}


def test_all_of_it_is_in_the_lossless_export_and_the_backups(ana, ben, tmp_path):
    decide(ben, reject=["sea"], clear=["boat"], done=True)
    send(ben, ana)
    before, backup = everything(ana), back_up(ana)
    assert before["disagreements"] and before["withdrawn"]
    with scanned(tmp_path / "fresh") as fresh:
        send(ana, fresh)
        assert everything(fresh) == before
    merging.remove(ana, [ana.vocabulary.require("sea")])
    assert not ana.catalog.disagreements()
    restore(ana, backup)
    with Project(ana.folder) as again:
        assert everything(again) == before


def test_my_own_export_restores_what_i_removed_since(ana, tmp_path):
    export(ana, "tagfield", tmp_path / "mine.json")
    decide(ana, clear=["sea"])
    apply_import(ana, plan_file(ana, tmp_path / "mine.json"))
    assert answers(ana)["sea"] == (1, "Ana")


def test_version_1_imports_without_authors(ana):
    decision = {"keyword": "sea", "state": "rejected", "source": "hand"}
    picture = {"file_name": THIRD, "content": "", "done": 0, "held_out": False, "checked": []}
    term = {"keyword": "sea", "description": "", "aliases": [], "hotkey": "", "suggestible": True}
    document = {"format": "tagfield", "version": 1, "keywords": [term], "rules": [], "searches": {}}
    document |= {"scopes": [["sea"]], "pictures": [picture | {"decisions": [decision]}]}
    import_text(ana, json.dumps(document), "old.json")
    assert answers(ana, THIRD) == {"sea": (-1, "")}
    assert ana.catalog.done_by(ana.picture(THIRD).id) == ("", 0)


def test_a_tables_conflict_waits_too(ana):
    decide(ana, reject=["cat"])
    import_text(ana, "file,keywords\nbeach.jpg,cat")
    (each,) = open_disagreements(ana)
    assert (each.origin, each.theirs.state) == ("labels.csv", State.CONFIRMED)
    decide(ana, confirm=["cat"])
    assert not waiting(ana)


@pytest.mark.parametrize("theirs", [False, True])
def test_only_what_all_annotations_of_a_task_have_is_imported(ana, theirs):
    def annotation(user, *choices):
        result = [{"type": "choices", "value": {"choices": choices}}]
        return {"completed_by": user, "updated_at": "2024-05-01T10:00:00.5Z", "result": result}

    both = [annotation({"email": "a@example.org"}, "sea", "cat"), annotation(2, "SEA", "dog")]
    text = json.dumps([{"data": {"image": THIRD}, "annotations": both}])
    import_text(ana, text, "tasks.json")
    assert answers(ana, THIRD) == {"sea": (1, "a@example.org")}
    assert everything(ana)["done"] == {THIRD: {"sea"}}
    assert waiting(ana) == {
        "cat": ("annotations", "Label Studio user 2", "a@example.org"),
        "dog": ("annotations", "a@example.org", "Label Studio user 2"),
    }
    settle(ana, open_disagreements(ana), theirs=theirs)
    assert [answers(ana, THIRD)[k][0] for k in ("cat", "dog")] == [1 if theirs else -1] * 2
    assert not import_text(ana, text, "tasks.json").conflicts
