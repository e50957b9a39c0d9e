"""Near-duplicates in different splits, which make a test easier than it should be."""

import numpy as np

from tagfield.arrays import Ints
from tagfield.learning.evidence import gather_evidence
from tagfield.models.kernels import mean_distances
from tagfield.models.likeness import near_duplicate_groups
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.splits import Split
from tagfield.wording import counted


def near_duplicates_among(project: Project, pictures: Ints, progress: Progress) -> list[list[int]]:
    evidence = gather_evidence(project, progress)
    rows = np.intersect1d(evidence.rows, pictures)
    return near_duplicate_groups(evidence.space, mean_distances(evidence), rows, progress)


def is_leak(project: Project, group: list[int]) -> bool:
    """A picture in no split teaches, and so counts as training."""
    return len({project.catalog.splits.get(picture, Split.TRAIN) for picture in group}) > 1


def leaks(project: Project, progress: Progress = silent) -> list[list[int]]:
    """The groups of near-duplicates that lie in more than one split."""
    if not project.settings.features or set(project.catalog.splits.copy().values()) <= {
        Split.TRAIN
    }:
        return []
    groups = near_duplicates_among(project, project.present().ids, progress)
    return [group for group in groups if is_leak(project, group)]


def leak_notes(groups: list[list[int]]) -> list[str]:
    where = f"Near-duplicates lie in different splits, in {counted(len(groups), 'group')}"
    return [f"{where}, which flatters the figures."] * bool(groups)
