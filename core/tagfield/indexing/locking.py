"""Taking turns with another window or command that indexes the same project."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from tagfield.progress import Progress
from tagfield.project import Project

PICTURES = "pictures"
"""Held for the short while in which the list of pictures is read and changed."""


@contextmanager
def turn(project: Project, subject: str, progress: Progress) -> Iterator[None]:
    """The block starts from what the last holder stored. A killed holder gives up its turn."""
    lock = FileLock(project.directory / f"{subject}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.3)
        except Timeout:
            progress("Waiting for another index of this project", 0, 0)
    try:
        project.sync()
        yield
    finally:
        lock.release()
