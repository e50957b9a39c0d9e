"""A trained model as one file. It is a stored format: `docs/model-files.md` says how it is kept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import NoneType
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.features.compact import CompactSpace, compacted
from tagfield.features.distances import FeatureSpace
from tagfield.features.kind import FindsRegions, Kind
from tagfield.features.kinds import KINDS, chosen_kind
from tagfield.memory.trainer import MODELS, ModelKey
from tagfield.models.field import Evidence, Field, Space
from tagfield.models.fused.landmarks import fair_to_each_keyword
from tagfield.models.labels import Decided, Labels
from tagfield.models.rules import Rules
from tagfield.regions import PictureRegions, Spot
from tagfield.store.snapshots import load_snapshot, save_snapshot, snapshot_header

FORMAT, VERSION = "tagfield-model", 1
MOST_EXAMPLES = 8000
"""Budget. With its regions, each takes 11 to 19 kB."""


@dataclass(frozen=True)
class Features:
    """What must be the same for two pictures' vectors to be compared."""

    name: str
    source: str
    """A backbone's checkpoint and preprocessing."""
    codebook: Floats | None
    compact: bool
    """Whether the vectors were compared as bytes."""

    @property
    def kind(self) -> Kind:
        return KINDS[self.name]

    def difference(self, name: str, source: str) -> str:
        """In words, how other features differ. What is empty is not known, and so does not."""
        if name not in ("", self.name):
            return f"is for {self.name} features, not {name}"
        if source and self.source not in ("", source):
            return f"is for other {self.name} weights ({self.source}, not {source})"
        return ""

    def space(self, vectors: Floats) -> Space:
        if self.compact:
            return CompactSpace(compacted(vectors), self.name)
        return FeatureSpace(vectors.astype(np.float32), self.kind.blocks)

    def regions(self, records: bytes) -> PictureRegions | None:
        kind = self.kind
        if not records or not isinstance(kind, FindsRegions):
            return None
        return PictureRegions.of(np.frombuffer(records, kind.region_type))


@dataclass(frozen=True)
class StoredKeyword:
    id: int
    path: str
    description: str
    aliases: tuple[str, ...]
    suggestible: bool
    suggestible_below: bool
    uri: str
    category: bool
    one_of: bool


@dataclass(frozen=True)
class StoredExamples:
    """The labelled pictures, by which any release can learn the model again or go on from it."""

    vectors: Floats
    regions: Ints
    """The bytes of their records, or none."""
    contents: Ints
    keywords: Ints
    decisions: Ints
    """(decisions, 3) An example, a keyword, and a position in `Decided`."""
    scope: Ints
    scopes: tuple[Ints, ...]
    spots: Floats
    """(spots, 6) An example, a keyword, and a box."""

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        labels, space = evidence.labels, evidence.space
        rows = np.sort(fair_to_each_keyword(labels, MOST_EXAMPLES))
        at = {row: position for position, row in enumerate(rows.tolist())}
        decisions = [
            (at[row], keyword, state)
            for keyword, groups in labels.decided.items()
            for state, group in enumerate(groups)
            for row in np.intersect1d(group, rows).tolist()
        ]
        spots = [
            (at[row], keyword, *spot)
            for keyword in labels.decided
            for row, spot in evidence.spots.get(keyword, {}).items()
            if row in at
        ]
        regions = evidence.regions.read(rows).tobytes() if evidence.regions else b""
        return cls(
            np.hstack([space.block(name, rows) for name in space.names]).astype(np.float16),
            np.frombuffer(regions, np.uint8),
            evidence.contents[rows],
            labels.keywords,
            np.array(decisions, np.int64).reshape(-1, 3),
            labels.scope[rows],
            tuple(
                np.intersect1d(list(each), labels.keywords).astype(int) for each in labels.scopes
            ),
            np.array(spots, float).reshape(-1, 6),
        )

    def evidence(self, features: Features, ids: Mapping[int, int]) -> Evidence:
        """`ids` renumbers the keywords. Several may become one, and the others are left out."""
        example, keyword, state = self.decisions.T
        keyword = np.array([ids.get(each, -1) for each in keyword.tolist()], np.int64)

        def decided(about: int) -> Decided:
            rows, states = example[keyword == about], state[keyword == about]
            confirmed, rejected, accepted = (np.unique(rows[states == each]) for each in range(3))
            accepted = np.setdiff1d(accepted, confirmed)
            return Decided(confirmed, np.setdiff1d(rejected, [*confirmed, *accepted]), accepted)

        def renumbered(keywords: Iterable[int]) -> frozenset[int]:
            return frozenset(ids[each] for each in keywords if each in ids)

        spots: dict[int, dict[int, Spot]] = {}
        for row, about, *box in self.spots.tolist():
            spots.setdefault(ids.get(about, -1), {})[int(row)] = Spot(*box)
        scopes, rows = list(map(renumbered, self.scopes)), np.arange(len(self.scope))
        labels = Labels({k: decided(k) for k in set(ids.values())}, self.scope, scopes, rows >= 0)
        space, regions = features.space(self.vectors), features.regions(self.regions.tobytes())
        return Evidence(space, labels, rows, self.contents, regions=regions, spots=spots)


@dataclass(frozen=True)
class ModelFile:
    model: str
    parameters: dict[str, float]
    eagerness: float
    features: Features
    vocabulary: tuple[StoredKeyword, ...]
    """Parents come first."""
    rules: Rules
    relatives: dict[int, Ints]
    groups: dict[int, Ints]
    texts: dict[int, Floats] | None
    examples: StoredExamples
    field: Field | None
    """None where it was written by a release whose models' arrays meant something else."""

    def write(self, path: Path) -> None:
        header = {"format": FORMAT, "version": VERSION, "edition": ModelKey.edition}
        save_snapshot(path, self, model=self.model, **header)

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.is_file():
            raise TagfieldError(f"There is no model file {path}.")
        header = snapshot_header(path)
        if header.get("format") != FORMAT:
            raise TagfieldError(f"{path} is damaged, or is no Tagfield model.")
        version, model = header.get("version", ""), header.get("model", "")
        if version.isdecimal() and int(version) > VERSION:
            raise TagfieldError(
                f"{path} is from a newer Tagfield: it has format {version}, and this one reads "
                f"up to {VERSION}. Upgrade Tagfield to open it."
            )
        is_current = header.get("edition") == str(ModelKey.edition)
        file = load_snapshot(
            path, cls, field=MODELS.get(model, NoneType) if is_current else NoneType
        )
        if file is None or (version, model) != (str(VERSION), file.model):
            raise TagfieldError(f"{path} is damaged. Export the model, or copy it, again.")
        try:
            chosen_kind(file.features.name), MODELS[model]
        except (TagfieldError, KeyError):
            needs = f"the {model} model and {file.features.name} features"
            raise TagfieldError(f"{path} is from a newer Tagfield: it needs {needs}.") from None
        return file

    def evidence(self) -> Evidence:
        """The examples, as the model was given them."""
        found = self.examples.evidence(
            self.features, {k: k for k in self.examples.keywords.tolist()}
        )
        relatives = {k: frozenset(others.tolist()) for k, others in self.relatives.items()}
        labels = replace(found.labels, relatives=relatives, groups=self.groups)
        return replace(found, labels=labels, texts=self.texts)
