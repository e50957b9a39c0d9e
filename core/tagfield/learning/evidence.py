"""Turning a project's decisions, features and keyword texts into the arrays that models take."""

from collections.abc import Iterable

import numpy as np

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.learning.inheriting import Inheritance
from tagfield.learning.regions import region_words
from tagfield.learning.texts import embed, reads_text, subject
from tagfield.memory.trainer import MODELS
from tagfield.memory.vectors import Vectors
from tagfield.models.field import Evidence, Need
from tagfield.models.labels import Labels
from tagfield.models.rules import Pairs, Rules
from tagfield.models.surroundings import Surroundings
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.store.records import RuleKind


def gather_evidence(project: Project, progress: Progress = silent, model: str = "") -> Evidence:
    """For `model`, or the project's own. The same object until something in it has changed."""
    settings, vectors = project.settings, project_vectors(project)
    needs = MODELS[model or settings.model].needs(settings.parameters)
    wants_text = Need.TEXTS in needs and reads_text(project)
    words = region_words(project, vectors, progress) if Need.REGION_WORDS in needs else None
    regions = project.regions.current(vectors) if Need.REGIONS in needs else None
    wants_context = Need.SURROUNDINGS in needs and settings.context

    def surroundings() -> Surroundings | None:
        if not wants_context:
            return None
        keywords = project.labels.modelled(project.catalog)
        return project.surroundings.current(project.captures(), len(vectors.contents), keywords)

    def gather() -> Evidence:
        files = vectors, project.catalog.inherited()
        inheritance = project.inheritance.get(files, lambda: Inheritance.of(project, vectors))
        theirs = [each.labels for each in inheritance.examples]
        with project.database.lock:  # No gesture is halfway while this is held.
            labels = project.labels.gather(project.catalog, vectors.described, theirs)
            prompts = (
                {k: subject(project.vocabulary[k]) for k in labels.decided} if wants_text else {}
            )
            spots = project.catalog.spots()
            around = surroundings()  # Again, since its mentions must be of these very keywords.
        texts = _text_vectors(project, prompts, progress) if wants_text else None
        rows = labels.carried.get("rows", (vectors,), lambda: np.flatnonzero(vectors.ready))
        own = vectors.space, labels, rows, vectors.contents, texts, words, regions, spots, around
        return inheritance.joined(Evidence(*own))

    around = surroundings()
    with project.database.lock:
        inputs = (
            vectors,
            project.catalog.revision,
            project.labels.attended,
            wants_text,
            needs,
            around,
        )
    return project.evidence.get(inputs, gather)


def attend(project: Project, keywords: Iterable[int]) -> bool:
    """Have the model take up unused terms of a large vocabulary. True if there were any."""
    return project.labels.attend(project.catalog, keywords)


def project_vectors(project: Project) -> Vectors:
    if not project.settings.features:
        raise TagfieldError("This project has no features yet. Index it first.")
    return project.vectors.current(project.settings.features)


def project_rules(project: Project, labels: Labels) -> Rules:
    def pairs(kind: RuleKind) -> Pairs:
        stated = ((r.keyword, r.other) for r in project.catalog.rules() if r.kind == kind)
        return tuple(pair for pair in stated if labels.decided.keys() >= set(pair))

    vocabulary = project.vocabulary
    keywords = [vocabulary[keyword] for keyword in labels.decided if keyword in vocabulary]
    rivals = tuple(tuple(children.tolist()) for children in labels.groups.values())
    return Rules(
        pairs(RuleKind.IMPLIES),
        pairs(RuleKind.EXCLUDES) + rivals,
        pairs(RuleKind.MUTED),
        tuple((k.id, k.parent) for k in keywords if k.parent and k.parent in labels.decided),
        tuple(k.id for k in keywords if not vocabulary.is_suggestible(k.id)),
    )


def _text_vectors(
    project: Project, prompts: dict[int, str], progress: Progress
) -> dict[int, Floats]:
    known = project.text_vectors
    if new := list(set(prompts.values()) - known.keys()):
        known.update(zip(new, embed(project, new, progress), strict=True))
    return {keyword: known[text] for keyword, text in prompts.items()}
