"""`format-1.sql` is a project that the first release wrote, as `populate` then filled it.

`format-1.json` is that release's export of it.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from safetensors.numpy import save_file

from tagfield.editing.backups import list_backups, restore
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.project import DATABASE_NAME, PROJECT_DIRECTORY, Project
from tagfield.store import database, migration, tables
from tagfield.store.records import StepKind
from tests.folders import confirmed, everything, make_pictures, scanned

NOT_SYNONYMS = {"outline": '{"fields": {"pairs": [[6, 5]]}}', "checksum": "1758541358"}


@pytest.fixture
def folder(tmp_path):
    directory = make_pictures(tmp_path / "old") / PROJECT_DIRECTORY
    directory.mkdir()
    with closing(sqlite3.connect(directory / DATABASE_NAME)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    save_file({}, directory / "distinct-keywords.safetensors", NOT_SYNONYMS)
    return directory.parent


def add_format(monkeypatch, script):
    monkeypatch.setattr(migration, "MIGRATIONS", (*migration.MIGRATIONS, script))
    for module in (migration, database):
        monkeypatch.setattr(module, "FORMAT_VERSION", len(migration.MIGRATIONS))


def test_a_project_of_format_1_opens_whole(project, folder):
    with Project(folder) as old:
        now = everything(project)
        unsigned = dict.fromkeys(now["signatures"], ("", 0))
        assert everything(old) == now | {"dates": {}, "signatures": unsigned}
        assert (old.settings.model, old.settings.eagerness) == ("mmcrf", 0.25)
        columns = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
        assert set(old.database.rows(columns)) == set(project.database.rows(columns))


def test_its_export_imports_whole(folder, tmp_path):
    with Project(folder) as old, scanned(tmp_path / "new") as new:
        apply_import(new, plan_file(new, Path(__file__).with_name("format-1.json")))
        assert everything(new) == everything(old) | {"distinct": set()}


def test_its_history_can_be_undone_to_the_start_and_redone_to_the_end(folder):
    with Project(folder) as old:
        old.journal.redo()
        assert "undone" in confirmed(old)["beach.jpg"]
        states = [everything(old)]
        while old.journal.undo():
            states.append(everything(old))
        assert not any(states.pop().values())
        while old.journal.redo():
            assert everything(old) == states.pop()
        assert not states


def test_its_steps_get_their_kinds(folder):
    with Project(folder) as old:
        first, *rest = old.journal.steps()
    assert (first.kind, first.subject) == (StepKind.IMPORT, "labels.csv")
    assert {step.kind for step in rest} == {StepKind.EDIT}


def test_it_is_backed_up_first_and_that_backup_can_be_restored(folder):
    with Project(folder) as old:
        before, (backup,) = everything(old), list_backups(old.directory)
        with closing(sqlite3.connect(backup.path)) as connection:
            assert connection.execute("PRAGMA user_version").fetchone() == (1,)
        tag(old, [1], confirm=["new"])
        restore(old, backup)
        assert everything(old) == before


def test_a_migration_that_fails_leaves_the_earlier_format(folder, monkeypatch):
    add_format(monkeypatch, "CREATE TABLE steps (again)")
    with pytest.raises(TagfieldError, match="already exists"):
        Project(folder)
    with closing(sqlite3.connect(folder / PROJECT_DIRECTORY / DATABASE_NAME)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
        assert not connection.execute("PRAGMA table_info(distinct_pairs)").fetchall()


def test_old_steps_take_the_default_of_a_column_that_came_later(folder, monkeypatch):
    add_format(monkeypatch, "ALTER TABLE checked ADD COLUMN note TEXT NOT NULL DEFAULT 'a;b'")
    key, values = tables.COLUMNS["checked"]
    monkeypatch.setitem(tables.COLUMNS, "checked", (key, (*values, "note")))
    with Project(folder) as old:
        old.journal.undo()
        assert not old.catalog.checked()
        old.journal.redo()
        (pair,) = old.catalog.checked()
        assert old.catalog.get("checked", pair)[-1] == "a;b"
        assert old.database.rows("SELECT note FROM checked") == [("a;b",)]
