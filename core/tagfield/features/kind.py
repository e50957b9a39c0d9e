"""What the program asks of a kind of features. `kinds.py` lists those that there are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np

from tagfield.arrays import Floats, Pixels
from tagfield.progress import Progress

Metric = Literal["cosine", "squared", "l2", "l1", "chi2"]


@dataclass(frozen=True)
class Block:
    """One stretch of a picture's vector, and how two of them are compared."""

    name: str
    size: int
    metric: Metric


class Description(NamedTuple):
    vector: Floats
    """The kind's blocks, end to end."""
    regions: bytes = b""
    """One record, from a kind that `FindsRegions`."""


@dataclass(frozen=True)
class Describer:
    """Describes pixels of at most `side`, on any thread."""

    describe: Callable[[Pixels], Description]
    side: int
    device: str = "CPU"


class Kind(Protocol):
    """A way to give each picture a vector. It is sent to other processes, so it holds no model."""

    name: str
    title: str
    description: str
    download_megabytes: int
    seconds_per_picture: float
    """On one core of a laptop, with the decoding of a camera's JPEG: a guide, not a measurement."""

    @property
    def blocks(self) -> tuple[Block, ...]: ...

    def load(self, codebook: Floats | None, weights: Path | None, progress: Progress) -> Describer:
        """Gets ready to describe pictures. A backbone may have to be downloaded first."""

    @property
    def size(self) -> int:
        """The length of a picture's vector."""
        return sum(block.size for block in self.blocks)

    @property
    def gives_unit_vectors(self) -> bool:
        return [block.metric for block in self.blocks] == ["cosine"]


@runtime_checkable
class LearnsCodebook(Protocol):
    """A kind whose `load` needs visual words, learned from the project's own pictures."""

    name: str

    @property
    def side(self) -> int:
        """The longer side of the pictures to learn from."""

    def learn_codebook(self, pictures: Sequence[Pixels], seed: int) -> Floats: ...


@runtime_checkable
class FindsRegions(Protocol):
    """A kind that also describes the parts of a picture."""

    @property
    def region_type(self) -> np.dtype:
        """A `regions.record_type`."""


@runtime_checkable
class ReadsText(Protocol):
    """A kind that can match pictures against words."""

    def embed_texts(self, texts: Sequence[str], weights: Path | None, progress: Progress) -> Floats:
        """(texts, size) Each one's dot product with a picture's vector is their match."""

    def keeps_texts(self, texts: Sequence[str], weights: Path | None) -> list[bool]:
        """Whether each was embedded before, so that asking again costs nothing."""
