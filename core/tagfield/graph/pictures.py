"""The pictures behind a node or an edge of the concept graph."""

from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Ints
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.suggesting import latest_for
from tagfield.models.likeness import highest
from tagfield.project import Project
from tagfield.search.decided import where_decided
from tagfield.store.records import State

_RANKED = 300
"""Of a keyword's pictures, this many are scored to find the best."""
_LIKELIEST = 12


@dataclass(frozen=True)
class Showcase:
    pictures: list[int]
    confirmed: bool
    """Otherwise there is no such picture yet, and these are the likeliest."""


def pictures_with(project: Project, *keywords: int) -> list[int]:
    """The pictures on which all of `keywords` are confirmed."""
    shown = project.present()
    each = [shown.fitted(where_decided(project, keyword, State.CONFIRMED)) for keyword in keywords]
    pictures: list[int] = shown.ids[np.all(each, axis=0)[shown.ids]].tolist()
    return pictures


def showcase(project: Project, *keywords: int) -> Showcase:
    """Pictures with all of `keywords`: where there is a model, those that show them best first."""
    pictures = np.array(pictures_with(project, *keywords)[:_RANKED], np.int64)
    if len(pictures) or len(keywords) > 1 or keywords[0] not in project.vocabulary:
        return Showcase(_best_first(project, pictures, np.sort(keywords)).tolist(), True)
    probability, suggested = latest_for(project, keywords[0])
    likeliest = highest(probability, _LIKELIEST)
    return Showcase(likeliest[suggested[likeliest]].tolist(), False)


def _best_first(project: Project, pictures: Ints, keywords: Ints) -> Ints:
    if not project.settings.features or (trained := project.trainer.trained) is None:
        return pictures
    evidence = gather_evidence(project)
    rows = pictures[np.isin(pictures, evidence.rows)]
    if len(rows) == 0 or not np.isin(keywords, evidence.labels.keywords).all():
        return pictures
    scores = trained.field.potentials(evidence, rows, keywords).site_score.min(axis=1)
    return rows[np.argsort(-scores, kind="stable")]
