"""Errors of SQLite and the file system as their cause, and what to do about it."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tagfield.errors import DiskFull, TagfieldError, cannot_write

READ_ONLY_ADVICE = "Keep the project, or a copy of it, elsewhere with --project DIR."
_LEAST_FREE_BYTES = 2**16
"""Twice the index that SQLite writes beside a database on opening it."""


class Damaged(TagfieldError):
    """A database that SQLite cannot make sense of."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged ({cause}). Open the project again to recover it.")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """For a block that uses the database at `path`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explanation(path, error) from error


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """For a block that makes the file or folder `path` of a project."""
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error, READ_ONLY_ADVICE) from error


def _explanation(path: Path, error: sqlite3.DatabaseError) -> TagfieldError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return Damaged(path, error)
        case sqlite3.SQLITE_FULL:
            return DiskFull(path)
        # SQLite says "full" only of a write. Opening and flushing fail with other codes.
        case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN if _has_no_room(path.parent):
            return DiskFull(path)
        case sqlite3.SQLITE_IOERR:
            message = (
                f"The disk refused {path}, so this was not saved. It may be failing, unplugged, "
                "or full as far as your quota goes."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            message = f"{path} is read-only or cannot be opened. {READ_ONLY_ADVICE}"
        case sqlite3.SQLITE_BUSY:
            return busy(path)
        case _:
            message = f"Cannot use {path}: {error}."
    return TagfieldError(message)


def busy(path: Path) -> TagfieldError:
    return TagfieldError(f"Another window or command is still writing to {path}. Try again.")


def _has_no_room(directory: Path) -> bool:
    try:
        return shutil.disk_usage(directory).free < _LEAST_FREE_BYTES
    except OSError:
        return False
