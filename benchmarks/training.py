"""How long Corel5k takes to train at first, and to answer a correction.

    python -m benchmarks.training COREL5K [--model fused]

Both sides of the first training start from the same vectors, and both run on every core.
The corrections are made with context on.
"""

import time

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from benchmarks.corrections import Corrector, milliseconds
from benchmarks.projects import import_labels, indexed, keyword_ids, picture_ids, vectors_of
from benchmarks.scoring import answers_of, corel5k_parser
from tagfield.arrays import Bools, Floats
from tagfield.cli.console import print_table
from tagfield.learning.training import train
from tagfield.runtime.parallel import in_parallel
from tagfield_datasets.collection import LabelledCollection

CORRECTIONS = 200


def one_vs_rest_seconds(vectors: Floats, labels: Bools) -> float:
    """Five folds for calibration and then all the pictures, on a precomputed kernel."""
    started = time.perf_counter()
    distances = 1 - vectors @ vectors.T
    kernel = np.exp(-2.4 * distances / distances.mean(), dtype=float)
    folds = np.arange(len(labels)) % 5

    def fit(fold: int) -> None:
        seen = folds != fold
        svms = OneVsRestClassifier(SVC(kernel="precomputed", C=3))
        svms.fit(kernel[np.ix_(seen, seen)], labels[seen][:, labels[seen].any(axis=0)])
        if not seen.all():
            svms.decision_function(kernel[np.ix_(~seen, seen)])

    in_parallel(fit, range(6))
    return time.perf_counter() - started


def measure(collection: LabelledCollection, model: str) -> list[tuple[str, str]]:
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~collection.is_test))
    with indexed(collection, "dinov2") as project:
        import_labels(project, collection, rows)
        first = train(project, model).seconds
        baseline = one_vs_rest_seconds(
            vectors_of(project, collection)[rows], collection.labels[rows]
        )
    with indexed(collection, "dinov2", context=True) as project:
        keywords, pictures = keyword_ids(project, collection), picture_ids(project, collection)
        import_labels(project, collection, rows[CORRECTIONS:])
        train(project, model)
        with Corrector(project) as corrector:
            for row in rows[:CORRECTIONS]:
                corrector.correct(int(pictures[row]), keywords, collection.labels[row])
        live = answers_of(project, collection).mean_average_precision()
        everything = train(project, everything=True).seconds
        fresh = answers_of(project, collection).mean_average_precision()
    faster = everything / np.median(corrector.whole)
    return [
        (
            "First training",
            f"{first:.1f} s, {baseline / first:.1f} times as fast as {baseline:.1f} s",
        ),
        (
            "Correction",
            f"{milliseconds(corrector.whole)}; {faster:.0f} times as fast as retraining",
        ),
        ("The same, on screen", milliseconds(corrector.visible)),
        (f"mAP after {CORRECTIONS}", f"{live:.4f}, and {fresh:.4f} trained afresh"),
    ]


if __name__ == "__main__":
    parser = corel5k_parser(__doc__)
    parser.add_argument("--model", default="fused")
    arguments = parser.parse_args()
    print_table(("work", "result"), measure(arguments.corel5k, arguments.model))
