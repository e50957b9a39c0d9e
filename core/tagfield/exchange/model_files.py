"""Writing a project's model to a file, and going on from another project's."""

import hashlib
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tagfield.errors import TagfieldError
from tagfield.exchange.applying import describe
from tagfield.exchange.destinations import destination
from tagfield.features.compact import CompactSpace
from tagfield.features.kinds import KINDS, Backbone
from tagfield.formats.records import Term
from tagfield.indexing import IndexReport, index
from tagfield.indexing.sources import wanted_source
from tagfield.learning.evidence import gather_evidence, project_rules, project_vectors
from tagfield.learning.inference import predictor
from tagfield.learning.training import train
from tagfield.memory.inherited import inherited_file, kept_path
from tagfield.memory.model_file import Features, ModelFile, StoredExamples, StoredKeyword
from tagfield.memory.trainer import MODELS
from tagfield.models.labels import Labels
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.atomic import replacing
from tagfield.store.edit import Edit
from tagfield.store.failures import writing
from tagfield.store.records import RuleKind, StepKind
from tagfield.store.vocabulary import Vocabulary
from tagfield.wording import counted

VECTORS_NOTICE = (
    "The file holds vectors of training pictures, with their keywords, but no picture and no "
    "path. Vectors can give away roughly what a picture shows."
)
_PROPERTIES = ("description", "suggestible", "suggestible_below", "uri", "category", "one_of")


@dataclass(frozen=True)
class ModelReport:
    file: str
    model: str
    features: str
    keywords: int
    examples: int
    private: int = 0
    """The keywords that were left out."""

    @classmethod
    def of(cls, path: Path, file: ModelFile, private: int = 0) -> "ModelReport":
        counts = len(file.vocabulary), len(file.examples.scope), private
        return cls(str(path), file.model, file.features.name, *counts)

    def summary(self) -> str:
        held = f"{counted(self.keywords, 'keyword')} and {counted(self.examples, 'example')}"
        left = f", without {counted(self.private, 'private keyword')}" if self.private else ""
        return f"{Path(self.file).name}: {self.model} on {self.features} features, {held}{left}."


def export_model(project: Project, path: Path | None, progress: Progress = silent) -> ModelReport:
    """The model that judges each picture alone, brought up to date, without private keywords."""
    settings, vocabulary, vectors = project.settings, project.vocabulary, project_vectors(project)
    path, evidence = destination(project, path), gather_evidence(project, progress)
    if evidence.region_words is not None:
        raise TagfieldError("A model with region words cannot be exported. Set region_words to 0.")
    private = {keyword for keyword in vocabulary.ids() if vocabulary.is_private(keyword)}
    labels = _without(evidence.labels, private)
    if not len(labels.keywords) or not (labels.present.nnz or evidence.texts):
        raise TagfieldError(
            "There is no model to export: no keyword that may leave has an example."
        )
    evidence = replace(evidence, labels=labels, surroundings=None)
    if private or settings.context:  # Edges, topics and weights all remember a private keyword.
        field = MODELS[settings.model].fit(evidence, settings.parameters, progress)
    else:
        train(project, progress=progress)
        field = predictor(project).field
    codebook, is_compact = (
        project.cache.codebook(vectors.kind),
        isinstance(vectors.space, CompactSpace),
    )
    source = project.cache.source(vectors.kind) if isinstance(KINDS[vectors.kind], Backbone) else ""
    file = ModelFile(
        settings.model,
        settings.parameters,
        settings.eagerness,
        Features(vectors.kind, source, codebook.words if codebook else None, is_compact),
        _concepts(vocabulary, private),
        project_rules(project, labels),
        {keyword: np.array(sorted(others), int) for keyword, others in labels.relatives.items()},
        dict(labels.groups),
        {keyword: evidence.texts[keyword] for keyword in labels.decided}
        if evidence.texts
        else None,
        StoredExamples.of(evidence),
        field,
    )
    file.write(path)
    return ModelReport.of(path, file, len(private))


