"""Which pictures stand for a stack of files."""

from collections import defaultdict

from tagfield.indexing.stacking import stack_name
from tagfield.project import Project
from tagfield.store.records import Status


def stacked_files(project: Project) -> dict[int, list[str]]:
    """By the picture on top, the names of the files under it."""
    under = defaultdict(list)
    for picture in project.pictures if project.settings.stack else ():
        if picture.status == Status.STACKED:
            under[stack_name(picture.path)].append(picture.file_name)
    tops = (picture for picture in project.pictures if picture.status == Status.PRESENT)
    named = ((top.id, stack_name(top.path)) for top in tops) if under else ()
    return {top: under[name] for top, name in named if name in under}
