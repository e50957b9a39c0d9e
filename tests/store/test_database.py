import errno
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tagfield.editing.backups import back_up, list_backups, restore
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.project import DATABASE_NAME, PROJECT_DIRECTORY, Project
from tagfield.store import database
from tests.folders import confirmed, everything, make_pictures

DAMAGE = {
    "overwritten": lambda data: b"not a database" * 500,
    "cut short": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
    "bad pages": lambda data: data[:8192] + b"\xff" * 8192 + data[16384:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_set_aside_for_the_newest_good_backup(project, damage):
    before, path = everything(project), project.database.path
    back_up(project)
    back_up(project).path.write_bytes(b"")
    project.database.close()
    path.write_bytes(damaged := DAMAGE[damage](path.read_bytes()))
    with Project(project.folder) as recovered:
        assert everything(recovered) == before
        assert "set aside" in recovered.notices[0] and "restored" in recovered.notices[0]
    (aside,) = project.directory.glob("damaged-*.sqlite")
    assert aside.read_bytes() == damaged


def test_without_a_backup_the_project_starts_empty_and_says_so(project, caplog):
    project.database.close()
    project.database.path.write_bytes(b"not a database" * 500)
    with Project(project.folder) as recovered:
        assert not len(recovered.vocabulary)
    assert "no backup to restore" in caplog.text


def test_a_newer_format_is_refused_untouched(project):
    project.database.rows("PRAGMA user_version = 99")
    project.database.close()
    before = project.database.path.read_bytes()
    with pytest.raises(TagfieldError, match="newer Tagfield"):
        Project(project.folder)
    assert project.database.path.read_bytes() == before


def test_a_migration_is_preceded_by_a_backup_that_can_still_be_restored(project, monkeypatch):
    before = everything(project)
    project.database.close()
    monkeypatch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, "CREATE TABLE later (x)"))
    monkeypatch.setattr(database, "FORMAT_VERSION", database.FORMAT_VERSION + 1)
    with Project(project.folder) as migrated:
        assert migrated.database.rows("SELECT * FROM later") == []
        tag(migrated, [1], confirm=["new"])
        restore(migrated, *list_backups(migrated.directory))
        assert everything(migrated) == before


def test_a_project_of_format_1_opens_whole(project, tmp_path):
    folder = make_pictures(tmp_path / "old")
    (folder / PROJECT_DIRECTORY).mkdir()
    with closing(sqlite3.connect(folder / PROJECT_DIRECTORY / DATABASE_NAME)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    with Project(folder) as old:
        assert everything(old) == everything(project)
        assert (old.settings.model, old.settings.eagerness) == ("mmcrf", 0.25)
        old.journal.redo()
        assert "undone" in confirmed(old)["beach.jpg"]
        while old.journal.undo():
            pass
        assert not any(everything(old).values())
        columns = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
        assert set(old.database.rows(columns)) == set(project.database.rows(columns))


def test_a_full_disk_keeps_what_was_acknowledged(project):
    before = everything(project)
    project.database.rows("PRAGMA max_page_count = 1")
    with pytest.raises(TagfieldError, match="is full"):
        tag(project, [1, 2, 3], confirm=[f"word {number}" for number in range(500)])
    assert everything(project) == before
    project.database.rows("PRAGMA max_page_count = 100000")
    tag(project, [1], confirm=["space again"])
    with Project(project.folder) as again:
        assert everything(again) == everything(project) != before


def test_a_read_only_database_says_what_to_do(project):
    before = everything(project)
    project.database.rows("PRAGMA query_only = ON")
    with pytest.raises(TagfieldError, match=r"read-only.*--project DIR"):
        tag(project, [1], confirm=["new"])
    assert everything(project) == before


def test_a_read_only_folder_says_what_to_do(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(TagfieldError, match=r"Read-only.*--project DIR"):
        Project(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not move open files")
def test_nothing_is_acknowledged_once_the_database_has_gone(project):
    project.directory.rename(project.folder / "elsewhere")
    with pytest.raises(TagfieldError, match="not saved"):
        tag(project, [1], confirm=["lost"])


def test_a_writer_that_holds_on_gets_a_clear_message(project, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with Project(project.folder) as second, project.database.transaction():
        with pytest.raises(TagfieldError, match="Another window or command"):
            tag(second, [1], confirm=["new"])
        assert second.vocabulary.find("new") is None


def test_a_command_beside_the_window_loses_neither_side(project):
    script = "from tagfield.cli.main import main; main()"
    arguments = ["tag", project.folder, "beach.jpg", "--add", "from the command"]
    ours = set()
    with subprocess.Popen([sys.executable, "-c", script, *arguments]) as command:
        while command.poll() is None:
            ours.add(word := f"word {len(ours)}")
            tag(project, [project.picture("beach.jpg").id], confirm=[word])
            time.sleep(0.02)
    project.sync()
    assert command.returncode == 0
    assert confirmed(project)["beach.jpg"] >= {"from the command", *ours}
