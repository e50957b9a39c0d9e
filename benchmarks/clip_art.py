"""The default model on the full Open Clip Art set, against logistic regression.

    python -m benchmarks.clip_art OPENCLIPART

The regression's C is chosen on a fifth of the training pictures.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.accuracy import LEVELS, Protocol, run, share_right
from benchmarks.baselines import logistic_regression
from benchmarks.projects import indexed, vectors_of
from benchmarks.scoring import FIGURES, Answers
from tagfield.cli.console import print_table
from tagfield.evaluation.metrics import mean_average_precision
from tagfield_datasets.collection import LabelledCollection
from tagfield_datasets.openclipart import load_openclipart


def regression(collection: LabelledCollection) -> Answers:
    with indexed(collection, "dinov2") as project:
        vectors = vectors_of(project, collection)
    known, labels = vectors[~collection.is_test], collection.labels[~collection.is_test]
    aside = np.arange(len(known)) % 5 == 0

    def validated(cost: float) -> float:
        scores = logistic_regression(known[~aside], labels[~aside], known[aside], cost)
        return mean_average_precision(labels[aside], scores)

    cost = max((3, 30, 300), key=validated)
    probability = logistic_regression(known, labels, vectors[collection.is_test], cost)
    return Answers(collection, probability, probability >= 0.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openclipart", type=Path)
    clip_art = load_openclipart(parser.parse_args().openclipart)
    runs = {"fused": run(Protocol(clip_art, "dinov2", np.flatnonzero(~clip_art.is_test)))}
    runs["logistic regression"] = regression(clip_art)
    print_table(
        ("model", *FIGURES, *(f"right near {level:.0%}" for level in LEVELS)),
        (
            [name, *each.figures(), *(share_right(each, level) for level in LEVELS)]
            for name, each in runs.items()
        ),
    )
