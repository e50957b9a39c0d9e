"""Finding 300 wrong keywords planted in Corel5k's training labels, beside cleanlab.

python -m benchmarks.suspects COREL5K
"""

import numpy as np
from cleanlab.multilabel_classification.rank import get_label_quality_scores_per_class

from benchmarks.baselines import logistic_regression
from benchmarks.projects import import_labels, indexed, keyword_ids, picture_ids, vectors_of
from benchmarks.scoring import corel5k_parser
from tagfield.arrays import Bools, Floats
from tagfield.cli.console import print_table
from tagfield.review.suspects import find_suspects
from tagfield_datasets.collection import LabelledCollection

PLANTED = 300


def plant(labels: Bools, seed: int) -> Bools:
    """Pairs that are not true, each keyword drawn in proportion to its frequency."""
    chances = (labels.sum(axis=0) * ~labels).ravel()
    drawn = np.random.default_rng(seed).choice(labels.size, PLANTED, False, chances / chances.sum())
    return np.isin(np.arange(labels.size), drawn).reshape(labels.shape)


def by_cleanlab(vectors: Floats, labels: Bools, planted: Bools) -> float:
    """Cleanlab ranks by five-fold probabilities of a logistic regression per keyword."""
    probability, folds = np.empty(labels.shape), np.arange(len(labels)) % 5
    for fold in range(5):
        out = folds == fold
        probability[out] = logistic_regression(vectors[~out], labels[~out], vectors[out])
    lists = [np.flatnonzero(row).tolist() for row in labels]
    quality = get_label_quality_scores_per_class(lists, probability)
    return float(planted[labels][np.argsort(quality[labels], kind="stable")[:PLANTED]].mean())


def measure(collection: LabelledCollection, seed: int) -> tuple[float, float]:
    rows, planted = np.flatnonzero(~collection.is_test), np.zeros_like(collection.labels)
    planted[rows] = plant(collection.labels[rows], seed)
    labels = collection.labels | planted
    with indexed(collection, "dinov2") as project:
        pictures, keywords = picture_ids(project, collection), keyword_ids(project, collection)
        import_labels(project, collection, rows, labels)
        found = {(s.picture, s.keyword) for s in find_suspects(project, PLANTED, "wrong")}
        vectors = vectors_of(project, collection)
    wrong = {(pictures[row], keywords[column]) for row, column in np.argwhere(planted)}
    return len(found & wrong) / PLANTED, by_cleanlab(vectors[rows], labels[rows], planted[rows])


if __name__ == "__main__":
    corel = corel5k_parser(__doc__).parse_args().corel5k
    results = ([seed, *(f"{share:.2f}" for share in measure(corel, seed))] for seed in range(3))
    print_table(("seed", "Tagfield", "cleanlab"), results, f"Planted among the first {PLANTED}")
