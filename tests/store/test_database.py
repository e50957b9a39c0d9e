import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock, Timeout

from tagfield.editing.backups import back_up
from tagfield.editing.tagging import tag
from tagfield.errors import DiskFull, TagfieldError
from tagfield.project import Project
from tagfield.store import write_lock
from tagfield.store.disposable import DisposableDatabase
from tagfield.store.snapshots import save_snapshot
from tests.folders import confirmed, everything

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


def test_a_full_disk_is_reported_once(project, monkeypatch, caplog):
    def refuse(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(DiskFull), Project(project.folder) as second:
        save_snapshot(second.cache_directory / "any.safetensors", (1, 2))
    assert not caplog.text


def test_a_full_disk_is_not_taken_for_a_failing_or_read_only_one(tmp_path, monkeypatch):
    def refuse(*_, **__):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
        raise error

    monkeypatch.setattr(sqlite3, "connect", refuse)
    with pytest.raises(TagfieldError, match="failing"):
        Project(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(DiskFull):
        Project(tmp_path)


def test_commits_reach_the_platter(project):
    assert project.database.rows("PRAGMA fullfsync") == [(1,)]
    assert project.database.rows("PRAGMA synchronous") == [(2,)]


@pytest.mark.parametrize("cache", [False, True])
def test_no_other_connection_writes_until_a_commit_and_its_checkpoint_are_over(project, cache):
    path = project.cache_directory / "any.sqlite" if cache else project.database.path
    other, could_write = FileLock(path.with_suffix(".write.lock"), timeout=0), []

    def watch(statement):
        if statement == "COMMIT":
            could_write.append(False)
            with suppress(Timeout), other:
                could_write[-1] = True

    def write(connection):
        connection.set_trace_callback(watch)
        connection.execute("DELETE FROM settings")

    if cache:
        with closing(DisposableDatabase(path, "CREATE TABLE settings (x)")) as disposable:
            disposable.run(write)
    else:
        with project.database.transaction() as connection:
            write(connection)
    assert could_write == [False]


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


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not move open files")
def test_a_cache_does_not_make_its_folder_again_once_that_has_gone(project):
    project.cache.put_vectors("classic", [])
    project.directory.rename(project.folder / "elsewhere")
    with pytest.raises(TagfieldError, match="Cannot write"):
        project.cache.put_vectors("classic", [])
    assert not project.directory.exists()


def test_a_writer_that_holds_on_gets_a_clear_message(project, monkeypatch):
    monkeypatch.setattr(write_lock, "BUSY_SECONDS", 0.01)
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
