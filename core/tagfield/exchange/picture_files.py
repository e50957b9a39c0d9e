"""Which picture each file of a project stands for."""

from tagfield.indexing.stacking import stack_name
from tagfield.project import Project
from tagfield.store.records import Status


def pictures_by_path(project: Project, *, missing: bool = True) -> dict[str, int]:
    """Picture ids by path. A stacked file stands for the picture on top of its stack."""
    pictures = [p for p in project.pictures if missing or p.status != Status.MISSING]
    ids = {picture.path: picture.id for picture in pictures}
    if stacked := [picture for picture in pictures if picture.status == Status.STACKED]:
        tops = {stack_name(p.path): p.id for p in pictures if p.status == Status.PRESENT}
        ids |= {picture.path: tops.get(stack_name(picture.path), picture.id) for picture in stacked}
    return ids
