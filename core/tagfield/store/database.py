"""The database of decisions: opening, migrating, and the one way into a transaction."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.store.failures import Damaged, explained
from tagfield.store.migration import format_of, migrate
from tagfield.store.schema import FORMAT_VERSION
from tagfield.store.write_lock import BUSY_SECONDS, write_lock


class Database:
    """One connection, shared by the threads of a process under `lock`."""

    def __init__(self, path: Path, before_migrating: Callable[[], object]) -> None:
        self.path = path
        self.lock = threading.RLock()
        with explained(path):
            self._connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(before_migrating)
            except BaseException:
                self._connection.close()
                raise

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """Commit what the block does, or none of it. A nested block joins the outer one."""
        with self.lock, explained(self.path):
            if self._connection.in_transaction:
                yield self._connection
                return
            if write and not self.is_in_place():
                raise TagfieldError(
                    f"{self.path} has been moved, replaced or unplugged, so this was not saved. "
                    "Open the project again."
                )
            with write_lock(self.path) if write else nullcontext(), self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield self._connection

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self.lock, explained(self.path):
            return self._connection.execute(sql, parameters).fetchall()

    def outside_version(self) -> int:
        """A number that changes whenever another process commits."""
        return int(self.rows("PRAGMA data_version")[0][0])

    def is_in_place(self) -> bool:
        """Whether the open file is still the one at `path`. Writing to any other would be lost."""
        try:
            return os.path.samestat(self._opened, self.path.stat())
        except OSError:
            return False

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def _prepare(self, before_migrating: Callable[[], object]) -> None:
        version = format_of(self._connection, self.path)
        self._opened = self.path.stat()
        check_integrity(self._connection, self.path)
        self._connection.execute("PRAGMA journal_mode = WAL")
        self._connection.execute("PRAGMA synchronous = FULL")
        # On macOS a plain flush ends in the drive's own cache, which a power cut empties.
        self._connection.execute("PRAGMA fullfsync = ON")
        # A large import would otherwise leave a log of its size behind.
        self._connection.execute(f"PRAGMA journal_size_limit = {2**24}")
        if version < FORMAT_VERSION:
            if version:
                before_migrating()
            with self.transaction() as connection:
                migrate(connection, format_of(connection, self.path), self.path.parent)


def check_integrity(connection: sqlite3.Connection, path: Path) -> None:
    ((verdict,),) = connection.execute("PRAGMA quick_check(1)")
    if verdict != "ok":
        raise Damaged(path, verdict.splitlines()[-1])
