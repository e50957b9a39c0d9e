"""The Corel5k experiments of Tian 2017 (section 5), without a neural backbone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats
from tagfield.evaluation.metrics import (
    AnnotationQuality,
    annotation_quality,
    average_precisions,
    top_k,
)
from tagfield.features.distances import FeatureSpace
from tagfield.features.kinds import Classic, RegionWordsKind
from tagfield.models.field import Evidence
from tagfield.models.plsa_crf.candidates import SUGGESTED
from tagfield.models.plsa_crf.model import REGION_WORDS, PlsaCrf
from tagfield_datasets.papers.bench import Bench
from tagfield_datasets.papers.tables import Figure, Table

_BEST_WORDS = 49
_REGION_SHARES = {"region words": 1.0, "exemplar words": 0.0}

_TABLE_1 = {
    "CMRM": (66, 0.48, 0.40, 0.09, 0.10),
    "CRM": (107, 0.70, 0.59, 0.19, 0.16),
    "PLSA-FUSION": (112, 0.76, 0.65, 0.22, 0.19),
    "CRMR": (119, 0.75, 0.72, 0.23, 0.22),
    "MBRM": (122, 0.75, 0.73, 0.25, 0.23),
    "PLSA": (108, 0.76, 0.58, 0.22, 0.14),
    "PLSA-CRF": (126, 0.78, 0.75, 0.26, 0.25),
}
_TABLE_2 = {
    "CMRM": (0.17, 0.20),
    "CRM": (0.24, 0.27),
    "MBRM": (0.30, 0.35),
    "PLSA-RW": (0.26, 0.30),
    "PLSA": (0.22, 0.26),
    "PLSA-CRF": (0.31, 0.36),
}
"""In both, "PLSA" is the paper's PLSA-WORDS."""


@dataclass(frozen=True)
class _Ranking:
    """Of the test pictures: each (pictures, the 260 keywords)."""

    truth: Bools
    score: Floats

    def quality(self, length: int = SUGGESTED) -> AnnotationQuality:
        return annotation_quality(self.truth, top_k(self.score, length))

    def annotation(self) -> list[float]:
        quality = self.quality()
        best = np.argsort(-quality.f1s, kind="stable")[:_BEST_WORDS]
        of_best = quality.recalls[best].mean(), quality.precisions[best].mean()
        return [quality.recalled, *of_best, quality.recall, quality.precision]

    def retrieval(self) -> list[float]:
        precisions = average_precisions(self.truth, self.score)
        return [precisions.mean(), precisions[self.quality().recalls > 0].mean()]

    def summary(self) -> Floats:
        quality, (mean_precision, _) = self.quality(), self.retrieval()
        overall = quality.recall, quality.precision, quality.f1
        return np.array([quality.recalled, *overall, mean_precision])


_Rankings = dict[tuple[str, str], _Ranking]
"""By method and by kind of visual word."""


def tables(bench: Bench, seed: int) -> list[Table]:
    rankings = _rankings(bench, seed)
    return [
        Table(
            "Tian 2017, table 1: annotation with five keywords",
            ("N+", "R of best 49", "P of best 49", "R of 260", "P of 260"),
            _beside(_TABLE_1, {name: each.annotation() for name, each in rankings.items()}),
            "The published figures are with region words. The best keywords are those of best F1.",
        ),
        Table(
            "Tian 2017, table 2: ranked retrieval",
            ("mAP of 260", "mAP of recalled"),
            _beside(_TABLE_2, {name: each.retrieval() for name, each in rankings.items()}),
        ),
        *(_curve(rankings, words) for words in _REGION_SHARES),
        _gains(rankings),
    ]


def _rankings(bench: Bench, seed: int) -> _Rankings:
    """The seed orders the training pictures, which decides the validation split, and starts EM."""
    order, labels = bench.shuffled(seed)
    rows, done = np.arange(len(order)), labels.trainable
    space = FeatureSpace(bench.space(Classic()).vectors[order], Classic.blocks)
    evidence = Evidence(
        space, labels, rows[done], rows, region_words=bench.space(RegionWordsKind()).vectors[order]
    )
    columns, rankings = bench.collection.in_both_splits(), {}
    truth = bench.labels[np.ix_(bench.test, columns)]
    for words, share in _REGION_SHARES.items():
        field = PlsaCrf.fit(evidence, {REGION_WORDS: share}, bench.progress, seed)
        potentials = field.potentials(evidence, rows[~done], labels.keywords)
        marginals = field.infer(potentials, labels.known(rows[~done])).probability
        rankings["PLSA", words] = _Ranking(truth, potentials.site_score[:, columns])
        rankings["PLSA-CRF", words] = _Ranking(truth, marginals[:, columns])
    return rankings


def _beside(
    published: Mapping[str, tuple[float, ...]], measured: dict[tuple[str, str], list[float]]
) -> dict[str, tuple[Figure, ...]]:
    """The methods that are only quoted, and then ours."""
    ours = {method for method, _ in measured}
    quoted = {
        method: tuple(Figure(None, value) for value in values)
        for method, values in published.items()
        if method not in ours
    }
    return quoted | {
        f"{method}, {words}": tuple(map(Figure, values, published[method]))
        for (method, words), values in measured.items()
    }


def _curve(rankings: _Rankings, words: str) -> Table:
    methods = {method: ranking for (method, kind), ranking in rankings.items() if kind == words}

    def points(length: int) -> tuple[Figure, ...]:
        each = (ranking.quality(length) for ranking in methods.values())
        return tuple(Figure(value) for q in each for value in (q.precision, q.recall))

    return Table(
        f"Tian 2017, figure 5: precision against recall, with {words}",
        tuple(f"{measure} of {method}" for method in methods for measure in "PR"),
        {f"{length} keywords": points(length) for length in range(2, 11)},
        "The paper draws this curve and prints no figures.",
    )


def _gains(rankings: _Rankings) -> Table:
    gains = {
        words: rankings["PLSA-CRF", words].summary() - rankings["PLSA", words].summary()
        for words in _REGION_SHARES
    }
    return Table(
        "What NGD adds over plain PLSA",
        ("N+", "R of 260", "P of 260", "F1 of 260", "mAP of 260"),
        {f"With {words}": tuple(map(Figure, gain.tolist())) for words, gain in gains.items()},
    )
