"""The kinds of features that a project can use. To add one, write a `Kind` and list it in `KINDS`.

Each imports its code inside its methods, so that naming the kinds loads no heavy library.
"""

import re
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tagfield.arrays import Floats, Pixels
from tagfield.errors import TagfieldError
from tagfield.features import palette
from tagfield.features.backbones.weights import DINOV2, SIGLIP2, Publication
from tagfield.features.kind import Block, Describer, Description, Kind, Metric
from tagfield.progress import Progress
from tagfield.regions import record_type


class Backbone(Kind):
    """A published network's embedding, with the picture's palette beside it."""

    embedding_size: int
    colour_share: float
    """The weight of the palette in the cosine of two vectors."""
    publication: Publication
    preprocessing = 1
    """Raise this when pixels become a vector in another way, so that cached ones are made again.
    Quantisation and the device do not count: vectors made either way can be compared."""
    region_count: int
    region_size: int

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (Block(self.name, self.embedding_size + palette.SIZE, "cosine"),)

    @property
    def region_type(self) -> np.dtype:
        return record_type(self.region_count, self.region_size)

    def load(self, codebook: Floats | None, weights: Path | None, progress: Progress) -> Describer:
        network = self._load_network(weights, progress)

        def describe(pixels: Pixels) -> Description:
            embedding, regions = network.describe(pixels)
            vector = palette.joined(embedding, palette.palette(pixels), self.colour_share)
            return Description(vector, regions)

        return Describer(describe, network.side, network.device)

    @abstractmethod
    def _load_network(self, weights: Path | None, progress: Progress) -> Describer:
        """Gives the embedding, without the palette, and the regions."""


class Siglip2(Backbone):
    name = "siglip2"
    title = "Knows words (SigLIP 2)"
    description = (
        "Suggests a keyword as soon as you type it, with no examples, and searches by "
        "description. The most accurate, and the best start where there are few keywords."
    )
    download_megabytes = 1535
    seconds_per_picture = 0.25
    embedding_size = 768
    colour_share = 0.09
    publication = SIGLIP2
    region_count = 22
    region_size = 768

    def embed_texts(self, texts: Sequence[str], weights: Path | None, progress: Progress) -> Floats:
        from tagfield.features.backbones.text import embed_texts

        return palette.colourless(embed_texts(texts, progress, weights), self.colour_share)

    def keeps_texts(self, texts: Sequence[str], weights: Path | None) -> list[bool]:
        from tagfield.features.backbones.text import keeps_texts

        return keeps_texts(texts, weights)

    def _load_network(self, weights: Path | None, progress: Progress) -> Describer:
        from tagfield.features.backbones.siglip2 import describer

        return describer(self.region_count, weights, progress)


class Dinov2(Backbone):
    name = "dinov2"
    title = "Learns from examples (DINOv2)"
    description = (
        "Learns each keyword from a handful of pictures that you confirm. "
        "Quick, and good where many pictures have keywords already."
    )
    download_megabytes = 88
    seconds_per_picture = 0.12
    embedding_size = 768
    colour_share = 0.27
    publication = DINOV2
    region_count = 24
    region_size = 384

    def _load_network(self, weights: Path | None, progress: Progress) -> Describer:
        from tagfield.features.backbones.dinov2 import describer

        return describer(self.region_count, weights, progress)


class Classic(Kind):
    name = "classic"
    title = "Colour and texture (classic)"
    description = (
        "Works without any download. Needs many examples of each keyword, "
        "and is much less accurate."
    )
    download_megabytes = 0
    seconds_per_picture = 0.06
    blocks = (
        Block("gist", 1024, "l2"),
        Block("rgb", 512, "l1"),
        Block("lab", 512, "l1"),
        Block("hsv", 512, "l1"),
        Block("sift", 1024, "chi2"),
    )
    """Caches and model files rest on these sizes. Asking the descriptors would import OpenCV."""

    @property
    def side(self) -> int:
        from tagfield.features import classic

        return classic.SIDE

    def learn_codebook(self, pictures: Sequence[Pixels], seed: int) -> Floats:
        from tagfield.features import classic

        return classic.learn_codebook(pictures, seed)

    def load(self, codebook: Floats | None, weights: Path | None, progress: Progress) -> Describer:
        from tagfield.features import classic

        assert codebook is not None
        return Describer(lambda pixels: Description(classic.describe(pixels, codebook)), self.side)


