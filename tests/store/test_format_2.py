"""`format-2.sql` is a project with something in every table, and `format-2.json` its export.

Neither is ever written again.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tagfield.editing.backups import back_up, list_backups, restore
from tagfield.editing.keywords import lock
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.indexing import add_folder, scan
from tagfield.project import DATABASE_NAME, PROJECT_DIRECTORY, Project
from tagfield.store.records import Status
from tagfield.store.settings import Settings
from tagfield.store.tables import COLUMNS
from tests.folders import NAMES, confirmed, everything, make_pictures, scanned

SCRIPT = Path(__file__).with_name("format-2.sql").read_text("utf-8")
EXPORT = Path(__file__).with_name("format-2.json")


def write_database(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(SCRIPT)


@pytest.fixture
def old(tmp_path):
    write_database(tmp_path / "old" / PROJECT_DIRECTORY / DATABASE_NAME)
    with Project(tmp_path / "old") as project:
        yield project


@pytest.fixture(scope="module")
def stored():
    """The rows of each table, by column."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SCRIPT)
        connection.row_factory = sqlite3.Row
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {t: list(map(dict, connection.execute(f"SELECT * FROM {t}"))) for (t,) in tables}


def holds(new, old):
    """Whether a JSON value has all of another, in any order. Later formats may add fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and old and isinstance(old[0], dict | list):
        return len(new) == len(old) and all(any(holds(n, each) for n in new) for each in old)
    return new == old


def test_every_row_is_still_there(old, stored):
    for table, rows in stored.items():
        now = old.database.rows(f"SELECT {', '.join(rows[0])} FROM {table}")
        assert {tuple(row.values()) for row in rows} <= set(now), table
    assert not old.notices


def test_the_open_project_has_them_all(old, stored):
    for table in COLUMNS.keys() & stored.keys():
        assert len(list(old.catalog.keys(table))) == len(stored[table]), table
    for row in stored["pictures"]:
        shown = row | {"status": Status.REMOVED} if row["root"] == "Card" else row
        assert {name: getattr(old.pictures[row["id"]], name) for name in row} == shown
    assert old.settings == Settings("classic", "mmcrf", 0.25, stack=True, context=False)
    assert old.folders.further == {"Drive": Path("/media/drive")}
    assert old.taken(old.picture("Drive:scans/1962.tif")) == "1962-07"
    assert confirmed(old)["dawn.jpg"] == {"sky", "Animals|Birds|heron"}
    (taught,) = old.catalog.inherited().values()
    assert len(taught) == 8
    assert set(taught.values()) <= set(old.vocabulary.ids())


def test_it_exports_what_it_did_then(old, tmp_path):
    export(old, "tagfield", tmp_path / "again.json")
    then, now = (json.loads(path.read_bytes()) for path in (EXPORT, tmp_path / "again.json"))
    del then["version"], then["folders"]  # A place is spelled as each system does.
    assert holds(now, then)


def test_its_history_can_be_undone_to_the_start_and_redone_to_the_end(old, stored):
    old.journal.redo()
    assert "cat" in confirmed(old)["beach.jpg"]
    states = [everything(old)]
    while old.journal.undo():
        states.append(everything(old))
    assert len(states) == len(stored["steps"]) + 1
    assert not any(states.pop().values())
    while old.journal.redo():
        assert everything(old) == states.pop()
    assert not states


def test_a_backup_in_format_2_can_be_restored(old):
    before, backup = everything(old), back_up(old)
    backup.path.unlink()
    write_database(backup.path)
    lock(old, False)
    tag(old, [1], confirm=["new"], done=True)
    restore(old, list_backups(old.directory)[0])
    assert everything(old) == before
    assert old.catalog.is_locked


def test_its_export_imports_whole(old, tmp_path):
    names = *NAMES, "dawn.jpg", "gone.png", "replaced.png (replaced 1)"
    with scanned(tmp_path / "new", names[:-1]) as new:
        add_folder(new, make_pictures(tmp_path / "drive", ["scans/1962.tif"]), "Drive")
        scan(new)
        new.pictures.save([old.pictures.at(names[-1])._replace(id=0)])
        apply_import(new, plan_file(new, EXPORT))
        assert everything(new) == everything(old)
        assert new.catalog.is_locked
