"""Making a backup now, and going back to one."""

from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.project import DATABASE_NAME, Project
from tagfield.store.backups import Backup, Backups, opened
from tagfield.store.catalog import Catalog
from tagfield.store.failures import Damaged
from tagfield.store.records import StepKind
from tagfield.store.tables import COLUMNS

__all__ = ["Backup", "back_up", "list_backups", "restore"]


def list_backups(directory: Path) -> list[Backup]:
    """The backups in a project's directory, newest first."""
    return Backups(directory / DATABASE_NAME).listed()


def back_up(project: Project) -> Backup:
    path = project.backups.make()
    return next(backup for backup in project.backups.listed() if backup.path == path)


def restore(project: Project, backup: Backup) -> None:
    """Put the decisions and the vocabulary back as they were, in one step that can be undone.

    Ids are never used twice, so those of the backup still mean the same pictures and keywords.
    """
    try:
        with opened(backup.path) as connection:
            then = Catalog(connection)
    except Damaged as error:
        raise TagfieldError(f"The backup {backup.path.name} is damaged. Choose another.") from error
    project.sync()
    label = f"Restore the backup of {backup.time.astimezone():%Y-%m-%d %H:%M}"
    with project.edit(label, StepKind.RESTORE) as edit:
        pictures = [key[0] for table in ("decisions", "done") for key in then.keys(table)]
        strange_picture = max(pictures, default=0) >= project.pictures.id_limit
        if strange_picture or not then.scopes.items() <= edit.catalog.scopes.items():
            raise TagfieldError(f"The backup {backup.path.name} is of another project.")
        for table in COLUMNS:
            for key in set(edit.catalog.keys(table)).difference(then.keys(table)):
                edit.put(table, key, None)
            for key in then.keys(table):
                edit.put(table, key, then.get(table, key))
