"""How much each picture is like another picture, or like a description."""

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.features.compact import CompactSpace
from tagfield.learning.evidence import project_vectors
from tagfield.learning.texts import embed, reads_text
from tagfield.models.field import Space
from tagfield.models.kernels import mean_distances_among
from tagfield.models.likeness import relative_distances
from tagfield.project import Project
from tagfield.runtime.parallel import BLOCK, blocks, in_parallel

_COMPACT_BLOCK = 1 << 15


def likeness_to_picture(project: Project, picture: int) -> Floats:
    """By picture id: 1 for the same pixels, falling towards 0, which means no features."""
    vectors, own = project_vectors(project), np.array([picture])
    if picture >= len(vectors.ready) or not vectors.ready[picture]:
        raise TagfieldError(f"{project.pictures[picture].path} has not been read yet.")
    space, rows = vectors.space, np.flatnonzero(vectors.ready)
    scales = mean_distances_among(space, rows)
    if isinstance(space, CompactSpace):
        cosines = _products(space, rows, space.block(space.names[0], own)[0])
        distances = (1 - cosines).clip(min=0) / scales
    else:
        distances = np.concatenate(
            in_parallel(lambda some: relative_distances(space, scales, own, some)[0], blocks(rows))
        )
    likeness = np.zeros(len(vectors.ready), np.float32)
    likeness[rows] = np.exp(-distances)
    return likeness


def likeness_to_text(project: Project, text: str) -> Floats:
    """By picture id: one plus the cosine to `text`, or 0 for no features."""
    if not reads_text(project):
        raise TagfieldError("Searching by description needs the siglip2 features.")
    vectors, wanted = project_vectors(project), embed(project, [text])[0]
    likeness, rows = np.zeros(len(vectors.ready), np.float32), np.flatnonzero(vectors.ready)
    likeness[rows] = 1 + _products(vectors.space, rows, wanted)
    return likeness


def _products(space: Space, rows: Ints, vector: Floats) -> Floats:
    """(rows,) Each one's dot product with `vector`."""

    def on_block(some: Ints) -> Floats:
        if isinstance(space, CompactSpace):
            return space.products(some, vector)
        return space.block(space.names[0], some) @ vector

    size = _COMPACT_BLOCK if isinstance(space, CompactSpace) else BLOCK
    return np.concatenate([vector[:0], *in_parallel(on_block, blocks(rows, size))])
