"""Corel5k's 50 CDs as one "one of" group, against multinomial logistic regression.

    python -m benchmarks.one_of COREL5K [--features dinov2] [--on-training]

Each CD has five examples, and context is off. The regression gets the same vectors and examples,
and the best of several penalties on the very pictures that it is scored on. `--on-training` scores
other training pictures in place of the test pictures, for choosing settings.
"""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.projects import indexed, picture_ids, vectors_of
from benchmarks.scoring import corel5k_parser
from tagfield.arrays import Floats, Ints
from tagfield.cli.console import print_table
from tagfield.editing.keywords import add_keywords, update
from tagfield.editing.tagging import tag
from tagfield.learning.suggesting import suggest
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield_datasets.collection import LabelledCollection

EXAMPLES = 5
INVERSE_PENALTIES = (1, 10, 100, 1000)


def probabilities(project: Project, examples: Ints, scored: Ints) -> Floats:
    """(scored, CDs) From the ids of `examples` (CDs, examples), which are only confirmed."""
    keywords = add_keywords(project, [f"CD|{number}" for number in range(len(examples))])
    update(project, project.vocabulary.require("CD"), one_of=True)
    for keyword, pictures in zip(keywords, examples.tolist(), strict=True):
        tag(project, pictures, confirm=[keyword])
    train(project)
    chances = {
        picture: {each.keyword: each.probability for each in ranked}
        for picture, ranked in suggest(project, scored.tolist())
    }
    return np.array([[chances[picture][k] for k in keywords] for picture in scored.tolist()])


def run(corel: LabelledCollection, features: str, seed: int, on_training: bool) -> list[float]:
    numbers = [int(Path(name).stem) // 1000 for name in corel.pictures]
    cd = np.unique(numbers, return_inverse=True)[1]
    order = np.random.default_rng(seed).permutation(np.flatnonzero(~corel.is_test))
    examples = np.array([order[cd[order] == each][:EXAMPLES] for each in range(cd.max() + 1)])
    taught = examples.ravel()
    scored = np.setdiff1d(order, taught)[::3] if on_training else np.flatnonzero(corel.is_test)
    with indexed(corel, features) as project:
        ids, vectors = picture_ids(project, corel), vectors_of(project, corel)
        ours = probabilities(project, ids[examples], ids[scored])
    regressions = [
        LogisticRegression(C=c, max_iter=1000).fit(vectors[taught], cd[taught])
        for c in INVERSE_PENALTIES
    ]
    theirs = [each.score(vectors[scored], cd[scored]) for each in regressions]
    accuracy = np.mean(ours.argmax(axis=1) == cd[scored])
    return [accuracy, max(theirs), theirs[0], ours.max(axis=1).mean(), ours.sum(axis=1).max()]


if __name__ == "__main__":
    parser = corel5k_parser(__doc__)
    parser.add_argument("--features", default="dinov2")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--on-training", action="store_true")
    arguments = parser.parse_args()
    figures = {
        str(seed): run(arguments.corel5k, arguments.features, seed, arguments.on_training)
        for seed in range(arguments.seeds)
    }
    figures["mean"] = np.mean(list(figures.values()), axis=0).tolist()
    print_table(
        ("seed", "accuracy", "regression, best", "regression, C=1", "mean top", "highest sum"),
        ([seed, *(f"{each:.3f}" for each in row)] for seed, row in figures.items()),
    )
