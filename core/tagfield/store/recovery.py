"""Opening a project's database, with its newest good backup in its place if it is damaged."""

import logging
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from tagfield.errors import DiskFull, TagfieldError
from tagfield.runtime.atomic import replacing
from tagfield.runtime.drives import Unplugged, require_drive
from tagfield.store.backups import STAMP, Backups, opened
from tagfield.store.database import Database
from tagfield.store.failures import Damaged, writing

logger = logging.getLogger(__name__)


def open_database(path: Path, backups: Backups) -> tuple[Database, list[str]]:
    """The database, and what the person must be told about it."""
    with writing(path.parent):
        if not path.parent.exists():
            require_drive(path.parent)
        try:
            path.parent.mkdir(exist_ok=True)
        except FileNotFoundError:  # A drive can be mounted anywhere, so no parent is ever made.
            raise Unplugged(path.parent.parent) from None
        # Of two programs that start together, only one may create or recover the file.
        with FileLock(path.with_suffix(".lock")):
            is_lost = bool(backups.files()) and not (path.exists() and path.stat().st_size)
            if not is_lost:
                with suppress(Damaged):
                    return Database(path, backups.make), []
            notice = f"{_set_aside(path)} {_put_back(path, backups)}"
            logger.warning(notice)
            return Database(path, backups.make), [notice]


def _set_aside(path: Path) -> str:
    aside = path.with_name(f"damaged-{datetime.now(UTC):{STAMP}}{path.suffix}")
    # The log goes first: left behind by a crash, it would be played into the restored backup.
    for ending in ("-shm", "-wal", ""):
        if (file := Path(f"{path}{ending}")).exists():
            file.rename(f"{aside}{ending}")
    if not aside.exists():
        return f"The project's database {path} was missing."
    return f"The project's database was damaged, and has been set aside as {aside}."


def _put_back(path: Path, backups: Backups) -> str:
    for when, file in backups.files():
        if _is_sound(file):
            with replacing(path) as draft:
                shutil.copyfile(file, draft)
            return (
                f"The backup of {when.astimezone():%Y-%m-%d %H:%M} has been restored; "
                "anything decided after it is not in it."
            )
    return "There was no backup to restore, so the project starts empty."


def _is_sound(backup: Path) -> bool:
    try:
        with opened(backup):
            return True
    except DiskFull:
        raise
    except TagfieldError:
        return False
