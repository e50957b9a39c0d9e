"""The Corel5k experiments of Xiang et al. 2010 (section 6.4), with `classic` features."""

from dataclasses import dataclass, replace

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.evaluation.metrics import (
    AnnotationQuality,
    annotation_quality,
    mean_average_precision,
    top_k,
)
from tagfield.features.distances import FeatureSpace
from tagfield.features.kinds import Classic
from tagfield.models.distance_table import with_distance_table
from tagfield.models.examples import Sampling
from tagfield.models.field import Evidence
from tagfield.models.metric_learning import equal_kernels
from tagfield.models.mmcrf.model import Mmcrf
from tagfield.models.sites import Sites
from tagfield_datasets.papers.bench import Bench
from tagfield_datasets.papers.tables import Figure, Table
from tagfield_datasets.papers.tagprop import tagprop

_TABLE_1 = {
    None: (81, 4.33, 0.5447, 0.3983, 63),
    1: (146, 33.85, 0.4725, 0.1450, 63),
    60: (97, 5.15, 0.5226, 0.4409, 68),
    80: (99, 4.97, 0.5554, 0.4373, 67),
    140: (87, 4.90, 0.5393, 0.3982, 64),
}
"""By lambda; None is the SVM."""
_TABLE_1_SAMPLING = Sampling(negatives=200, negatives_per_positive=1)

_TABLE_2 = {
    ("MMCRF", 70): (70, 0.584, 0.462, 0.516),
    ("MRFA", 70): (69, 0.518, 0.448, 0.480),
    ("MMCRF", 104): (88, 0.444, 0.402, 0.422),
    ("MRFA", 104): (97, 0.427, 0.445, 0.437),
    ("HCM", 104): (87, 0.433, 0.359, 0.393),
}


@dataclass(frozen=True)
class _Annotation:
    """Of the test pictures: each (pictures, keywords)."""

    on: Bools
    score: Floats


class _Experiment:
    """The training pictures in one seed's order, which decides the negatives and the folds."""

    def __init__(self, bench: Bench, seed: int) -> None:
        order, labels = bench.shuffled(seed)
        rows, done = np.arange(len(order)), labels.trainable
        space = FeatureSpace(bench.space(Classic()).vectors[order], Classic.blocks)
        self.bench, self.test, self.truth = bench, rows[~done], bench.labels[bench.test]
        self.evidence = Evidence(with_distance_table(space, len(rows)), labels, rows[done], rows)
        self.field = Mmcrf.untrained(self.evidence, {}, bench.progress)

    def annotate(self, sites: Sites) -> _Annotation:
        """Train `sites`, and settle each test picture by ICM."""
        keywords = self.evidence.labels.keywords
        field = replace(self.field, sites=sites)
        field = field.retrained(self.evidence, keywords.tolist(), self.bench.progress)
        potentials = field.potentials(self.evidence, self.test, keywords)
        result = field.infer(potentials, np.zeros(self.truth.shape, np.int8))
        return _Annotation(result.on, result.score)

    def quality(self, annotation: _Annotation, columns: Ints) -> AnnotationQuality:
        return annotation_quality(self.truth[:, columns], annotation.on[:, columns])

    def summary(self, annotation: _Annotation, most_frequent: int) -> Floats:
        """N+, recall, precision and F1."""
        quality = self.quality(annotation, self.bench.collection.most_frequent(most_frequent))
        return np.array([quality.recalled, quality.recall, quality.precision, quality.f1])

    def mean_average_precision(self, annotation: _Annotation) -> float:
        columns = self.bench.collection.in_both_splits()
        return mean_average_precision(self.truth[:, columns], annotation.score[:, columns])


def tables(bench: Bench, seed: int) -> list[Table]:
    experiment = _Experiment(bench, seed)
    mmcrf = experiment.annotate(experiment.field.sites)
    return [_sweep(experiment), _contextual(experiment, mmcrf), _baselines(experiment, mmcrf)]


def _sweep(experiment: _Experiment) -> Table:
    sites = replace(experiment.field.sites, sampling=_TABLE_1_SAMPLING)
    rows = {}
    for penalty, published in _TABLE_1.items():
        variant = replace(sites, edge_penalty=penalty) if penalty else replace(sites, graph={})
        annotation = experiment.annotate(variant)
        overall = annotation_quality(experiment.truth, annotation.on)
        recalled, recall, precision, _ = experiment.summary(annotation, 70)
        measured = (overall.recalled, overall.length, recall, precision, recalled)
        rows[f"λ = {penalty}" if penalty else "SVM"] = tuple(map(Figure, measured, published))
    return Table(
        "Xiang 2010, table 1: MMCRF against the SVM",
        ("N+ of 263", "Length", "R of 70", "P of 70", "N+ of 70"),
        rows,
        "Each keyword has as many negatives as positives, and at least 200.",
    )


def _contextual(experiment: _Experiment, mmcrf: _Annotation) -> Table:
    rows = {}
    for (method, count), published in _TABLE_2.items():
        measured = experiment.summary(mmcrf, count).tolist() if method == "MMCRF" else [None] * 4
        rows[f"{method}, {count} keywords"] = tuple(map(Figure, measured, published))
    sites = experiment.field.sites
    return Table(
        "Xiang 2010, table 2: contextual methods",
        ("N+", "R", "P", "F1"),
        rows,
        f"Cross-validation on the training pictures chose {sites.sampling.negatives} negatives "
        f"and λ = {sites.edge_penalty:g} with the first seed.",
    )


def _baselines(experiment: _Experiment, mmcrf: _Annotation) -> Table:
    def measure(annotation: _Annotation) -> Floats:
        summary = experiment.summary(annotation, 70)
        return np.append(summary, experiment.mean_average_precision(annotation))

    evidence, learned = experiment.evidence, experiment.field.sites
    width = next(parameter.default for parameter in Mmcrf.PARAMETERS if parameter.name == "width")
    equal = replace(learned, kernels=equal_kernels(evidence, width))
    borrowed = tagprop(evidence, experiment.test, experiment.bench.progress)
    plain = measure(experiment.annotate(replace(equal, graph={})))
    with_edges = measure(experiment.annotate(equal))
    with_metrics = measure(experiment.annotate(replace(learned, graph={})))
    rows = {
        "TagProp, top 5": measure(_Annotation(top_k(borrowed, 5), borrowed)),
        "Plain SVM": plain,
        "SVM with edges": with_edges,
        "SVM with metric learning": with_metrics,
        "MMCRF: both": measure(mmcrf),
        "Edges add": with_edges - plain,
        "Metric learning adds": with_metrics - plain,
        "Both add": measure(mmcrf) - plain,
    }
    return Table(
        "Xiang 2010, figure 4: baselines, and what each part adds to the plain SVM",
        ("N+ of 70", "R of 70", "P of 70", "F1 of 70", "mAP of 260"),
        {name: tuple(map(Figure, values.tolist())) for name, values in rows.items()},
        "All the SVMs have the negatives and λ that were chosen for MMCRF.",
    )
