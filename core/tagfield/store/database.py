"""The database of decisions: opening, migrating, and the one way into a transaction."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.store.schema import FORMAT_VERSION, MIGRATIONS

BUSY_SECONDS = 30
READ_ONLY_ADVICE = "Keep the project, or a copy of it, elsewhere with --project DIR."


class Damaged(TagfieldError):
    """A database that SQLite cannot make sense of."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged ({cause}). Open the project again to recover it.")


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
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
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
        # A large import would otherwise leave a log of its size behind.
        self._connection.execute(f"PRAGMA journal_size_limit = {2**24}")
        if version < FORMAT_VERSION:
            if version:
                before_migrating()
            with self.transaction() as connection:
                migrate(connection, self.path)


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """The format version, which is 0 for a new database. A newer one is refused."""
    ((version,),) = connection.execute("PRAGMA user_version")
    if version > FORMAT_VERSION:
        raise TagfieldError(
            f"{path} was saved by a newer Tagfield (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Update Tagfield to open it."
        )
    return int(version)


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    for script in MIGRATIONS[format_of(connection, path) :]:
        # `executescript` would commit first, and a crash would leave half a format.
        statement = ""
        for piece in script.split(";"):
            statement += f"{piece};"
            if sqlite3.complete_statement(statement):
                connection.execute(statement)
                statement = ""
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def check_integrity(connection: sqlite3.Connection, path: Path) -> None:
    ((verdict,),) = connection.execute("PRAGMA quick_check(1)")
    if verdict != "ok":
        raise Damaged(path, verdict.splitlines()[-1])


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into their cause, and what to do about it."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise Damaged(path, error) from error
            case sqlite3.SQLITE_FULL:
                message = f"The disk of {path} is full. This was not saved; all before it was."
            case sqlite3.SQLITE_IOERR:
                message = f"The disk of {path} is full, failing or unplugged. This was not saved."
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                message = f"{path} is read-only or cannot be opened. {READ_ONLY_ADVICE}"
            case sqlite3.SQLITE_BUSY:
                message = f"Another window or command is still writing to {path}. Try again."
            case _:
                message = f"Cannot use {path}: {error}."
        raise TagfieldError(message) from error
