"""Showing files that differ only in extension, such as a RAW master and its JPEG, as one."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby

import numpy as np

from tagfield.arrays import Bools
from tagfield.imaging import files
from tagfield.names import fold
from tagfield.project import Project
from tagfield.runtime.foreground import politely
from tagfield.store.columns import Columns
from tagfield.store.edit import Edit
from tagfield.store.records import Picture, Source, Status


def stack_name(path: str) -> str | None:
    """What the files of one stack have in common. Videos are never stacked."""
    ending = files.suffix(path)
    folder, _, name = path.rpartition("/")
    return f"{folder}/{fold(name[: -len(ending)])}" if ending in files.STILLS else None


def restack(project: Project) -> None:
    """Puts one file on top of each stack, or takes the stacks apart, as the settings say.

    The top takes over the decisions of a file that goes under it or vanishes from above it.
    """
    if not project.settings.stack:
        stacked = project.pictures.having(Status.STACKED)
        project.pictures.save(picture._replace(status=Status.PRESENT) for picture in stacked)
        return
    changed: list[Picture] = []
    handovers: list[tuple[Picture, Picture]] = []
    for top, *others in _stacks(project):
        if top.status == Status.STACKED:
            changed.append(top._replace(status=Status.PRESENT))
        for other in others:
            goes_under = other.status not in (Status.STACKED, Status.MISSING)
            if goes_under:
                changed.append(other._replace(status=Status.STACKED, problem=""))
            if goes_under or (top.status == Status.STACKED and other.status == Status.MISSING):
                handovers.append((other, top))
    if handovers:
        with project.edit("Stack files") as edit:
            for source, top in handovers:
                hand_over(edit, source.id, top.id)
    project.pictures.save(changed)


def namesakes(columns: Columns) -> Iterator[list[Picture]]:
    """The files of each stack, as far as names go. One alone is left out, unless it is stacked."""
    keys = columns.mapped("head", hash, np.int64)
    keys ^= columns.mapped("name", lambda name: hash(fold(name.rpartition(".")[0])), np.int64)
    ids = np.flatnonzero(columns.listed)
    ids = ids[np.argsort(keys[ids], kind="stable")]
    is_repeated = keys[ids[1:]] == keys[ids[:-1]]
    is_shared = np.append(is_repeated, False) | np.append(False, is_repeated)
    ids = ids[is_shared[: len(ids)] | columns.having(Status.STACKED)[ids]]
    for _, run in groupby(politely(ids.data), keys.item):
        if members := [each for each in map(columns.picture, run) if stack_name(each.path)]:
            yield members


def _stacks(project: Project) -> Iterator[Sequence[Picture]]:
    """Each with its top first: the quickest to decode of the files that are there and readable."""

    def rank(picture: Picture) -> tuple[bool, bool, bool, bool, int]:
        ending = files.suffix(picture.path)
        is_missing = picture.status == Status.MISSING
        return (
            is_missing,
            ending in files.RAW,
            ending in files.HEIC,
            ending not in files.JPEG,
            picture.id,
        )

    def is_unreadable(picture: Picture) -> bool:
        return picture.status == Status.UNREADABLE

    ranked = (sorted(members, key=rank) for members in namesakes(project.pictures.columns))
    return (stack for members in ranked if (stack := list(dropwhile(is_unreadable, members))))


def hand_over(edit: Edit, source: int, top: int) -> None:
    """Copies decisions. The top keeps its own, unless only the other's was made by hand."""
    catalog = edit.catalog
    states = catalog.states(top)
    for keyword, decision in catalog.decisions_on(source).items():
        own = catalog.decision(top, keyword)
        if keyword not in states or (own and decision.source == Source.HAND != own.source):
            edit.adopt(top, keyword, decision)
        edit.offer_spot(top, keyword, catalog.spot(source, keyword))
    if source in catalog.done:
        edit.mark_done([top], catalog.covered(source), catalog.done_by(source))
    if date := catalog.get("dates", (top,)) or catalog.get("dates", (source,)):
        edit.put("dates", (top,), date)
    if split := catalog.get("splits", (top,)) or catalog.get("splits", (source,)):
        edit.put("splits", (top,), split)
    if source in catalog.held_out:
        edit.put("held_out", (top,), ())


def pictures_by_path(
    project: Project, *, missing: bool = True, among: Bools | None = None
) -> dict[str, int]:
    """Picture ids by path. A stacked file stands for the picture on top of its stack.

    Without `missing`, those that are offline are left out too.
    """
    columns = project.pictures.columns
    flags = columns.listed.copy()
    if among is not None:
        flags &= np.pad(among, (0, len(flags) - len(among)))
    if not missing:
        flags &= ~columns.having(Status.MISSING) & ~columns.under(project.offline())
    ids = {picture.path: picture.id for picture in columns.where(flags)}
    if stacked := [each.path for each in columns.where(flags & columns.having(Status.STACKED))]:
        present = columns.where(flags & columns.having(Status.PRESENT))
        tops = {stack_name(picture.path): picture.id for picture in present}
        ids |= {path: tops.get(stack_name(path), ids[path]) for path in stacked}
    return ids
