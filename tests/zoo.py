"""A project whose features are made up, so that what it should learn is known exactly."""

from dataclasses import dataclass

import numpy as np

from tagfield.features.kinds import KINDS
from tagfield.project import Project
from tagfield.store.records import Picture, Source, State
from tests.scenes import scenes

NAMES = ("tiger", "cat", "jet", "sky", "boat", "water")
PICTURES, DONE = 240, 160


@dataclass
class Zoo:
    project: Project
    ids: np.ndarray
    vectors: np.ndarray
    truth: np.ndarray

    def keyword(self, name):
        return self.project.vocabulary.require(name)

    def having(self, name, present=True, tagged=False):
        """The ids of the untagged, or tagged, pictures that truly show a keyword, or do not."""
        chosen = (self.truth[:, NAMES.index(name)] == present) & ((self.ids <= DONE) == tagged)
        return self.ids[chosen].tolist()

    def path(self, picture):
        return self.project.pictures[picture].path


def make_zoo(folder, done=DONE, kind="dinov2", noise=1.0):
    vectors, truth = scenes(PICTURES, noise=noise)
    vectors[-1] = vectors[-2]
    truth[-1] = truth[-2]
    vectors = np.pad(vectors, ((0, 0), (0, KINDS[kind].blocks[0].size - vectors.shape[1])))
    project = Project(folder)
    pictures = project.pictures.save(
        Picture(0, f"{'old' if n <= DONE else 'new'}/{n}.jpg", content=f"c{n}", taken=f"{3000 - n}")
        for n in range(1, PICTURES + 1)
    )
    project.cache.put_vectors(kind, zip((p.content for p in pictures), vectors, strict=True))
    project.configure(features=kind)
    ids = np.array([picture.id for picture in pictures])
    if done:
        with project.edit("Import") as edit:
            keywords = [edit.keyword(name) for name in NAMES]
            for row, column in zip(*np.nonzero(truth[:done]), strict=True):
                edit.decide(int(ids[row]), keywords[column], State.CONFIRMED, Source.IMPORTED)
            edit.mark_done(ids[:done].tolist(), keywords)
    return Zoo(project, ids, vectors, truth)
