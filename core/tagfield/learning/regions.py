"""The region words of Tian 2017. They are slow, so they are computed only when a model asks."""

import numpy as np

from tagfield.arrays import Floats
from tagfield.indexing.describing import describe_pictures
from tagfield.learning.vectors import VectorLoader, Vectors
from tagfield.progress import Progress
from tagfield.project import Project

KIND = "regions"


class RegionWords:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._loader = VectorLoader(project)
        self._last: tuple[Vectors, Floats] | None = None

    def counts(self, vectors: Vectors, progress: Progress) -> Floats:
        """(picture ids, words) For the pictures of `vectors`, reading those that lack them."""
        if self._last is None or self._last[0] is not vectors:
            describe_pictures(self._project, KIND, progress)
            rows = np.arange(len(vectors.ready))
            self._last = vectors, self._loader.current(KIND).space.block(KIND, rows)
        return self._last[1]