def use_model(
    project: Project,
    path: Path,
    progress: Progress = silent,
    *,
    weights: Path | None = None,
    apart: bool = False,
) -> tuple[ModelReport, IndexReport]:
    """Take a model's vocabulary, rules and examples as one step. Then index, and learn."""
    file, before = ModelFile.read(path), project.settings
    features = file.features
    weights = weights or (Path(before.weights) if before.weights else None)
    source = wanted_source(project, features.kind, weights)
    if why := features.difference(before.features, source):
        raise TagfieldError(f"{path} {why}. Index this project with the model's features first.")
    for digest in project.catalog.inherited():
        if features.codebook is not None and kept_path(project, digest).is_file():
            words = inherited_file(project, digest).features.codebook
            if words is not None and not np.array_equal(words, features.codebook):
                raise TagfieldError(f"{path} has other visual words than the model in use.")
    digest = _keep(project, path)
    with project.edit(f"Start from {path.name}", StepKind.IMPORT, path.name) as edit:
        is_new, ids = not edit.catalog.decided_keywords(), _take_vocabulary(edit, file)
        edit.inherit(digest, {k: ids[k] for k in file.examples.keywords.tolist()})
    learning = {"model": file.model, "parameters": file.parameters, "eagerness": file.eagerness}
    project.configure(features=features.name, **(learning if is_new else {}))
    report = index(project, progress=progress, weights=weights, apart=apart)
    train(project, everything=True, progress=progress)
    return ModelReport.of(path, file), report


def _without(labels: Labels, keywords: set[int]) -> Labels:
    kept = [keyword for keyword in labels.decided if keyword not in keywords]
    groups = {k: np.intersect1d(labels.groups[k], kept) for k in kept if k in labels.groups}
    return replace(
        labels,
        decided={keyword: labels.decided[keyword] for keyword in kept},
        scopes=[scope - keywords for scope in labels.scopes],
        relatives={k: labels.relatives[k] - keywords for k in kept if k in labels.relatives},
        groups={keyword: children for keyword, children in groups.items() if len(children)},
    )


def _concepts(vocabulary: Vocabulary, private: set[int]) -> tuple[StoredKeyword, ...]:
    shown = (keyword for keyword in vocabulary if keyword.id not in private)
    return tuple(
        StoredKeyword(
            id=each.id,
            path=vocabulary.path(each.id),
            aliases=tuple(vocabulary.aliases(each.id)),
            **{name: getattr(each, name) for name in _PROPERTIES},
        )
        for each in shown
    )


def _keep(project: Project, path: Path) -> str:
    """Copies the file into the project, and returns its digest."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    with writing(kept := kept_path(project, digest)):
        kept.parent.mkdir(exist_ok=True)
        with replacing(kept) as draft:
            shutil.copyfile(path, draft)
    return digest


def _take_vocabulary(edit: Edit, file: ModelFile) -> dict[int, int]:
    """By each of the file's keywords, the project's. What the project has said already stays."""
    catalog, before = edit.catalog, set(edit.catalog.vocabulary.ids())
    ids = {concept.id: edit.keyword_at(concept.path) for concept in file.vocabulary}
    for each in file.vocabulary:
        properties = {name: getattr(each, name) for name in _PROPERTIES}
        term = Term(each.path, aliases=each.aliases, **properties)
        describe(edit, ids[each.id], term, is_new=ids[each.id] not in before)
    ruled = {frozenset((rule.keyword, rule.other)) for rule in catalog.rules()}
    stated = file.rules.excludes[: len(file.rules.excludes) - len(file.groups)]
    kinds = zip(RuleKind, (file.rules.implies, stated, file.rules.muted), strict=True)
    for kind, pairs in kinds:
        for ends in ([ids[end] for end in pair] for pair in pairs):
            if frozenset(ends) not in ruled:
                edit.put("rules", (kind, *ends), ())
    return ids
