"""An SQLite file that holds only what can be computed again, and starts afresh when damaged."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from tagfield.runtime.foreground import give_way
from tagfield.store.failures import explained, writing
from tagfield.store.write_lock import BUSY_SECONDS, write_lock

T = TypeVar("T")

_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
"""The last means, since the statements are fixed, that the tables are not the ones expected."""


class DisposableDatabase:
    """Opens on first use. Any thread may use it."""

    def __init__(self, path: Path, schema: str) -> None:
        self._path = path
        self._schema = schema
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        return self._use(
            lambda connection: connection.execute(sql, parameters).fetchall(), write=False
        )

    def write(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        # A cursor that left the lock would, when freed, reset a statement in another thread's use.
        self.run(lambda connection: connection.executemany(sql, rows).close())

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do `work`, which may write, in one transaction."""
        return self._use(work, write=True)

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _use(self, work: Callable[[sqlite3.Connection], T], *, write: bool) -> T:
        """Starts again on an empty database if this one proves to be damaged."""
        give_way()
        with self._lock, explained(self._path):
            try:
                return self._attempt(work, write)
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self._discard()
            return self._attempt(work, write)

    def _attempt(self, work: Callable[[sqlite3.Connection], T], write: bool) -> T:
        if self._connection is None:
            self._connection = self._connect()
        with write_lock(self._path) if write else nullcontext(), self._connection:
            return work(self._connection)

    def _connect(self) -> sqlite3.Connection:
        with writing(self._path.parent):
            self._path.parent.mkdir(exist_ok=True)
        connection = sqlite3.connect(self._path, timeout=BUSY_SECONDS, check_same_thread=False)
        try:
            with write_lock(self._path):
                connection.execute("PRAGMA journal_mode = WAL")
                connection.execute("PRAGMA synchronous = NORMAL")
                connection.executescript(self._schema)
        except BaseException:
            connection.close()
            raise
        return connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _discard(self) -> None:
        self._disconnect()
        for ending in ("-wal", "-shm", ""):
            Path(f"{self._path}{ending}").unlink(missing_ok=True)


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    # An error without a code is Python's own, about text that is not UTF-8.
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGED
