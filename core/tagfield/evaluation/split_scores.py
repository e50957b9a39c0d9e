"""Scoring the validation or test pictures with the model that the others have taught."""

import numpy as np

from tagfield.errors import TagfieldError
from tagfield.learning.out_of_fold import MAX_PICTURES, OutOfFoldScores, score_as_untagged
from tagfield.models.labels import scramble
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.splits import Split


def score_split(
    project: Project, model: Predictor, split: Split, progress: Progress
) -> OutOfFoldScores:
    """Its labelled pictures, or a sample of them, each as if it were untagged."""
    if split == Split.TRAIN:
        raise TagfieldError("Training pictures are cross-validated. Choose validation or test.")
    members = [picture for picture, its in project.catalog.splits.copy().items() if its == split]
    rows = np.intersect1d(model.evidence.rows, np.array(members, np.int64))
    rows = rows[model.evidence.labels.has_label[rows]]
    if not len(rows):
        raise TagfieldError(f"No labelled picture is in the {split} split.")
    return score_as_untagged(model, rows[np.argsort(scramble(rows))][:MAX_PICTURES], progress)
