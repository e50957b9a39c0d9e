"""What each potential of `fused` adds on Corel5k, before and after one keyword is confirmed.

    python -m benchmarks.ablation COREL5K [--features siglip2]

Each potential is taken out in turn and the remaining weights are fitted again. "After" confirms one
true keyword of each test picture, drawn at random, and ranks the picture's others.
"""

from dataclasses import replace

import numpy as np

from benchmarks.projects import import_labels, indexed, keyword_ids, picture_ids
from benchmarks.scoring import corel5k_parser
from tagfield.arrays import Bools, Floats
from tagfield.cli.console import print_table
from tagfield.editing.tagging import tag
from tagfield.evaluation.metrics import mean_average_precision
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.inference import predictor
from tagfield.models.fused.model import Fused
from tagfield.models.fused.weights import default_weights
from tagfield.progress import silent
from tagfield_datasets.collection import LabelledCollection

WITHOUT = {
    "nothing": (),
    "least squares": ("svm ridge",),
    "SVM margin": ("svm margin",),
    "regions": ("regions", "text regions"),
    "PLSA": ("plsa",),
    "text match": ("text",),
    "edges": ("edge",),
}
_SILENT = {"always": -30.0}


def per_picture(truth: Bools, probability: Floats, given: Bools) -> float:
    """The mean over pictures of the average precision of the keywords that were not given."""
    return mean_average_precision((truth & ~given).T, np.where(given, -1, probability).T)


def ablate(collection: LabelledCollection, features: str) -> list[list[str]]:
    truth, scored = collection.labels[collection.is_test], collection.in_both_splits()
    chosen = (np.random.default_rng(0).random(truth.shape) * truth).argmax(axis=1)
    given = np.arange(truth.shape[1]) == chosen[:, None]
    with indexed(collection, features) as project:
        project.configure(context=False)
        keywords = keyword_ids(project, collection)
        test = picture_ids(project, collection)[collection.is_test]
        import_labels(project, collection, np.flatnonzero(~collection.is_test))
        before = predictor(project)
        for picture, column in zip(test.tolist(), chosen, strict=True):
            tag(project, [picture], confirm=[int(keywords[column])])
        after = before.under(gather_evidence(project).labels)
        model, evidence, rows = before.field, before.evidence, []
        assert isinstance(model, Fused)
        defaults = default_weights()
        for name, signals in WITHOUT.items():
            if name == "text match" and evidence.texts is None:
                continue
            silenced = {signal: _SILENT for signal in defaults.table if signal.startswith(signals)}
            weights = replace(defaults, table=defaults.table | silenced)
            field = replace(model, weights=weights).weighed(evidence, silent)
            first, then = (
                replace(each, field=field).infer(test).probability for each in (before, after)
            )
            figures = (
                mean_average_precision(truth[:, scored], first[:, scored]),
                per_picture(truth, first, given),
                per_picture(truth, then, given),
            )
            rows.append([name, *(f"{figure:.3f}" for figure in figures)])
    return rows


if __name__ == "__main__":
    parser = corel5k_parser(__doc__)
    parser.add_argument("--features", default="siglip2")
    arguments = parser.parse_args()
    headings = ("without", "mAP", "picture's other keywords, before", "after")
    print_table(headings, ablate(arguments.corel5k, arguments.features))
