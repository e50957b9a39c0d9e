"""Scoring a project's suggestions against a collection's test labels."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.projects import keyword_ids, picture_ids
from tagfield.arrays import Bools, Floats
from tagfield.evaluation.metrics import annotation_quality, mean_average_precision, top_k
from tagfield.learning.suggesting import suggest
from tagfield.project import Project
from tagfield_datasets.collection import LabelledCollection
from tagfield_datasets.corel5k import load_corel5k


@dataclass(frozen=True)
class Answers:
    """What `suggest` says of the test pictures. Arrays are (test pictures, all keywords)."""

    collection: LabelledCollection
    probability: Floats
    suggested: Bools

    @property
    def truth(self) -> Bools:
        return self.collection.labels[self.collection.is_test]

    def mean_average_precision(self) -> float:
        """Over the keywords that occur in both splits, as the other figures are."""
        scored = self.collection.in_both_splits()
        return mean_average_precision(self.truth[:, scored], self.probability[:, scored])

    def f1_of_top_five(self) -> float:
        scored = self.collection.in_both_splits()
        return annotation_quality(self.truth[:, scored], top_k(self.probability[:, scored], 5)).f1

    def f1_of_suggested(self) -> float:
        scored = self.collection.in_both_splits()
        return annotation_quality(self.truth[:, scored], self.suggested[:, scored]).f1

    def figures(self) -> list[str]:
        values = self.mean_average_precision(), self.f1_of_top_five(), self.f1_of_suggested()
        return [f"{value:.3f}" for value in values]


FIGURES = ("mAP", "F1, top 5", "F1, suggested")


def answers_of(project: Project, collection: LabelledCollection) -> Answers:
    pictures = picture_ids(project, collection)[collection.is_test].tolist()
    rows = {picture: row for row, picture in enumerate(pictures)}
    columns = {k: column for column, k in enumerate(keyword_ids(project, collection).tolist())}
    probability = np.zeros((len(rows), len(columns)))
    suggested = np.zeros(probability.shape, bool)
    for picture, ranked in suggest(project, pictures):
        keywords, chances, marks = zip(*ranked, strict=True)
        cells = rows[picture], [columns[keyword] for keyword in keywords]
        probability[cells], suggested[cells] = chances, marks
    return Answers(collection, probability, suggested)


def corel5k_parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments of a benchmark whose first is the Corel5k folder, given back loaded."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corel5k", type=lambda folder: load_corel5k(Path(folder)))
    return parser
