"""Reading each file's time, place and description, and again when it or its sidecar changes."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tagfield.formats.facts import EDITION, Facts, read_facts
from tagfield.imaging.files import SIDECAR, sidecar_names, split_name, suffix
from tagfield.indexing.crashes import CRASHED, Note
from tagfield.indexing.locking import PICTURES, turn
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.runtime.child import Child
from tagfield.store.records import Picture, Status

_BATCH = 200
_STAGE = "Reading dates, places and captions"


def note_facts(project: Project, note: Note, child: Child | None, progress: Progress) -> None:
    """Only headers are read, so a project gains its facts without any features being computed."""
    stale: defaultdict[str, list[Picture]] = defaultdict(list)
    for picture in project.pictures:
        is_there = picture.status != Status.MISSING and picture.problem != CRASHED
        if is_there and picture.noted != _stamp(picture):
            stale[split_name(picture.path)[0]].append(picture)
    names = list(stale)
    for start in range(0, len(names), _BATCH):
        progress(_STAGE, start, len(names))
        batch = names[start : start + _BATCH]
        files = [(project.file(name), bool(stale[name][0].sidecar)) for name in batch]
        note(batch)
        found = child.submit(facts_of, files).result() if child else facts_of(files)
        note([])
        with turn(project, PICTURES, progress):
            project.pictures.save(
                picture._replace(**facts._asdict(), noted=_stamp(picture))
                for name, facts in zip(batch, found, strict=True)
                for picture in stale[name]
                # Another scan may have moved it meanwhile; then its word stands.
                if facts is not None and project.pictures[picture.id] == picture
            )


def _stamp(picture: Picture) -> int:
    return 1 + zlib.crc32(repr((EDITION, picture.size, picture.modified, picture.sidecar)).encode())


def facts_of(files: Sequence[tuple[Path, bool]]) -> list[Facts | None]:
    """Each file comes with whether it has a sidecar. None for one that has gone since the scan."""
    listed = lru_cache(_sidecars_in)

    def sidecars(file: Path) -> list[Path]:
        found = (listed(file.parent).get(name.lower()) for name in sidecar_names(file.name))
        return [sidecar for sidecar in found if sidecar]

    return [
        read_facts(file, sidecars(file) if has_sidecar else []) if file.exists() else None
        for file, has_sidecar in files
    ]


def _sidecars_in(folder: Path) -> dict[str, Path]:
    return {path.name.lower(): path for path in folder.iterdir() if suffix(path) == SIDECAR}
