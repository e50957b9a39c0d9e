"""Near-duplicates in different splits, which make a test easier than it should be."""

from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.search.duplicates import near_duplicates
from tagfield.splits import Split
from tagfield.wording import counted


def is_leak(project: Project, group: list[int]) -> bool:
    """A picture in no split teaches, and so counts as training."""
    return len({project.catalog.splits.get(picture, Split.TRAIN) for picture in group}) > 1


def leaks(project: Project, progress: Progress = silent) -> list[list[int]]:
    """The groups of near-duplicates that lie in more than one split."""
    if not (project.settings.features and project.catalog.tested(project.pictures.id_limit).any()):
        return []
    return [group for group in near_duplicates(project, progress) if is_leak(project, group)]


def leak_notes(groups: list[list[int]]) -> list[str]:
    where = f"Near-duplicates lie in different splits, in {counted(len(groups), 'group')}"
    return [f"{where}, which flatters the figures."] * bool(groups)
