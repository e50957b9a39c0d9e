"""Turning a project's decisions, features and keyword texts into the arrays that models take."""

import threading
from functools import reduce

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.learning.regions import RegionWords
from tagfield.learning.texts import embed, reads_text, subject
from tagfield.learning.vectors import VectorLoader, Vectors
from tagfield.models.field import Evidence
from tagfield.models.labels import Decided, Labels
from tagfield.models.plsa_crf.model import REGION_WORDS
from tagfield.models.rules import Pairs, Rules
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.store.catalog import Catalog
from tagfield.store.records import RuleKind, Source, State


def gather_evidence(project: Project, progress: Progress = silent, model: str = "") -> Evidence:
    """For `model`, or the project's own. The same object until something in it has changed."""
    return project.part(_Gatherer).evidence(progress, model or project.settings.model)


def project_vectors(project: Project) -> Vectors:
    if not project.settings.features:
        raise TagfieldError("This project has no features yet. Index it first.")
    return project.part(VectorLoader).current(project.settings.features)


def project_rules(project: Project, labels: Labels) -> Rules:
    def pairs(kind: RuleKind) -> Pairs:
        stated = ((r.keyword, r.other) for r in project.catalog.rules() if r.kind == kind)
        return tuple(pair for pair in stated if labels.decided.keys() >= set(pair))

    return Rules(pairs(RuleKind.IMPLIES), pairs(RuleKind.EXCLUDES), pairs(RuleKind.MUTED))


class _Gatherer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._last: tuple[tuple[object, ...], Evidence] | None = None
        self._stored: dict[int, tuple[tuple[int, int], Decided]] = {}
        self._embeddings: dict[str, Floats] = {}

    def evidence(self, progress: Progress, model: str) -> Evidence:
        project = self._project
        with self._lock:
            vectors = project_vectors(project)
            wants_text = reads_text(project) and model == "fused"
            wants_regions = model == "plsa-crf" and project.settings.parameters.get(REGION_WORDS)
            regions = project.part(RegionWords).counts(vectors, progress) if wants_regions else None
            with project.database.lock:  # No gesture is halfway while this is held.
                catalog = project.catalog
                inputs = (vectors, catalog.revision, wants_text, regions is None)
                if self._last and self._last[0] == inputs:
                    return self._last[1]
                labels = self._labels(catalog, vectors.ready)
                prompts = {k.id: subject(k) for k in catalog.vocabulary} if wants_text else {}
            if new := list(set(prompts.values()) - self._embeddings.keys()):
                self._embeddings.update(zip(new, embed(project, new, progress), strict=True))
            texts = (
                {keyword: self._embeddings[text] for keyword, text in prompts.items()}
                if wants_text
                else None
            )
            rows = np.flatnonzero(vectors.ready)
            evidence = Evidence(vectors.space, labels, rows, vectors.contents, texts, regions)
            self._last = inputs, evidence
            return evidence

    def _labels(self, catalog: Catalog, ready: Bools) -> Labels:
        vocabulary, count = catalog.vocabulary, len(ready)
        stored = {k: self._decided(catalog, k, count) for k in vocabulary.ids()}
        decided, relatives = dict(stored), {}
        for keyword in stored:
            above, below = vocabulary.ancestors(keyword), vocabulary.descendants(keyword)
            if above or below:
                relatives[keyword] = frozenset(above + below)
                decided[keyword] = _implied(
                    [stored[k] for k in (keyword, *below)], [stored[k] for k in (keyword, *above)]
                )
        done = np.fromiter(catalog.done, np.int64)
        used, scope_of_done = np.unique(
            np.fromiter(catalog.done.values(), int), return_inverse=True
        )
        scope = np.zeros(count, np.int64)
        scope[done[done < count]] = 1 + scope_of_done[done < count]
        scopes = [frozenset[int](), *(catalog.scopes[each] for each in used.tolist())]
        trainable = ready.copy()
        trainable[[picture for picture in catalog.held_out if picture < count]] = False
        return Labels(decided, scope, scopes, trainable, relatives)

    def _decided(self, catalog: Catalog, keyword: int, count: int) -> Decided:
        """Pictures from `count` on were found after the vectors were last gathered."""
        inputs, kept = (catalog.revision_of(keyword), count), self._stored.get(keyword)
        if kept is None or kept[0] != inputs:
            groups: tuple[list[int], ...] = ([], [], [])
            for picture, (state, source) in catalog.decisions_about(keyword).items():
                if picture < count:
                    group = 1 if state == State.REJECTED else 2 if source == Source.BULK else 0
                    groups[group].append(picture)
            decided = Decided(*(np.array(sorted(group), np.int64) for group in groups))
            kept = self._stored[keyword] = inputs, decided
        return kept[1]


def _implied(downward: list[Decided], upward: list[Decided]) -> Decided:
    """A keyword is confirmed with any keyword below it, and rejected with any above it."""

    def union(groups: list[Ints]) -> Ints:
        return reduce(np.union1d, groups)

    confirmed = union([each.confirmed for each in downward])
    accepted = np.setdiff1d(union([each.accepted for each in downward]), confirmed)
    rejected = np.setdiff1d(union([each.rejected for each in upward]), union([confirmed, accepted]))
    return Decided(confirmed, rejected, accepted)
