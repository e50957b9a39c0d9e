"""Accuracy and calibration of the default model on Corel5k, from no labels to all of them.

    python -m benchmarks.accuracy COREL5K [--as-bytes]

With `--as-bytes` the vectors are held as in a large collection.
"""

import numpy as np

from benchmarks.projects import import_labels, indexed, keyword_ids
from benchmarks.scoring import FIGURES, Answers, answers_of, corel5k_parser
from tagfield.cli.console import print_table
from tagfield.learning.training import train
from tagfield.memory import vectors
from tagfield_datasets.collection import LabelledCollection

LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)


def run(collection: LabelledCollection, features: str, count: int, hide: bool = False) -> Answers:
    """With `hide`, half of the true keywords are left out and the rest imported as partial."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(np.flatnonzero(~collection.is_test))[:count]
    kept = rng.random(collection.labels.shape) < (0.5 if hide else 1)
    with indexed(collection, features) as project:
        keyword_ids(project, collection)
        if count:
            import_labels(project, collection, rows, collection.labels & kept, complete=not hide)
        train(project)
        return answers_of(project, collection)


def share_right(answers: Answers, level: float) -> str:
    near = np.abs(answers.probability - level) <= 0.05
    return f"{answers.truth[near].mean():.0%} of {near.sum()}" if near.any() else "none"


def absent_keywords(answers: Answers) -> str:
    """Corel5k's words that no test picture has, against those that some do."""
    present, counts = answers.truth.any(axis=0), answers.suggested.sum(axis=0)
    return f"{counts[~present].mean():.2f} against {counts[present].mean():.2f}"


if __name__ == "__main__":
    parser = corel5k_parser(__doc__)
    parser.add_argument("--as-bytes", action="store_true")
    arguments = parser.parse_args()
    corel = arguments.corel5k
    if arguments.as_bytes:
        vectors.COMPACT_FROM = 0
    runs = {f"siglip2, {n}": run(corel, "siglip2", n) for n in (0, 200, 4500)}
    runs |= {f"dinov2, {n}": run(corel, "dinov2", n) for n in (200, 4500)}
    runs["dinov2, half hidden"] = run(corel, "dinov2", 4500, hide=True)
    print_table(
        ("features, labelled", *FIGURES, "suggestions per absent keyword"),
        ([name, *each.figures(), absent_keywords(each)] for name, each in runs.items()),
    )
    print_table(
        ("right among those near", *(f"{level:.0%}" for level in LEVELS)),
        ([name, *(share_right(each, level) for level in LEVELS)] for name, each in runs.items()),
    )
