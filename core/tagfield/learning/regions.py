"""The region words of Tian 2017. They are slow, so they are computed only when a model asks."""

import numpy as np

from tagfield.arrays import Floats
from tagfield.memory.vectors import Vectors
from tagfield.progress import Progress
from tagfield.project import Project

KIND = "regions"


def region_words(project: Project, vectors: Vectors, progress: Progress) -> Floats:
    """(picture ids, words) For the pictures of `vectors`, reading those that lack them."""
    from tagfield.indexing.describing import describe_pictures  # Loads all the decoders.

    def count() -> Floats:
        describe_pictures(project, KIND, progress)
        rows = np.arange(len(vectors.ready))
        return project.region_vectors.current(KIND).space.block(KIND, rows)

    return project.region_words.get(vectors, count)
