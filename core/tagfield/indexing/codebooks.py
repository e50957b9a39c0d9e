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
from tagfield.indexing.links import is_decided
from tagfield.memory.inherited import inherited_file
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
    offline = project.offline()
    columns = project.pictures.columns
    online = columns.having(Status.PRESENT) & ~columns.under(offline)
    known = project.cache.codebook(kind.name)
    for digest in project.catalog.inherited():
        # Its examples cannot be described again, so its words stay.
        theirs = inherited_file(project, digest).features
        if theirs.name == kind.name and theirs.codebook is not None:
            if not (known and np.array_equal(known.words, theirs.codebook)):
                project.cache.put_codebook(kind.name, Codebook(theirs.codebook, SAMPLE_SIZE))
            return theirs.codebook
    if known and (offline or not _is_outgrown(project, known, int(online.sum()))):
        return known.words
    names = sorted(picture.path for picture in columns.where(online))
    sample = random.Random(_SEED).sample(names, min(len(names), SAMPLE_SIZE))
    note(sample)
    learn = partial(child.run, _learn) if child else _learn
    words, read = learn(kind, [project.file(name) for name in sample], progress=progress)
    note([])
    project.cache.put_codebook(kind.name, Codebook(words, len(names) * read // max(1, len(sample))))
    return words


def _is_outgrown(project: Project, codebook: Codebook, pictures: int) -> bool:
    """Never while a missing picture teaches: it could not be described again."""
    if codebook.collection >= SAMPLE_SIZE or pictures <= GROWTH * codebook.collection:
        return False
    missing = (p for p in project.pictures.having(Status.MISSING) if p.content)
    return not any(is_decided(project.catalog, picture.id) for picture in missing)


def _learn(kind: LearnsCodebook, files: list[Path], progress: Progress) -> tuple[Floats, int]:
    """The words, and how many of the files could be read."""

    def read(file: Path) -> Pixels | None:
        try:
            return read_image(file, kind.side)
        except Unreadable:
            return None

    pictures = [each for each in in_parallel(read, files, progress, _STAGE) if each is not None]
    progress(_STAGE, 0, 0)
    return kind.learn_codebook(pictures or [np.zeros((1, 1, 3), np.uint8)], _SEED), len(pictures)
