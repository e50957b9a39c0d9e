"""Reviewing by picture: those that would teach the model most, by the latest scores."""

from collections.abc import Collection

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.learning.evidence import gather_evidence
from tagfield.memory.sheet import Sheet
from tagfield.models.kernels import mean_distances
from tagfield.models.labels import Labels
from tagfield.models.likeness import relative_distances, representative
from tagfield.models.sampling import sample
from tagfield.project import Project
from tagfield.row_sets import distinct

_SURVEYED = 2500
"""The queue chooses among this many pictures, and remembers as many that were seen."""
_SHARPNESS = 7.0
_WITHIN_OCCASION = 0.5
"""Two pictures of one occasion count as this much as far apart as they look."""


def review_queue(
    project: Project, count: int = 20, among: Ints | None = None, skip: Collection[int] = ()
) -> list[int]:
    """The pictures, not yet done, whose keywords would teach most, without runs of lookalikes.

    The best is typical of many that are unlike any done or skipped picture, and probably has
    keywords with few examples. Asking about the most doubtful pictures does no better than chance.
    With context, occasions take turns, since a picture also teaches about the rest of its own.
    """
    evidence = gather_evidence(project)
    labels, scales = evidence.labels, mean_distances(evidence)
    seen = (labels.scope > 0) | np.isin(np.arange(len(labels.scope)), list(skip))
    rows = evidence.rows if among is None else evidence.rows[np.isin(evidence.rows, among)]
    rows = sample(rows[labels.trainable[rows] & ~seen[rows]], max(_SURVEYED, count))

    occasions = project.occasions()
    own = occasions.of(rows) if project.settings.context else np.zeros(len(rows), np.int64)
    are_several = len(distinct(own)) > 1

    def unlikeness(others: Ints) -> Floats:
        apart = -np.expm1(-_SHARPNESS * relative_distances(evidence.space, scales, others, rows))
        if are_several:
            apart[occasions.of(others)[:, None] == own] *= _WITHIN_OCCASION
        return apart

    apart = unlikeness(rows)
    np.fill_diagonal(apart, 1)
    nearest = unlikeness(sample(evidence.rows[seen[evidence.rows]], _SURVEYED)).min(0, initial=1)
    merit = np.sqrt(_novelty(project.scores.sheet, labels, rows))
    return rows[representative(apart, nearest, count, merit, own)].tolist()


def _novelty(sheet: Sheet, labels: Labels, rows: Ints) -> Floats:
    """What a picture's probable keywords would add to their examples, per decision it will take."""
    chances = sheet.chances(rows, labels.keywords).T
    examples = [len(labels.positives(keyword)) for keyword in labels.keywords.tolist()]
    novelty: Floats = (1 + np.array(examples)) ** -2.0 @ chances / (1 + chances.sum(axis=0))
    return novelty + 1e-12
