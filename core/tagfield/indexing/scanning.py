"""Comparing the folders with the project's pictures. Nothing is deleted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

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
from tagfield.store.columns import Columns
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
        walk = list_files(project, apart, progress)
        offline = project.offline()  # Asked after the walk, since a drive may go during it.
        columns = project.pictures.columns
        online = columns.listed & ~columns.under(offline)
        settled, loose, unknown = _compare(*walk.without_unchanged(columns, online))
        if offline:
            unknown = [f for f in unknown if project.folders.split(f.name)[0] not in offline]
            loose += _moved_out_of(project, offline, unknown)

        records = records_of(loose, project.catalog)
        files = sight(project, unknown, records, progress)
        known = _digests_among(columns, files) if records else ()
        found = relink(records, files, known, Comparison(project, progress))
        gone = [p for record in found.lost for p in record.pictures if p.status != Status.MISSING]
        linked = {link.file.name for link in found.links}
        new = [file for file in files if file.name not in linked]
        doubters = columns.where(columns.listed & (columns["replaces"] != 0))
        waiting = {each.id for each in doubters if _is_missing(project, each.replaces)}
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
        problems=walk.problems,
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
    columns, times = project.pictures.columns, [file.modified for file in files]
    is_away = columns.under(offline) & (columns["node"] != 0)
    away = list(columns.where(is_away & np.isin(columns["modified"], times)))
    stamps = {(picture.size, picture.modified) for picture in away}
    alike = (file for file in files if file[1:3] in stamps)
    found = {(*file[1:3], node_of(project.file(file.name))) for file in alike}
    return [picture for picture in away if (picture.size, picture.modified, picture.node) in found]


def _digests_among(columns: Columns, files: list[Sighting]) -> set[str]:
    """Those of the files' digests that a picture has."""
    if not (wanted := {file.digest for file in files} - {""}):
        return set()
    is_wanted = columns.mapped("content", lambda content: split_name(content)[0] in wanted, bool)
    return {split_name(each)[0] for each in columns.distinct("content", is_wanted & columns.listed)}


def _compare(
    pictures: Iterable[Picture], files: dict[str, Found]
) -> tuple[list[Picture], list[Picture], list[Found]]:
    """Of the pictures whose file is as it was, those that are back or have another sidecar; the
    pictures whose file is not; and the files that are no picture's."""
    settled: list[Picture] = []
    loose: list[Picture] = []
    claimed: set[str] = set()
    for picture in pictures:
        file = files.get(split_name(picture.path)[0])
        if file is None or file[1:4] != (picture.size, picture.modified, picture.touched):
            loose.append(picture)
            continue
        claimed.add(file.name)
        status = Status.PRESENT if picture.status == Status.MISSING else picture.status
        if (status, file.sidecar) != (picture.status, picture.sidecar):
            settled.append(picture._replace(status=status, sidecar=file.sidecar))
    return settled, loose, [file for file in politely(files.values()) if file.name not in claimed]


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
    missing = (p for p in project.pictures.having(Status.MISSING) if p.content)
    waiting = {picture.content: picture for picture in missing if is_decided(catalog, picture.id)}
    traded = []
    for content, original in waiting.items():
        twins = map(project.pictures.__getitem__, project.pictures.with_content(content))
        free = (p for p in twins if p.status == Status.PRESENT and not is_decided(catalog, p.id))
        if twin := next(free, None):
            traded += [twin._replace(id=original.id), original._replace(id=twin.id)]
    project.pictures.save(traded)
    return len({split_name(picture.path)[0] for picture in traded[::2]})
