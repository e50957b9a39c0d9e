"""Learning the visual words of a hand-made kind of features from the project's own pictures."""

import random
from functools import partial
from pathlib import Path

import numpy as np

from tagfield.arrays import Floats, Pixels
from tagfield.features.kind import LearnsCodebook
from tagfield.imaging.decode import read_image
from tagfield.imaging.files import Unreadable
from tagfield.indexing.crashes import Note
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.runtime.child import Child
from tagfield.runtime.parallel import in_parallel
from tagfield.store.features import Codebook
from tagfield.store.records import Status

SAMPLE_SIZE = 300
GROWTH = 3
"""A codebook from less than a full sample is learned again once the collection is this many times
as large. That means describing every picture again, which is cheap while they are so few."""

_SEED = 0
_STAGE = "Learning the collection's visual words"


def current_codebook(
    project: Project, kind: LearnsCodebook, note: Note, child: Child | None, progress: Progress
) -> Floats:
    names = sorted(p.path for p in project.pictures if p.status == Status.PRESENT)
    known = project.cache.codebook(kind.name)
    if known and (known.collection >= SAMPLE_SIZE or len(names) <= GROWTH * known.collection):
        return known.words
    sample = random.Random(_SEED).sample(names, min(len(names), SAMPLE_SIZE))
    note(sample)
    learn = partial(child.run, _learn) if child else _learn
    words, read = learn(kind, project.folder, sample, progress=progress)
    note([])
    project.cache.put_codebook(kind.name, Codebook(words, len(names) * read // max(1, len(sample))))
    return words


def _learn(
    kind: LearnsCodebook, folder: Path, names: list[str], progress: Progress
) -> tuple[Floats, int]:
    """The words, and how many of the files could be read."""

    def read(name: str) -> Pixels | None:
        try:
            return read_image(folder / name, kind.side)
        except Unreadable:
            return None

    pictures = [each for each in in_parallel(read, names, progress, _STAGE) if each is not None]
    progress(_STAGE, 0, 0)
    return kind.learn_codebook(pictures or [np.zeros((1, 1, 3), np.uint8)], _SEED), len(pictures)
