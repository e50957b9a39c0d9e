"""Which pictures stand for a stack of files."""

from tagfield.indexing.stacking import namesakes
from tagfield.project import Project
from tagfield.store.records import Status


def stacked_files(project: Project) -> dict[int, list[str]]:
    """By the picture on top, the names of the files under it."""
    stacks = namesakes(project.pictures.columns) if project.settings.stack else ()
    return {
        top.id: under
        for members in stacks
        if (under := [each.file_name for each in members if each.status == Status.STACKED])
        for top in members
        if top.status == Status.PRESENT
    }
