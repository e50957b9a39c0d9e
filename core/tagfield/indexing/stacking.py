"""Showing files that differ only in extension, such as a RAW master and its JPEG, as one."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile

from tagfield.imaging import files
from tagfield.names import fold
from tagfield.project import Project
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
        stacked = (picture for picture in project.pictures if picture.status == Status.STACKED)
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


def _stacks(project: Project) -> list[Sequence[Picture]]:
    """Each with its top first: the quickest to decode of the files that are there and readable."""
    named = defaultdict(list)
    for picture in project.pictures:
        if name := stack_name(picture.path):
            named[name].append(picture)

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

    ranked = (sorted(members, key=rank) for members in named.values())
    return [stack for members in ranked if (stack := list(dropwhile(is_unreadable, members)))]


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


def pictures_by_path(project: Project, *, missing: bool = True) -> dict[str, int]:
    """Picture ids by path. A stacked file stands for the picture on top of its stack.

    Without `missing`, those that are offline are left out too.
    """
    pictures = list(project.pictures)
    if not missing:
        offline = project.offline()
        pictures = [p for p in pictures if p.status != Status.MISSING and p.root not in offline]
    ids = {picture.path: picture.id for picture in pictures}
    if stacked := [picture for picture in pictures if picture.status == Status.STACKED]:
        tops = {stack_name(p.path): p.id for p in pictures if p.status == Status.PRESENT}
        ids |= {picture.path: tops.get(stack_name(picture.path), picture.id) for picture in stacked}
    return ids