class RegionWordsKind(Kind):
    name = "regions"
    title = "Regions"
    description = "The visual words of Tian 2017, computed when the plsa-crf model asks for them."
    download_megabytes = 0
    seconds_per_picture = 0.2

    @property
    def side(self) -> int:
        from tagfield.features import regions

        return regions.SIDE

    @property
    def blocks(self) -> tuple[Block, ...]:
        from tagfield.features import regions

        return regions.BLOCKS

    def learn_codebook(self, pictures: Sequence[Pixels], seed: int) -> Floats:
        from tagfield.features import regions

        return regions.learn_codebook(pictures, seed)

    def load(self, codebook: Floats | None, weights: Path | None, progress: Progress) -> Describer:
        from tagfield.features import regions

        assert codebook is not None
        return Describer(lambda pixels: Description(regions.describe(pixels, codebook)), self.side)


class Own(Kind):
    """Vectors that a person brings. Reading a picture gives it only a digest and a thumbnail."""

    description = "The vectors that you imported. A new picture needs a row of its own."
    download_megabytes = 0
    seconds_per_picture = 0.03
    BY_DIRECTION = 16
    """Set. From this width they are embeddings, whose length means little; below, measurements."""

    def __init__(self, width: int, name: str = "") -> None:
        self.name, self.title = name or f"own-{width}", f"Your own ({width:,} values)"
        self._width = width

    @property
    def blocks(self) -> tuple[Block, ...]:
        metric: Metric = "cosine" if self._width >= self.BY_DIRECTION else "squared"
        return (Block(self.name, self._width, metric),)

    def load(self, codebook: Floats | None, weights: Path | None, progress: Progress) -> Describer:
        return Describer(lambda _: Description(np.zeros(1, np.float32)), side=1)

    def comparable(self, vectors: Floats, names: Sequence[str]) -> Floats:
        """`vectors` (names, size) as the models take them. Refuses what they cannot take."""
        most = np.finfo(np.float32 if self.gives_unit_vectors else np.float16).max
        values = vectors.astype(np.float64)
        if len(bad := np.flatnonzero(~(np.abs(values) <= most).all(axis=1))):
            what = (
                f"a value beyond {most:g}"
                if np.isfinite(values[bad[0]]).all()
                else "NaN or infinity"
            )
            others = f" So do {len(bad) - 1:,} more." if len(bad) > 1 else ""
            raise TagfieldError(f"The vector of {names[bad[0]]} holds {what}.{others}")
        if self.gives_unit_vectors:
            values[~values.any(axis=1)] = 1  # Zeros have no direction, but are like each other.
            values /= np.linalg.norm(values, axis=1, keepdims=True)
        return values.astype(np.float32)


OWN = "own"
"""Stands for a project's own features of whatever width, and for reading pictures without any."""
_OWN_NAME = re.compile(r"own-([1-9][0-9]{0,8})")


class _Kinds(dict[str, Kind]):
    def __missing__(self, name: str) -> Kind:
        if found := _OWN_NAME.fullmatch(name):
            return self.setdefault(name, Own(int(found[1])))
        raise KeyError(name)


KINDS = _Kinds(
    (k.name, k) for k in (Siglip2(), Dinov2(), Classic(), RegionWordsKind(), Own(1, OWN))
)

CHOICES = ("siglip2", "dinov2", "classic")
"""The kinds that a person chooses between."""
DEFAULT_KIND = "dinov2"


def chosen_kind(name: str) -> Kind:
    if name.strip().lower() not in CHOICES and not _OWN_NAME.fullmatch(name):
        raise TagfieldError(f"There are no “{name}” features. Choose from {', '.join(CHOICES)}.")
    return KINDS[name.strip().lower()]
