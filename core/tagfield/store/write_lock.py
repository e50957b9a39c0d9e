"""A lock that keeps one connection's commit apart from another's checkpoint.

SQLite from 3.7.0 to 3.51.2, which is what most Pythons have, can lose committed pages when a
checkpoint begins just as another connection restarts the write-ahead log
(https://sqlite.org/wal.html#walresetbug). Its own write lock is no help, because the automatic
checkpoint runs after that is given up, though still inside `COMMIT`. The checkpoint on closing is
safe: only the last connection makes it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tagfield.store.failures import busy, writing

BUSY_SECONDS = 30
_POLL_SECONDS = 0.005


@contextmanager
def write_lock(database: Path) -> Iterator[None]:
    """Hold it from the start of every transaction that writes until its commit has returned."""
    lock = FileLock(database.with_suffix(".write.lock"))
    with writing(database):
        database.parent.stat()  # The lock would make the folder of a drive that has been unplugged.
        try:
            lock.acquire(BUSY_SECONDS, _POLL_SECONDS)
        except Timeout as error:
            raise busy(database) from error
    try:
        yield
    finally:
        lock.release()
