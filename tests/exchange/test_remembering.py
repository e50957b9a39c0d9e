"""An export takes back exactly what earlier ones wrote, whatever happened in between."""

import json
import random

import pytest

from tagfield.editing import keywords, merging
from tagfield.editing.backups import back_up, restore
from tagfield.editing.tagging import tag
from tagfield.exchange import keyword_sync
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_sidecars
from tagfield.formats import xmp
from tagfield.indexing import scan
from tagfield.project import Project
from tests.folders import scanned
from tests.packets import packet


def held(path):
    return set(xmp.read_keywords(path.read_bytes()).keywords)


@pytest.fixture
def sidecar(project):
    path = project.folder / "beach.jpg.xmp"
    path.write_bytes(packet(["theirs", "Birds"]))
    return path


class Killed(BaseException):
    pass


@pytest.mark.parametrize("is_written", [False, True])
def test_a_kill_on_either_side_of_a_write(project, beach, sidecar, monkeypatch, is_written):
    write = keyword_sync.write_sidecar

    def die(path, data):
        if is_written:
            write(path, data)
        raise Killed

    tag(project, beach, confirm=["first"])
    export(project, "xmp")
    project.journal.undo()
    tag(project, beach, confirm=["second"])
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(keyword_sync, "write_sidecar", die)
        export(project, "xmp")
    with (project.directory / "exported.jsonl").open("a") as ledger:
        ledger.write('\n[1, "cut sh')
    project.journal.undo()
    export(project, "xmp")
    assert held(sidecar) == {"theirs", "Birds"}


def test_a_picture_that_moved_with_its_sidecar(project, beach, sidecar):
    tag(project, beach, confirm=["oops"])
    export(project, "xmp")
    for ending in ("jpg", "jpg.xmp"):
        (project.folder / f"beach.{ending}").rename(project.folder / f"trips/shore.{ending}")
    scan(project)
    project.journal.undo()
    export(project, "xmp")
    assert held(project.folder / "trips/shore.jpg.xmp") == {"theirs", "Birds"}


def test_a_restored_backup_takes_back_ours_and_gives_back_theirs(project, beach, sidecar):
    tag(project, beach, confirm=["mine"])
    backup = back_up(project)
    apply_import(project, plan_sidecars(project))
    tag(project, beach, confirm=["later"])
    merging.remove(project, [project.vocabulary.require("theirs")])
    export(project, "xmp")
    assert held(sidecar) == {"Birds", "mine", "later"}
    restore(project, backup)
    export(project, "xmp")
    assert held(sidecar) == {"theirs", "Birds", "mine"}


def test_a_database_that_was_recovered_from_an_older_backup(tmp_path):
    with scanned(tmp_path, ["a.jpg"]) as project:
        tag(project, [1], confirm=["mine"])
        older = back_up(project).path.read_bytes()
        tag(project, [1], confirm=["later"])
        export(project, "xmp")
    project.database.path.write_bytes(older)
    with Project(tmp_path) as project:
        export(project, "xmp")
    assert held(tmp_path / "a.jpg.xmp") == {"mine"}


def test_what_format_1_remembered_is_honoured_once(project, sidecar):
    with project.database.transaction() as connection:
        row = (sidecar.name, json.dumps(["theirs"]))
        connection.execute("INSERT INTO exported VALUES (?, ?)", row)
    export(project, "xmp")
    assert held(sidecar) == {"Birds"}
    sidecar.write_bytes(packet(["theirs"]))
    export(project, "xmp")
    assert held(sidecar) == {"theirs"}


def test_a_sidecar_inherits_what_was_embedded_as_ours(project, beach):
    tag(project, beach, confirm=["oops"])
    export(project, "embedded")
    export(project, "xmp")
    project.journal.undo()
    export(project, "xmp")
    assert not held(project.folder / "beach.jpg.xmp")


@pytest.mark.parametrize("seed", range(8))
def test_undoing_everything_leaves_the_other_programs_keywords(project, beach, sidecar, seed):
    chance, words = random.Random(seed), ["theirs", "Birds|heron", "Birds|egret", "sea", "a|b|c"]
    for step in range(8):
        word = chance.choice(words)
        match chance.randrange(5):
            case 0:
                apply_import(project, plan_sidecars(project))
            case 1:
                tag(project, beach, reject=[word])
            case 2 if ids := project.vocabulary.ids():
                keywords.rename(project, chance.choice(sorted(ids)), f"name {step}")
            case _:
                tag(project, beach, confirm=[word])
        assert not export(project, "xmp").failures
        once = sidecar.read_bytes()
        export(project, "xmp")
        assert sidecar.read_bytes() == once
    while project.journal.undo():
        pass
    export(project, "xmp")
    assert held(sidecar) == {"theirs", "Birds"}
