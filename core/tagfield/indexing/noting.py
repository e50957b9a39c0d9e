"""Reading each file's time, place and description, and again when it or its sidecar changes."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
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
    columns = project.pictures.columns
    flags = columns["noted"] != columns.computed(facts_stamp, "size", "modified", "sidecar")
    flags &= columns.listed & ~columns.having(Status.MISSING)
    flags &= columns.mapped("problem", CRASHED.__ne__, bool)
    pictures, count = columns.where(flags), int(flags.sum())
    for start in range(0, count, _BATCH):
        progress(_STAGE, start, count)
        stale: defaultdict[str, list[Picture]] = defaultdict(list)
        for picture in islice(pictures, _BATCH):
            stale[split_name(picture.path)[0]].append(picture)
        batch = list(stale)
        files = [(project.file(name), bool(stale[name][0].sidecar)) for name in batch]
        note(batch)
        found = child.submit(facts_of, files).result() if child else facts_of(files)
        note([])
        with turn(project, PICTURES, progress):
            project.pictures.save(
                _noted(picture, facts)
                for name, facts in zip(batch, found, strict=True)
                for picture in stale[name]
                # Another scan may have moved it meanwhile; then its word stands.
                if facts is not None and project.pictures[picture.id] == picture
            )


def _noted(picture: Picture, facts: Facts) -> Picture:
    stamp = facts_stamp(picture.size, picture.modified, picture.sidecar)
    return picture._replace(**facts._asdict(), noted=stamp)


def facts_stamp(size: int, modified: int, sidecar: int) -> int:
    return 1 + zlib.crc32(repr((EDITION, size, modified, sidecar)).encode())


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
