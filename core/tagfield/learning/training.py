"""Keeping a project's model up with its decisions."""

import time
import zlib
from dataclasses import dataclass

from tagfield.errors import TagfieldError
from tagfield.learning.evidence import gather_evidence, project_vectors
from tagfield.memory.trainer import MODELS, ModelKey
from tagfield.models.field import Field
from tagfield.progress import Progress, silent
from tagfield.project import Project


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
    state = _state(project)
    evidence, trainer = gather_evidence(project, progress), project.trainer
    keywords = evidence.labels.keywords.tolist()
    if refitted := everything or trainer.needs_refit(evidence):
        before = trainer.trained
        changed = before.field.stale(evidence, keywords) if before else []
        trainer.refit(evidence, progress)
        retrained = [k for k in keywords if k in changed or len(evidence.labels.positives(k))]
    else:
        retrained = trainer.retrain(evidence, keywords, progress)
    trainer.save(state if state == _state(project) else "")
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


def is_trained(project: Project) -> bool:
    return project.trainer.trained is not None


def stale_keywords(project: Project) -> list[int]:
    """The keywords with decisions that the model has not learned from yet."""
    if project.trainer.is_saved_for(_state(project)):
        return []
    evidence, trained = gather_evidence(project), project.trainer.trained
    keywords = evidence.labels.keywords.tolist()
    if trained is None:
        return [k for k in keywords if len(evidence.labels.positives(k))]
    return trained.field.stale(evidence, keywords)


def _state(project: Project) -> str:
    """A stamp of all that evidence is made from, which takes no model's code to make."""
    vectors = project_vectors(project)
    regions = project.regions.current(vectors)
    flags = vectors.described, *([regions.ready] if regions else [])
    features = vectors.edition, [zlib.crc32(each.tobytes()) for each in flags]
    stored = project.journal.next_undo(), project.pictures.last_save, project.settings
    return repr((ModelKey.edition, features, stored))
