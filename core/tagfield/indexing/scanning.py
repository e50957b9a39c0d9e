"""Comparing the folders with the project's pictures. Nothing is deleted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Ints
from tagfield.errors import TagfieldError
from tagfield.imaging.files import Found, split_name
from tagfield.imaging.nodes import node_of
from tagfield.indexing.comparing import Comparison
from tagfield.indexing.links import Sighting, is_decided, records_of, save_making_room
from tagfield.indexing.locking import PICTURES, turn
from tagfield.indexing.relinking import Relinking, relink
from tagfield.indexing.sighting import sight
from tagfield.indexing.stacking import hand_over, restack
from tagfield.indexing.walking import list_files
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.foreground import politely
from tagfield.store.records import Picture, Status

_BATCH = 2000
"""Files to a transaction: few enough that an edit never waits long."""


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
    offline: tuple[str, ...] = ()
    """The folders that are away. Their pictures were left as they are."""

    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("new", "changed", "moved", "missing")}


def scan(project: Project, progress: Progress = silent, apart: bool = False) -> Changes:
    """With `apart`, a large folder is walked in a second process."""
    require_folder(project)
    with turn(project, PICTURES, progress):
        names, facts, problems = list_files(project, apart, progress)
        offline = project.offline()  # Asked after the walk, since a drive may go during it.
        online = (picture for picture in project.pictures if picture.root not in offline)
        settled, loose, unknown = _compare(online, names, facts)
        if offline:
            unknown = [f for f in unknown if project.folders.split(f.name)[0] not in offline]
            loose += _moved_out_of(project, offline, unknown)

        records = records_of(loose, project.catalog)
        files = sight(project, unknown, records, progress)
        known = {split_name(p.content)[0] for p in project.pictures if p.content} if records else ()
        found = relink(records, files, known, Comparison(project, progress))
        gone = [p for record in found.lost for p in record.pictures if p.status != Status.MISSING]
        linked = {link.file.name for link in found.links}
        new = [file for file in files if file.name not in linked]
        waiting = {
            p.id for p in project.pictures if p.replaces and _is_missing(project, p.replaces)
        }
        save_making_room(
            project,
            settled
            + [picture._replace(status=Status.MISSING, problem="") for picture in gone]
            + list(_relinked(found)),
            {record.name for record in found.lost if record.has_file} & {f.name for f in files},
        )
        _drop_doubts(project, waiting)
        _add(project, new, found, progress)
        copied = _follow_copies(project)
        restack(project)
    return Changes(
        new=len(new),
        changed=sum(link.is_changed for link in found.links),
        moved=sum(link.is_moved for link in found.links) + copied,
        missing=len({split_name(p.path)[0] for p in gone if _is_missing(project, p.id)}),
        problems=problems,
        offline=tuple(sorted(offline)),
    )


def require_folder(project: Project) -> None:
    """With further folders, one that is away is no more than offline."""
    if not project.folders.further and not project.folder.is_dir():
        raise TagfieldError(
            f"The folder {project.folder} is not there. Is its drive plugged in? Nothing is lost."
        )


def _moved_out_of(project: Project, offline: set[str], files: list[Found]) -> list[Picture]:
    """Of a folder that only seems to be away, the pictures whose very files lie in another.

    A mere copy must not take the keywords of an original on a drive that is unplugged.
    """
    away = [picture for picture in project.pictures if picture.root in offline and picture.node]
    stamps = {(picture.size, picture.modified) for picture in away}
    alike = (file for file in files if file[1:3] in stamps)
    found = {(*file[1:3], node_of(project.file(file.name))) for file in alike}
    return [picture for picture in away if (picture.size, picture.modified, picture.node) in found]


def _compare(
    pictures: Iterable[Picture], names: list[str], facts: Ints
) -> tuple[list[Picture], list[Picture], list[Found]]:
    """Of the pictures whose file is as it was, those that are back or have another sidecar; the
    pictures whose file is not; and the files that are no picture's."""
    settled: list[Picture] = []
    loose: list[Picture] = []
    places = {name: at for at, name in enumerate(politely(names))}
    is_unknown = np.ones(len(names), bool)
    for picture in pictures:
        at = places.get(split_name(picture.path)[0])
        *stamp, sidecar = [0] if at is None else facts[at].tolist()
        if stamp != [picture.size, picture.modified, picture.touched]:
            loose.append(picture)
            continue
        is_unknown[at] = False
        status = Status.PRESENT if picture.status == Status.MISSING else picture.status
        if (status, sidecar) != (picture.status, picture.sidecar):
            settled.append(picture._replace(status=status, sidecar=sidecar))
    unknown = politely(np.flatnonzero(is_unknown).tolist())
    return settled, loose, [Found(names[at], *facts[at].tolist()) for at in unknown]


def _relinked(found: Relinking) -> Iterator[Picture]:
    for link in found.links:
        for picture in link.pictures():
            yield picture._replace(replaces=_doubted(found, link.file) or picture.replaces)


def _doubted(found: Relinking, file: Sighting) -> int:
    former = found.doubts.get(file.name)
    return former.decided[0] if former else 0


def _is_missing(project: Project, picture: int) -> bool:
    return project.pictures[picture].status == Status.MISSING


def _drop_doubts(project: Project, doubters: set[int]) -> None:
    """A missing picture that has turned up elsewhere is not the file that took its name."""
    pictures = (project.pictures[picture] for picture in doubters)
    project.pictures.save(
        each._replace(replaces=0) for each in pictures if not _is_missing(project, each.replaces)
    )


def _add(project: Project, files: list[Sighting], found: Relinking, progress: Progress) -> None:
    for start in range(0, len(files), _BATCH):
        progress("Adding pictures", start, len(files))
        added = project.pictures.save(
            file.as_file_of(Picture(0, file.name, replaces=_doubted(found, file)))
            for file in files[start : start + _BATCH]
        )
        if versions := [picture for picture in added if picture.path in found.versions]:
            with project.edit("Give edited files the keywords of their originals") as edit:
                for picture in versions:
                    hand_over(edit, found.versions[picture.path].decided[0], picture.id)


def _follow_copies(project: Project) -> int:
    """A file that was copied, indexed and only then deleted has moved too. Counts such files.

    The missing picture trades places with its twin, unless the twin has decisions of its own.
    """
    catalog = project.catalog
    missing = (p for p in project.pictures if p.status == Status.MISSING and p.content)
    waiting = {picture.content: picture for picture in missing if is_decided(catalog, picture.id)}
    traded = []
    for twin in project.pictures if waiting else ():
        is_twin = twin.content in waiting and twin.status == Status.PRESENT
        if is_twin and not is_decided(catalog, twin.id):
            original = waiting.pop(twin.content)
            traded += [twin._replace(id=original.id), original._replace(id=twin.id)]
    project.pictures.save(traded)
    return len({split_name(picture.path)[0] for picture in traded[::2]})
