"""The interface that the three models share.

Each keyword is a site. For each picture a model gives every site a score, and every edge what it
adds to its site's score when the neighbour is on and when it is off. Above zero is "on".
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar, Protocol, Self

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.labels import Labels
from tagfield.models.surroundings import Surroundings
from tagfield.models.voters import Voters
from tagfield.progress import Progress
from tagfield.regions import PictureRegions, Spot
from tagfield.runtime.compiled import compiled


class Space(Protocol):
    """The pictures' features, as one or more named blocks with a base distance each."""

    @property
    def names(self) -> tuple[str, ...]: ...

    def block(self, name: str, rows: Ints) -> Floats:
        """(rows, size)"""

    def distances(self, rows: Ints, columns: Ints) -> Floats:
        """(blocks, rows, columns), in a new array."""

    def distances_from(self, vectors: Floats, columns: Ints) -> Floats:
        """(blocks, vectors, columns) From pictures that are given as their blocks end to end."""

    def distances_among(self, rows: Ints) -> Floats:
        """(blocks, rows, rows) For examples, whose distances will be asked for again."""


class Need(Enum):
    """What a model may ask for in its `Evidence`, beyond vectors and labels."""

    TEXTS = auto()
    REGIONS = auto()
    REGION_WORDS = auto()
    SURROUNDINGS = auto()


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that a model learns from and runs on."""

    space: Space
    labels: Labels
    rows: Ints
    """The pictures to score. A missing one is not among them, though its labels still teach."""
    contents: Ints
    """(pictures,) A stamp that changes when a picture's pixels do."""
    texts: Mapping[int, Floats] | None = None
    """Each keyword's embedding, where the features have a text tower."""
    region_words: Floats | None = None
    """(pictures, words) The region words of Tian 2017, where a model has asked for them."""
    regions: PictureRegions | None = None
    spots: Mapping[int, Mapping[int, Spot]] = field(default_factory=dict)
    """By keyword and picture, where a person has pointed."""
    surroundings: Surroundings | None = None
    """When, where and among what each picture was taken. Without it, each is judged alone."""

    @classmethod
    def from_space(cls, space: Space, labels: Labels) -> Self:
        """Plain arrays, with a row of `space` for each picture of `labels`, and no project."""
        count = len(labels.scope)
        # Stamps that nothing else has, so that no model takes these for pictures it has seen.
        contents = np.random.default_rng().integers(1, 1 << 62, count, np.uint64)
        return cls(space, labels, np.arange(count), contents)

    @property
    def own(self) -> "Evidence":
        """As `Labels.own`."""
        return self._own if self.labels.inherited else self

    @cached_property
    def _own(self) -> "Evidence":
        return replace(self, labels=self.labels.own)

    @cached_property
    def has_features(self) -> Bools:
        """(pictures,)"""

        def find() -> Bools:
            flags = self.labels.trainable.copy()
            flags[self.rows] = True
            return flags

        return self.labels.carried.get("has features", (self.labels.trainable, self.rows), find)

    @cached_property
    def voters(self) -> Voters:
        """The decided pictures that edges between pictures lead to."""
        surroundings = self.surroundings or Surroundings({}, np.zeros_like(self.contents))
        return Voters(surroundings, (self.labels.elsewhere or self.labels).own)

    def context_stamp(self, keyword: int) -> int:
        """Changes with what other pictures, captions and names say of a keyword."""
        if self.surroundings is None:
            return 0
        return int(self.voters.stamps[self.labels.column(keyword)]) >> 2

    def text_stamp(self, keyword: int) -> int:
        """Changes with a keyword's name or description, where the model reads them."""
        return (
            zlib.crc32(self.texts[keyword].tobytes()) if self.texts and keyword in self.texts else 0
        )


