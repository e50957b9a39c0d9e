"""Keeping a project's model up with its decisions."""

import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tagfield.errors import TagfieldError
from tagfield.learning.evidence import gather_evidence
from tagfield.models.field import Evidence, Field
from tagfield.models.fused.model import Fused
from tagfield.models.mmcrf.model import Mmcrf
from tagfield.models.plsa_crf.model import PlsaCrf
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.store.snapshots import load_snapshot, save_snapshot

MODELS: dict[str, type[Field]] = {"fused": Fused, "mmcrf": Mmcrf, "plsa-crf": PlsaCrf}

REFIT_SHARE = 0.25
REFIT_AT_LEAST = 10
"""The shared parts are fitted again once the labels change by this share and this number."""


@dataclass(frozen=True)
class Recipe:
    """What a model must have been made from in order to be used at all."""

    model: str
    features: str
    codebook: int
    edition: int = 2
    """Raised whenever a model's stored arrays change their meaning, to retire those in caches."""


@dataclass(frozen=True)
class Fitting:
    """The circumstances in which the shared parts were last fitted."""

    id: int
    recipe: Recipe
    parameters: dict[str, float]
    labels: int
    pictures: int


@dataclass(frozen=True)
class Trained:
    fitting: Fitting
    field: Field


@dataclass(frozen=True)
class TrainingReport:
    retrained: list[int]
    seconds: float
    refitted: bool
    """Whether the shared parts were fitted too."""


def train(
    project: Project,
    model: str | None = None,
    everything: bool = False,
    progress: Progress = silent,
) -> TrainingReport:
    """Retrain what is stale and keep the result. The project remembers `model`."""
    started = time.perf_counter()
    if model is not None:
        choose_model(project, model)
    if not project.settings.features and not len(project.pictures):
        return TrainingReport([], time.perf_counter() - started, refitted=False)
    evidence, trainer = gather_evidence(project, progress), project.part(Trainer)
    keywords = evidence.labels.keywords.tolist()
    if refitted := everything or trainer.needs_refit(evidence):
        before = trainer.trained
        changed = before.field.stale(evidence, keywords) if before else []
        trainer.refit(evidence, progress)
        retrained = [k for k in keywords if k in changed or len(evidence.labels.positives(k))]
    else:
        retrained = trainer.retrain(evidence, keywords, progress)
    trainer.save()
    return TrainingReport(retrained, time.perf_counter() - started, refitted)


def model_named(model: str) -> type[Field]:
    if model not in MODELS:
        raise TagfieldError(f"There is no model “{model}”. Choose from {', '.join(MODELS)}.")
    return MODELS[model]


def choose_model(project: Project, model: str) -> None:
    model_named(model)
    if model != project.settings.model:
        project.configure(model=model, parameters={})


def set_parameter(project: Project, name: str, value: float | None) -> None:
    """Set one of the model's parameters, or with None leave it to the model again."""
    known = {parameter.name: parameter for parameter in MODELS[project.settings.model].PARAMETERS}
    if name not in known:
        raise TagfieldError(f"There is no parameter “{name}”. Choose from {', '.join(known)}.")
    parameters = {n: v for n, v in project.settings.parameters.items() if n != name}
    if value is not None:
        if not known[name].low <= value <= known[name].high:
            raise TagfieldError(f"{name} must be from {known[name].low} to {known[name].high}.")
        parameters[name] = value
    project.configure(parameters=parameters)


def stale_keywords(project: Project) -> list[int]:
    """The keywords with decisions that the model has not learned from yet."""
    evidence, trained = gather_evidence(project), project.part(Trainer).trained
    keywords = evidence.labels.keywords.tolist()
    if trained is None:
        return [k for k in keywords if len(evidence.labels.positives(k))]
    return trained.field.stale(evidence, keywords)


class Trainer:
    """Holds a project's model. Models are immutable, so one can be read while the next is made."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = project.cache_directory / "model.safetensors"
        self._lock = threading.Lock()
        self._trained: Trained | None = None
        self._saved: Trained | None = None
        self._sought: Recipe | None = None

    @property
    def trained(self) -> Trained | None:
        """The model that suits the project's settings, read from the cache at first."""
        recipe = self._recipe()
        with self._lock:
            if self._sought != recipe:
                self._sought = recipe
                self._trained = self._saved = load_snapshot(self._path, _stored(recipe.model))
            trained = self._trained
        return trained if trained and trained.fitting.recipe == recipe else None

    def needs_refit(self, evidence: Evidence) -> bool:
        if (trained := self.trained) is None:
            return True
        fitting, labels = trained.fitting, evidence.labels.size
        return (
            fitting.parameters != self._project.settings.parameters
            or (fitting.labels == 0 and labels > 0)
            or abs(labels - fitting.labels) >= max(REFIT_SHARE * fitting.labels, REFIT_AT_LEAST)
            or len(evidence.rows) > 1.5 * fitting.pictures
        )

    def refit(self, evidence: Evidence, progress: Progress) -> Trained:
        """Fit all sites and what they share. `retrain` may run meanwhile, on the old model."""
        recipe, parameters = self._recipe(), self._project.settings.parameters
        sizes = evidence.labels.size, len(evidence.rows)
        fitting = Fitting(secrets.randbits(62), recipe, parameters, *sizes)
        trained = Trained(fitting, MODELS[recipe.model].fit(evidence, parameters, progress))
        with self._lock:
            self._trained, self._sought = trained, recipe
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

    def save(self) -> None:
        if (trained := self._trained) is not self._saved:
            save_snapshot(self._path, trained)
            self._saved = trained

    def _recipe(self) -> Recipe:
        settings = self._project.settings
        codebook = self._project.cache.codebook_stamp(settings.features)
        return Recipe(settings.model, settings.features, codebook)


def _stored(model: str) -> type[Trained]:
    """`Trained` with its field's class spelled out, which is what reading a snapshot goes by."""
    annotations = {"field": MODELS[model]}
    return dataclass(frozen=True)(type("Trained", (Trained,), {"__annotations__": annotations}))
