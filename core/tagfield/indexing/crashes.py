"""Keeping a file that crashed the program from doing so again.

No thread survives a crash in a decoder's native code. So the files under way are noted on disk,
and a note that is still there at the next run names the suspects. Where only a second process was
lost, that run can follow at once.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tagfield.imaging.files import split_name
from tagfield.imaging.probe import crashing
from tagfield.indexing.locking import PICTURES, turn
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.runtime.child import Crashed
from tagfield.store.records import Status

CRASHED = "decoding it crashed the program, so it is left alone until it changes"

Note = Callable[[Iterable[str]], None]
"""Called with the names of all the files under way, before any of them is opened."""


@contextmanager
def guarded(project: Project, kind: str, progress: Progress) -> Iterator[Note]:
    path = _note_path(project, kind)
    set_culprits_aside(project, kind, progress)

    def note(names: Iterable[str]) -> None:
        file.seek(0)
        file.write(json.dumps(list(names)).encode())
        file.truncate()

    is_needed = False
    try:
        with path.open("wb", buffering=0) as file:
            yield note
    except Crashed:
        is_needed = True
        raise
    finally:
        if not is_needed:
            path.unlink(missing_ok=True)


def set_culprits_aside(project: Project, kind: str, progress: Progress) -> bool:
    """Try the suspects of the last run one by one. True if any of them crashes again."""
    suspects = []
    with suppress(FileNotFoundError, ValueError):
        suspects = json.loads(_note_path(project, kind).read_bytes())
    if not suspects:
        return False
    progress("Checking the files that were being read when the last run stopped", 0, 0)
    culprits = {split_name(name)[0] for name in crashing(project.file, suspects)}
    with turn(project, PICTURES, progress):
        project.pictures.save(
            picture._replace(status=Status.UNREADABLE, problem=CRASHED)
            for picture in project.pictures
            if split_name(picture.path)[0] in culprits
        )
    _note_path(project, kind).unlink()
    return bool(culprits)


def _note_path(project: Project, kind: str) -> Path:
    return project.directory / f"{kind}.reading"
