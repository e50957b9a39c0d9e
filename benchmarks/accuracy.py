"""Accuracy and calibration of the default model, beside kernel ridge regression. Context is off.

    python -m benchmarks.accuracy COREL5K COCO PHOTO_ARCHIVE [--only TEXT] [--as-bytes]

`--only` keeps the rows whose name has that text. With `--as-bytes` the vectors are held as in a
large collection.
"""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.baselines import kernel_ridge
from benchmarks.projects import import_labels, indexed, keyword_ids, vectors_of
from benchmarks.scoring import FIGURES, Answers, answers_of, corel5k_parser
from tagfield.arrays import Bools, Ints
from tagfield.cli.console import print_table
from tagfield.learning.training import train
from tagfield.memory import vectors
from tagfield_datasets.collection import LabelledCollection
from tagfield_datasets.listed import load_listed

LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)


class Protocol(NamedTuple):
    collection: LabelledCollection
    features: str
    rows: Ints
    """The pictures whose labels are imported."""
    hide: bool = False
    """Whether half of the true keywords are left out, and the rest imported as partial."""

    @property
    def labels(self) -> Bools:
        chance = np.random.default_rng(0).random(self.collection.labels.shape)
        return self.collection.labels & (chance < (0.5 if self.hide else 1))


def run(protocol: Protocol) -> Answers:
    collection, features, rows, hide = protocol
    with indexed(collection, features) as project:
        project.configure(context=False)
        keyword_ids(project, collection)
        if len(rows):
            import_labels(project, collection, rows, protocol.labels, complete=not hide)
        train(project)
        return answers_of(project, collection)


def ridge(protocol: Protocol) -> str:
    """The baseline's mAP."""
    collection, features, rows, _ = protocol
    if len(rows) == 0:
        return ""
    with indexed(collection, features) as project:
        known = vectors_of(project, collection)
    scores = kernel_ridge(known[rows], protocol.labels[rows], known[collection.is_test])
    return f"{Answers(collection, scores, scores > 0.5).mean_average_precision():.3f}"


def protocols(
    corel: LabelledCollection, coco: LabelledCollection, archive: LabelledCollection
) -> dict[str, Protocol]:
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(np.flatnonzero(~corel.is_test))
    common = np.flatnonzero(archive.labels.sum(axis=0) >= 10)
    archive = replace(
        archive,
        keywords=tuple(archive.keywords[column] for column in common),
        labels=archive.labels[:, common],
        is_test=rng.permutation(len(archive.pictures)) >= 100,
    )
    sources = {
        "Corel5k": (corel, shuffled, (0, 200, 4500)),
        "COCO": (coco, np.flatnonzero(~coco.is_test), (0, 100, 1000)),
        "archive": (archive, np.flatnonzero(~archive.is_test), (0, 100)),
    }
    return {
        f"{name}, {features}, {count}": Protocol(collection, features, rows[:count])
        for name, (collection, rows, counts) in sources.items()
        for features in ("dinov2", "siglip2")
        for count in counts
        if count or features == "siglip2"
    } | {"Corel5k, dinov2, half hidden": Protocol(corel, "dinov2", shuffled, hide=True)}


def share_right(answers: Answers, level: float) -> str:
    near = np.abs(answers.probability - level) <= 0.05
    return f"{answers.truth[near].mean():.0%} of {near.sum()}" if near.any() else "none"


if __name__ == "__main__":
    parser = corel5k_parser(__doc__)
    for folder in ("coco", "archive"):
        parser.add_argument(folder, type=lambda folder: load_listed(Path(folder)))
    parser.add_argument("--only", default="")
    parser.add_argument("--as-bytes", action="store_true")
    arguments = parser.parse_args()
    if arguments.as_bytes:
        vectors.COMPACT_FROM = 0
    chosen = protocols(arguments.corel5k, arguments.coco, arguments.archive)
    runs = {name: run(each) for name, each in chosen.items() if arguments.only in name}
    print_table(
        ("collection, features, labelled", *FIGURES, "mAP of ridge"),
        ([name, *each.figures(), ridge(chosen[name])] for name, each in runs.items()),
    )
    print_table(
        ("right among those near", *(f"{level:.0%}" for level in LEVELS)),
        ([name, *(share_right(each, level) for level in LEVELS)] for name, each in runs.items()),
    )
