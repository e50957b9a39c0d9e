"""Scoring labelled pictures as if the model had not seen them."""

from dataclasses import dataclass, replace

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.learning.inference import predictor
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.parallel import blocks, in_parallel

MAX_PICTURES = 10_000
UNSEEN_BLOCK = 160
"""Pictures that are scored together. Each has its own edges: 0.4 MB with 500 keywords."""


@dataclass(frozen=True)
class OutOfFoldScores:
    """Arrays are (pictures, keywords)."""

    pictures: Ints
    keywords: Ints
    labels: Ints
    """+1, -1, or 0 where the person has not said."""
    probability: Floats
    suggested: Bools
    done: Bools
    """Where a done mark covers the keyword."""


def out_of_fold_predictor(project: Project, progress: Progress = silent) -> Predictor:
    """Solving every site's folds takes seconds, so it is kept until the project changes."""
    model = predictor(project, progress)
    field = project.out_of_fold.get(
        (model.evidence, model.fitting), lambda: model.field.out_of_fold(model.evidence, progress)
    )
    return replace(model, field=field)


def out_of_fold_scores(project: Project, progress: Progress = silent) -> OutOfFoldScores:
    """What would be suggested for the labelled pictures, or a sample, were they untagged."""
    model = out_of_fold_predictor(project, progress)
    rows = model.evidence.labels.own.labelled[:MAX_PICTURES]
    return score_as_untagged(model, rows, progress)


def score_as_untagged(model: Predictor, rows: Ints, progress: Progress) -> OutOfFoldScores:
    """A keyword that is never suggested is measured by what it would get."""
    labels = model.evidence.labels
    untagged = replace(model.under(labels.blank()), rules=replace(model.rules, never_suggested=()))
    probability = np.empty((len(rows), len(labels.keywords)), np.float32)
    suggested = np.empty(probability.shape, bool)

    def score(at: Ints) -> None:
        probability[at], suggested[at], _ = untagged.predict(rows[at])

    positions = blocks(np.arange(len(rows)), UNSEEN_BLOCK)
    in_parallel(score, positions, progress, "Scoring labelled pictures")
    taught, done = labels.taught(rows), labels.covered(rows)
    return OutOfFoldScores(rows, labels.keywords, taught, probability, suggested, done)
