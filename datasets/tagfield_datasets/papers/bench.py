"""What the experiments work on: a collection's split, its labels and its cached features."""

import hashlib
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

import numpy as np

from tagfield.arrays import Floats, Ints, Pixels
from tagfield.features.distances import FeatureSpace
from tagfield.features.kind import Kind, LearnsCodebook
from tagfield.imaging.decode import read_image
from tagfield.models.labels import Labels
from tagfield.progress import Progress
from tagfield.runtime.atomic import replacing
from tagfield.runtime.directories import cache_directory
from tagfield.runtime.parallel import in_parallel
from tagfield_datasets.collection import LabelledCollection

_CODEBOOK_PICTURES = 300


class HandMade(Kind, LearnsCodebook, Protocol):
    """A kind of features that needs no download."""


class Bench:
    def __init__(self, collection: LabelledCollection, progress: Progress) -> None:
        self.collection = collection
        self.progress = progress
        self.labels = collection.labels
        self.train: Ints = np.flatnonzero(~collection.is_test)
        self.test: Ints = np.flatnonzero(collection.is_test)

    def shuffled(self, seed: int) -> tuple[Ints, Labels]:
        """The training pictures in a seed's order and then the test ones, with their labels.

        Those of the test pictures are hidden, and they are kept out of training.
        """
        order = np.concatenate([np.random.default_rng(seed).permutation(self.train), self.test])
        done = ~self.collection.is_test[order]
        labels = Labels.from_matrix(self.labels[order] & done[:, None], done)
        return order, replace(labels, trainable=done)

    def space(self, kind: HandMade) -> FeatureSpace:
        """Every picture's features, with a codebook from training pictures alone.

        They are kept in the user's cache, since the collection's folder may be read-only.
        """
        path = self._cache_path(kind)
        if not path.exists():
            vectors = self._describe(kind)
            with replacing(path) as draft:
                np.save(draft, vectors)
        return FeatureSpace(np.load(path).astype(np.float32), kind.blocks)

    def _describe(self, kind: HandMade) -> Floats:
        """At half precision, as a project stores them."""

        def read(picture: int) -> Pixels:
            return read_image(self.collection.root / self.collection.pictures[picture], kind.side)

        self.progress("Learning visual words", 0, 0)
        sample = np.random.default_rng(0).permutation(self.train)[:_CODEBOOK_PICTURES]
        codebook = kind.learn_codebook([read(picture) for picture in sample], 0)
        describer = kind.load(codebook, None, self.progress)
        vectors = in_parallel(
            lambda picture: describer.describe(read(picture)).vector,
            range(len(self.labels)),
            self.progress,
            "Describing pictures",
        )
        return np.array(vectors, np.float16)

    def _cache_path(self, kind: HandMade) -> Path:
        root = self.collection.root
        files = [(name, (root / name).stat().st_size) for name in self.collection.pictures]
        key = repr((version("tagfield"), kind.blocks, files)).encode()
        directory = cache_directory() / "benchmarks"
        directory.mkdir(exist_ok=True)
        return directory / f"{hashlib.sha256(key).hexdigest()[:16]}.npy"
