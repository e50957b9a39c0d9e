"""Rolling backups: whole copies of the database, made without holding up its writers."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tagfield.errors import DiskFull, TagfieldError
from tagfield.runtime.atomic import replacing
from tagfield.store.database import check_integrity
from tagfield.store.failures import explained, writing
from tagfield.store.migration import format_of, migrate
from tagfield.store.write_lock import BUSY_SECONDS

INTERVAL = timedelta(minutes=10)
SMALL_BYTES = 32 * 2**20
"""A database up to this size is copied in a blink, and so is backed up at every closing."""
KEPT = {"%Y%m%d%H%M%S%f": 5, "%Y%m%d%H": 4, "%Y%m%d": 7, "%G%V": 4}
"""The last backup is kept of so many moments, hours, days and weeks that have one."""

STAMP = "%Y-%m-%dT%H-%M-%S.%fZ"
_LAST_STEP = "SELECT max(id) FROM steps WHERE NOT undone"

logger = logging.getLogger(__name__)


class Backup(NamedTuple):
    path: Path
    time: datetime
    decisions: int | None
    """None if the backup cannot be read."""


class Backups:
    def __init__(self, database: Path) -> None:
        self._database = database
        self.directory = database.with_name("backups")
        self._next = time.monotonic() + INTERVAL.total_seconds()
        self._thread: threading.Thread | None = None

    def files(self) -> list[tuple[datetime, Path]]:
        """Newest first."""
        found = []
        for path in self.directory.glob("*.sqlite"):
            with suppress(ValueError):
                found.append((datetime.strptime(path.stem, STAMP).replace(tzinfo=UTC), path))
        return sorted(found, reverse=True)

    def listed(self) -> list[Backup]:
        counting = "SELECT count(*) FROM decisions"
        return [Backup(path, when, _ask(path, counting)) for when, path in self.files()]

    def make(self) -> Path:
        """A damaged database makes no backup, and so pushes out no good one."""
        with writing(self.directory):
            self.directory.mkdir(exist_ok=True)
        # A clock that was set back must not make the latest backup look old.
        after = [when + timedelta(microseconds=1) for when, _ in self.files()[:1]]
        path = self.directory / f"{max([datetime.now(UTC), *after]):{STAMP}}.sqlite"
        with (
            writing(path),
            replacing(path) as draft,
            explained(self._database),
            closing(sqlite3.connect(self._database, timeout=BUSY_SECONDS)) as source,
            closing(sqlite3.connect(draft)) as copy,
        ):
            copy.execute("PRAGMA fullfsync = ON")
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            check_integrity(copy, self._database)
        self._thin()
        return path

    def keep_up(self) -> None:
        """Call after each change. Now and then it makes a backup, in the background."""
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + INTERVAL.total_seconds()
            self._thread = threading.Thread(target=self._make_or_warn, name="backup")
            self._thread.start()

    def finish(self, last_step: int | None) -> None:
        """Call on closing, with the last step that has been taken and not undone."""
        if self._thread:
            self._thread.join()
        backed_up, recent = None, False
        if files := self.files():
            when, newest = files[0]
            backed_up, recent = _ask(newest, _LAST_STEP), datetime.now(UTC) - when < INTERVAL
        if last_step != backed_up and (not recent or self._database.stat().st_size <= SMALL_BYTES):
            self._make_or_warn()

    def _make_or_warn(self) -> None:
        try:
            self.make()
        except DiskFull:
            logger.warning("The disk is too full for a new backup. What was saved is safe.")
        except TagfieldError as error:
            logger.warning("No backup could be made, though the decisions are saved: %s", error)

    def _thin(self) -> None:
        files, kept = self.files(), set[Path]()
        for period, count in KEPT.items():
            last = {f"{when:{period}}": path for when, path in reversed(files)}
            kept.update(list(last.values())[-count:])
        yesterday = time.time() - timedelta(days=1).total_seconds()
        # Another process may be thinning them too.
        with suppress(OSError):
            abandoned = [
                p for p in self.directory.glob(".*.part*") if p.stat().st_mtime < yesterday
            ]
            for path in [*abandoned, *(path for _, path in files if path not in kept)]:
                path.unlink()


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """A checked copy of a backup in memory, in today's format. The file is left as it is."""
    with explained(path), closing(sqlite3.connect(":memory:")) as copy:
        with closing(sqlite3.connect(path)) as source:
            source.backup(copy)
        check_integrity(copy, path)
        copy.execute(_LAST_STEP)  # An emptied file is a valid database too, but has no tables.
        migrate(copy, format_of(copy, path), path.parent.parent)
        yield copy


def _ask(path: Path, query: str) -> int | None:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as connection:
        answer: int | None = connection.execute(query).fetchone()[0]
        return answer
    return None
