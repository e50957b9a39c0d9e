import shutil
from datetime import UTC, datetime, timedelta

import pytest

from tagfield.editing import merging
from tagfield.editing.backups import back_up, list_backups, restore
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store import backups as rolling
from tests.folders import everything, scanned


def test_closing_backs_up_only_what_has_changed(project):
    decisions = len(project.catalog.keys("decisions"))
    project.close()
    Project(project.folder).close()
    assert [backup.decisions for backup in list_backups(project.directory)] == [decisions]
    with Project(project.folder) as again:
        tag(again, [1], confirm=["new"])
    assert [b.decisions for b in list_backups(project.directory)] == [decisions + 1, decisions]


def test_a_long_session_is_backed_up_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(rolling, "INTERVAL", timedelta(0))
    with scanned(tmp_path) as project:
        tag(project, [1], confirm=["first"])
        project.backups._thread.join()
        assert [backup.decisions for backup in list_backups(project.directory)] == [1]


def test_old_backups_thin_out(project):
    first, now = back_up(project).path, datetime.now(UTC)
    for hours in range(1, 24 * 60, 5):
        moment = now - timedelta(hours=hours)
        first.with_name(f"{moment:{rolling.STAMP}}.sqlite").touch()
    foreign = shutil.copy(first, first.with_name("keep this.sqlite"))
    back_up(project)
    ages = [now - backup.time for backup in list_backups(project.directory)]
    assert len(ages) <= sum(rolling.KEPT.values())
    assert {round(age / timedelta(hours=1)) for age in ages} >= {0, 1, 6, 11}
    assert timedelta(days=14) < max(ages) < timedelta(days=29)
    assert foreign.exists()


def test_restoring_is_a_step_that_others_see_and_that_can_be_undone(project):
    backup, then = back_up(project), everything(project)
    merging.remove(project, [project.vocabulary.require(name) for name in ("sky", "Birds")])
    tag(project, [1, 2], confirm=["sky", "later"], done=True)
    now = everything(project)
    with Project(project.folder) as window:
        restore(project, backup)
        window.sync()
        assert everything(window) == then != now
    project.journal.undo()
    assert everything(project) == now


def test_a_damaged_or_foreign_backup_is_refused(project, tmp_path):
    backup, before = back_up(project), everything(project)
    with scanned(tmp_path / "other") as other, pytest.raises(TagfieldError, match="another proj"):
        restore(other, backup)
    backup.path.write_bytes(b"rubbish" * 100)
    assert list_backups(project.directory)[0].decisions is None
    with pytest.raises(TagfieldError, match="Choose another"):
        restore(project, backup)
    assert everything(project) == before


def test_a_backup_that_fails_is_only_a_warning(project, caplog):
    project.backups.directory.write_text("a file where the folder should be")
    project.close()
    assert "No backup could be made" in caplog.text
