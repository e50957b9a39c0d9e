"""Comparing the folder with the project's pictures. Nothing is decoded, and nothing is deleted."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tagfield.arrays import Ints
from tagfield.errors import TagfieldError
from tagfield.imaging.digest import Identity, identify
from tagfield.imaging.files import Found, Unreadable, split_name, walk
from tagfield.indexing.locking import PICTURES, turn
from tagfield.indexing.relinking import link_files, records_of, save_making_room
from tagfield.indexing.stacking import restack
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.child import Child
from tagfield.runtime.foreground import politely
from tagfield.runtime.parallel import in_parallel
from tagfield.store.records import Picture, Status

_BATCH = 2000
"""Files to a transaction or a round of digests: few enough that an edit never waits long."""
_APART_FROM = 5000
"""Pictures. A walk gives up the interpreter's lock at each file, and beside a busy window waits for
it each time."""

Walk = tuple[list[str], Ints, dict[str, str]]
"""The files' names, their sizes and times (files, 2), and the cause for what could not be listed.
An object for each file would be slow to pass between processes, and to free."""


@dataclass(frozen=True)
class Changes:
    """What one scan found, counted in files."""

    new: int
    changed: int
    moved: int
    missing: int
    """Gone since the scan before. Their keywords wait for them."""
    problems: dict[str, str]
    """Folders and files that could not even be listed, with the cause."""

    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("new", "changed", "moved", "missing")}


def scan(project: Project, progress: Progress = silent, apart: bool = False) -> Changes:
    """With `apart`, a large folder is walked in a second process."""
    require_folder(project)
    with turn(project, PICTURES, progress):
        names, facts, problems = _find(project, apart, progress)
        settled, loose, unknown = _compare(project.pictures, names, facts)

        records = records_of(loose)
        identities = _identify(project, unknown, progress) if any(r.digest for r in records) else {}
        links, lost = link_files(records, unknown, identities)
        gone = [p for record in lost for p in record.pictures if p.status != Status.MISSING]
        save_making_room(
            project,
            [
                p._replace(status=Status.PRESENT)
                for p in politely(settled)
                if p.status == Status.MISSING
            ]
            + [picture._replace(status=Status.MISSING, problem="") for picture in gone]
            + [picture for link in links for picture in link.pictures()],
        )
        linked = {link.file.name for link in links}
        new = [file for file in unknown if file.name not in linked]
        _add(project, new, progress)
        copied = _follow_copies(project)
        restack(project)
    missing = (p for p in gone if project.pictures[p.id].status == Status.MISSING)
    return Changes(
        new=len(new),
        changed=sum(link.is_changed for link in links),
        moved=sum(link.is_moved for link in links) + copied,
        missing=len({split_name(p.path)[0] for p in missing}),
        problems=problems,
    )


def require_folder(project: Project) -> None:
    if not project.folder.is_dir():
        raise TagfieldError(
            f"The folder {project.folder} is not there. Is its drive plugged in? Nothing is lost."
        )


def _find(project: Project, apart: bool, progress: Progress) -> Walk:
    if not apart or len(project.pictures) < _APART_FROM:
        return _walk(project.folder, progress)
    with Child() as child:
        return child.run(_walk, project.folder, progress=progress)


def _walk(folder: Path, progress: Progress) -> Walk:
    names: list[str] = []
    facts, problems = [], dict[str, str]()
    for file in walk(folder, problems.__setitem__):
        if len(names) % 200 == 0:
            progress("Finding pictures", len(names), 0)
        names.append(file.name)
        facts.append((file.size, file.modified))
    return names, np.array(facts, np.int64), problems


def _compare(
    pictures: Iterable[Picture], names: list[str], facts: Ints
) -> tuple[list[Picture], list[Picture], list[Found]]:
    """The pictures whose file is as it was, the other pictures, and the other files."""
    settled: list[Picture] = []
    loose: list[Picture] = []
    places = {name: at for at, name in enumerate(politely(names))}
    is_unknown = np.ones(len(names), bool)
    for picture in pictures:
        at = places.get(split_name(picture.path)[0])
        if at is not None and facts[at].tolist() == [picture.size, picture.modified]:
            settled.append(picture)
            is_unknown[at] = False
        else:
            loose.append(picture)
    unknown = politely(np.flatnonzero(is_unknown).tolist())
    return settled, loose, [Found(names[at], *facts[at].tolist()) for at in unknown]


def _identify(project: Project, files: list[Found], progress: Progress) -> dict[str, Identity]:
    identities: dict[str, Identity] = {}

    def read(file: Found) -> None:
        with suppress(Unreadable):
            identities[file.name] = identify(project.folder / file.name)

    for start in range(0, len(files), _BATCH):
        in_parallel(
            read,
            files[start : start + _BATCH],
            lambda stage, *_: progress(stage, len(identities), len(files)),
            "Looking for moved pictures",
        )
    return identities


def _add(project: Project, files: list[Found], progress: Progress) -> None:
    for start in range(0, len(files), _BATCH):
        progress("Adding pictures", start, len(files))
        project.pictures.save(
            Picture(0, file.name, size=file.size, modified=file.modified)
            for file in files[start : start + _BATCH]
        )


def _follow_copies(project: Project) -> int:
    """A file that was copied, indexed and only then deleted has moved too. Counts such files.

    The missing picture trades places with its twin, unless the twin has decisions of its own.
    """

    def is_decided(picture: Picture) -> bool:
        return bool(project.catalog.decisions_on(picture.id)) or picture.id in project.catalog.done

    missing = (p for p in project.pictures if p.status == Status.MISSING and p.content)
    waiting = {picture.content: picture for picture in missing if is_decided(picture)}
    traded = []
    for twin in project.pictures if waiting else ():
        if twin.content in waiting and twin.status == Status.PRESENT and not is_decided(twin):
            original = waiting.pop(twin.content)
            traded += [twin._replace(id=original.id), original._replace(id=twin.id)]
    project.pictures.save(traded)
    return len({split_name(picture.path)[0] for picture in traded[::2]})