@dataclass(frozen=True)
class Edges:
    """One kind of edge potential on a block of pictures."""

    site: Ints
    """(edges,) Keyword ids."""
    neighbour: Ints
    on: Floats
    """(pictures, edges), or (1, edges) where the picture does not matter."""
    off: Floats

    def totals(self, terms: Floats, keywords: Ints) -> Floats:
        """`terms` (pictures, edges) summed into their sites: (pictures, keywords)."""
        totals = np.zeros((len(terms), len(keywords)), np.float32)
        site = keywords.searchsorted(self.site)
        stops = 1 + np.flatnonzero(np.diff(site, append=-1))
        _add_up(totals, site, stops, np.ascontiguousarray(terms, np.float32))
        return totals

    def where(self, keep: Bools) -> "Edges":
        if keep.all():
            return self
        return Edges(self.site[keep], self.neighbour[keep], self.on[:, keep], self.off[:, keep])


@compiled()
def _add_up(totals: Floats, site: Ints, stops: Ints, terms: Floats) -> None:
    """A site's edges mostly follow each other, and such a run is summed before it is stored."""
    for picture in range(len(terms)):
        own, start = terms[picture], 0
        for stop in stops:
            total = np.float32(0)
            for edge in range(np.uint64(start), np.uint64(stop)):
                total += own[edge]
            totals[picture, site[start]] += total
            start = stop


@dataclass(frozen=True)
class Potentials:
    """The potentials of some sites on a block of pictures, each part under its name."""

    keywords: Ints
    """(sites,) Ascending ids."""
    sites: Mapping[str, Floats]
    """Each (pictures, sites)."""
    edges: Mapping[str, Edges]

    @property
    def site_score(self) -> Floats:
        return sum(self.sites.values(), np.zeros(1, np.float32))

    def score(self, on: Bools, keywords: Ints) -> Floats:
        """(pictures, sites) Site plus edges, given which of `keywords` are `on` in each picture."""
        score = self.site_score
        for edges in self.edges.values():
            terms = np.where(on[:, keywords.searchsorted(edges.neighbour)], edges.on, edges.off)
            score += edges.totals(terms, self.keywords)
        return score


@dataclass(frozen=True)
class Inference:
    """Each (pictures, keywords)."""

    on: Bools
    score: Floats
    """Equals `Potentials.score` given `on`."""
    probability: Floats


@dataclass(frozen=True)
class Parameter:
    """A setting that a person may change under Advanced."""

    name: str
    title: str
    default: float
    low: float
    high: float


class Field(Protocol):
    """A trained model: a frozen dataclass of numbers, arrays, dicts and other such dataclasses.

    It holds all that it scores by, so it answers for any evidence with the same kind of features,
    and for keywords that were added after it was fitted. It knows no rules and no hierarchy.
    """

    PARAMETERS: ClassVar[tuple[Parameter, ...]]

    @classmethod
    def needs(cls, parameters: Mapping[str, float]) -> frozenset[Need]:
        """What to put in its evidence, where the features can give it."""

    @classmethod
    def fit(cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress) -> Self:
        """Fit the sites and all that they share. `parameters` holds those that a person set."""

    def stale(self, evidence: Evidence, keywords: Sequence[int]) -> list[int]:
        """Those of `keywords` whose examples are no longer what their site was trained on."""

    def retrained(self, evidence: Evidence, keywords: Sequence[int], progress: Progress) -> Self:
        """The model with these sites trained again, and the shared parts as they are."""

    def stamp(self, keyword: int) -> int:
        """Changes whenever `retrained` changes this keyword's potentials."""

    def out_of_fold(self, evidence: Evidence, progress: Progress) -> "Field":
        """A model whose potentials on a training picture come from not having seen it."""

    def potentials(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Potentials: ...

    def infer(self, potentials: Potentials, known: Ints) -> Inference:
        """Settle all sites, holding the +1 and -1 of `known` (pictures, keywords) fixed."""

    def probability(self, score: Floats, keywords: Ints) -> Floats:
        """(pictures, keywords) From scores alone, for updating a few sites without `infer`."""

    def cutoffs(self, keywords: Ints, eagerness: float) -> Floats | None:
        """The probability from which each keyword is suggested; None if being on decides."""

    def influences(self, evidence: Evidence, row: int, keyword: int) -> tuple[Ints, Floats]:
        """The training pictures behind a site's score on a picture, and how hard each pushes."""

    def reliance(self, evidence: Evidence, keyword: int) -> dict[str, float]:
        """Each block's share in a keyword's own metric; empty where there is no choice."""
