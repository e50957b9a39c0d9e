"""A project's near-duplicates, which are kept until its pictures change."""

import zlib

import numpy as np

from tagfield.arrays import Ints
from tagfield.features.kinds import KINDS
from tagfield.learning.evidence import project_vectors
from tagfield.models.kernels import mean_distances_among
from tagfield.models.near_duplicates import NEAR_DUPLICATE, near_duplicate_groups
from tagfield.progress import Progress, silent
from tagfield.project import Project

_NEAR_UNSQUARED = 0.1
"""For L1 and L2. The other distances are squares, and so grow less with a small change. With
`classic`, saving a photograph again as a JPEG of quality 70 moves it by 0.05 to 0.09."""


def near_duplicates(
    project: Project, progress: Progress = silent, among: Ints | None = None
) -> list[list[int]]:
    """Groups of pictures that look all but the same, the largest group first."""
    vectors = project_vectors(project)
    described = np.flatnonzero(vectors.described)
    rows = np.flatnonzero(vectors.ready) if among is None else described[np.isin(described, among)]

    def find() -> list[list[int]]:
        metrics = {block.metric for block in KINDS[vectors.kind].blocks}
        limit = _NEAR_UNSQUARED if metrics & {"l1", "l2"} else NEAR_DUPLICATE
        scales = mean_distances_among(vectors.space, described)
        return near_duplicate_groups(vectors.space, scales, rows, progress, limit)

    stamps = [zlib.crc32(each.tobytes()) for each in (rows, vectors.contents[described])]
    return project.near_duplicates.get((vectors.kind, vectors.edition, stamps), find)
