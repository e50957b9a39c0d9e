"""A project's model: when it is fitted again, and how it is kept in the cache."""

import secrets
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

import numpy as np

from tagfield.arrays import Ints
from tagfield.memory.memo import Memo
from tagfield.memory.stored import Stored
from tagfield.models.field import Evidence, Field
from tagfield.models.fused.constants import RECENT
from tagfield.progress import Progress
from tagfield.runtime.heap import release_freed
from tagfield.stamps import scramble
from tagfield.store.snapshots import load_snapshot, save_snapshot, snapshot_header


class _Models(Mapping[str, type[Field]]):
    """Each is imported when it is asked for, since a command needs one at most."""

    def __init__(self, classes: dict[str, str]) -> None:
        self._classes = classes

    def __getitem__(self, name: str) -> type[Field]:
        model: type[Field] = resolve_name(f"tagfield.models.{self._classes[name]}")
        return model

    def __iter__(self) -> Iterator[str]:
        return iter(self._classes)

    def __len__(self) -> int:
        return len(self._classes)


MODELS = _Models(
    {
        "fused": "fused.model:Fused",
        "mmcrf": "mmcrf.model:Mmcrf",
        "plsa-crf": "plsa_crf.model:PlsaCrf",
    }
)

REFIT_SHARE = 0.25
REFIT_AT_LEAST = 10
"""The shared parts are fitted again once the labels change by this share and this number."""
REFIT_AT_MOST = RECENT
"""Or by this number alone: `fused` has room for no more pictures between two fits."""


@dataclass(frozen=True)
class ModelKey:
    """What a model must have been made from in order to be used at all."""

    model: str
    features: str
    codebook: int
    context: bool
    edition: int = 4
    """Raised whenever a model's stored arrays change their meaning, to retire those in caches."""


@dataclass(frozen=True)
class Fitting:
    """The circumstances in which the shared parts were last fitted."""

    id: int
    key: ModelKey
    parameters: dict[str, float]
    labels: int
    pictures: int
    regions: bool
    tested: int = 0
    """A stamp of the validation and test pictures, of which nothing may linger."""


@dataclass(frozen=True)
class Trained:
    fitting: Fitting
    field: Field


class Trainer:
    """Holds a project's model. Models are immutable, so one can be read while the next is made."""

    def __init__(self, project: Stored) -> None:
        self._project = project
        self._path = project.cache_directory / "model.safetensors"
        self._lock = threading.Lock()
        self._trained: Trained | None = None
        self._saved: Trained | None = None
        self._sought: ModelKey | None = None
        self._tested = Memo[Ints]()

    @property
    def trained(self) -> Trained | None:
        """The model that suits the project's settings, read from the cache at first."""
        key = self._key()
        with self._lock:
            if self._sought != key:
                self._sought = key
                self._trained = self._saved = load_snapshot(
                    self._path, Trained, field=MODELS[key.model]
                )
            trained = self._trained
        return trained if trained and trained.fitting.key == key else None

    def needs_refit(self, evidence: Evidence) -> bool:
        if (trained := self.trained) is None:
            return True
        fitting, labels = trained.fitting, evidence.labels.size
        enough = min(max(REFIT_SHARE * fitting.labels, REFIT_AT_LEAST), REFIT_AT_MOST)
        return (
            fitting.parameters != self._project.settings.parameters
            or (fitting.labels == 0 and labels > 0)
            or abs(labels - fitting.labels) >= enough
            or len(evidence.rows) > 1.5 * fitting.pictures
            or fitting.regions != (evidence.regions is not None)
            or fitting.tested != self._tested_stamp(evidence)
        )

    def refit(self, evidence: Evidence, progress: Progress) -> Trained:
        """Fit all sites and what they share. `retrain` may run meanwhile, on the old model."""
        key, parameters = self._key(), self._project.settings.parameters
        sizes = evidence.labels.size, len(evidence.rows), evidence.regions is not None
        fitting = Fitting(
            secrets.randbits(62), key, parameters, *sizes, self._tested_stamp(evidence)
        )
        trained = Trained(fitting, MODELS[key.model].fit(evidence, parameters, progress))
        with self._lock:
            self._trained, self._sought = trained, key
        release_freed()
        return trained

    def retrain(self, evidence: Evidence, keywords: Sequence[int], progress: Progress) -> list[int]:
        """Retrain the stale ones among `keywords`, and say which they were."""
        if (before := self.trained) is None:
            return []
        if stale := before.field.stale(evidence, keywords):
            after = replace(before, field=before.field.retrained(evidence, stale, progress))
            with self._lock:
                if self._trained is before:
                    self._trained = after
        return stale

    def save(self, learned: str = "") -> None:
        """`learned` stamps a state of the project in which no site is stale."""
        trained = self._trained
        if trained is not self._saved or (learned and learned != self._saved_stamp()):
            save_snapshot(self._path, trained, learned=learned)
            self._saved = trained

    def is_saved_for(self, learned: str) -> bool:
        """Answers without reading the model. False once it is read, since it may then move on."""
        return self._sought is None and learned == self._saved_stamp()

    def _saved_stamp(self) -> str | None:
        return snapshot_header(self._path).get("learned")

    def _tested_stamp(self, evidence: Evidence) -> int:
        """Evidence from before the latest split has another."""
        catalog, trainable = self._project.catalog, evidence.labels.trainable
        count, inputs = len(trainable), catalog.revision_of("splits")
        rows = self._tested.get((inputs, count), lambda: np.flatnonzero(catalog.tested(count)))
        return int(scramble(rows[~trainable[rows]]).sum()) >> 2

    def _key(self) -> ModelKey:
        settings = self._project.settings
        codebook = self._project.cache.edition(settings.features)
        return ModelKey(settings.model, settings.features, codebook, settings.context)
