"""The model: contextual-kernel SVM sites over learned metrics, settled by ICM."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.calibration import calibration_rows, fit_logistic, sample_pairs
from tagfield.models.field import Evidence, Inference, Need, Parameter, Potentials
from tagfield.models.graph import cooccurrence, neighbourhoods
from tagfield.models.icm import icm
from tagfield.models.metric_learning import learn_kernels
from tagfield.models.mmcrf.tuning import sampling_with, tuned
from tagfield.models.sites import Sites
from tagfield.progress import Progress
from tagfield.runtime.parallel import blocks, in_parallel

_PRIOR = np.array([3.0, 0.0, 0.0, 0.0])
"""Of the log-odds' terms: score, score times log count, log count, and one."""
_PRECISION = np.array([2.0, 20.0, 20.0, 2.0])
_LEAST_SLOPE = 0.25


@dataclass(frozen=True)
class Mmcrf:
    sites: Sites
    calibration: Floats

    PARAMETERS: ClassVar[tuple[Parameter, ...]] = (
        Parameter("cost", "Cost of a training error (C)", 3, 0.01, 1000),
        Parameter("width", "Sharpness of the kernel (g)", 2, 0.1, 20),
        Parameter("neighbour_share", "Least share for an edge (P₀)", 0.1, 0.01, 1),
        Parameter("edge_penalty", "Penalty on edges (λ), tuned unless set", 320, 1, 10_000),
        Parameter("negatives", "Negatives per keyword, tuned unless set", 300, 10, 3000),
    )

    @classmethod
    def needs(cls, parameters: Mapping[str, float]) -> frozenset[Need]:
        return frozenset()

    @classmethod
    def fit(cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress) -> Self:
        model = cls.untrained(evidence, parameters, progress).out_of_fold(evidence, progress)
        return cls(model.sites.without_folds(), model._calibrated(evidence, progress))

    @classmethod
    def untrained(
        cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress
    ) -> Self:
        """What the sites share: the metrics, the graph and the settings."""
        chosen = {p.name: p.default for p in cls.PARAMETERS} | dict(parameters)
        sites = Sites(
            learn_kernels(evidence, chosen["width"], progress),
            neighbourhoods(cooccurrence(evidence.labels), chosen["neighbour_share"]),
            sampling_with(int(chosen["negatives"])),
            chosen["cost"],
            chosen["edge_penalty"],
        )
        unset = {name: name not in parameters for name in ("negatives", "edge_penalty")}
        return cls(tuned(sites, evidence, progress, **unset), _PRIOR)

    def stale(self, evidence: Evidence, keywords: Sequence[int]) -> list[int]:
        return self.sites.stale(evidence, keywords)

    def retrained(self, evidence: Evidence, keywords: Sequence[int], progress: Progress) -> Self:
        return replace(self, sites=self.sites.retrained(evidence, keywords, progress))

    def stamp(self, keyword: int) -> int:
        return self.sites.stamp(keyword)

    def out_of_fold(self, evidence: Evidence, progress: Progress) -> Self:
        keywords = evidence.labels.keywords.tolist()
        return replace(self, sites=self.sites.retrained(evidence, keywords, progress, folds=True))

    def potentials(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Potentials:
        scores, edges = self.sites.evaluate(evidence, rows, keywords)
        return Potentials(keywords, {"svm": scores}, {"svm": edges})

    def infer(self, potentials: Potentials, known: Ints) -> Inference:
        on, score = icm(potentials, known)
        return Inference(on, score, self.probability(score, potentials.keywords))

    def probability(self, score: Floats, keywords: Ints) -> Floats:
        size = np.log1p(self.sites.positives(keywords))
        slope, slope_by_size, by_size, offset = self.calibration
        slopes = np.maximum(slope + slope_by_size * size, _LEAST_SLOPE)
        probability: Floats = scipy.special.expit(slopes * score + by_size * size + offset)
        return probability

    def cutoffs(self, keywords: Ints, eagerness: float) -> None:
        return None

    def influences(self, evidence: Evidence, row: int, keyword: int) -> tuple[Ints, Floats]:
        return self.sites.influences(evidence, row, keyword)

    def reliance(self, evidence: Evidence, keyword: int) -> dict[str, float]:
        return self.sites.reliance(evidence, keyword)

    def _calibrated(self, evidence: Evidence, progress: Progress) -> Floats:
        """Fitted on what inference will see: out-of-fold scores, with the neighbours guessed."""
        labels, done = evidence.labels, calibration_rows(evidence.labels)
        if len(done) == 0 or len(labels.keywords) == 0:
            return _PRIOR
        sizes = np.log1p(self.sites.positives(labels.keywords))

        def sample(rows: Ints) -> tuple[np.ndarray, ...]:
            nothing = np.zeros((len(rows), len(sizes)), np.int8)
            _, score = icm(self.potentials(evidence, rows, labels.keywords), nothing)
            pairs, answers, weights = sample_pairs(labels, rows, score, seed=int(rows[0]))
            score, size = score[pairs], sizes[pairs[1]]
            return np.stack([score, score * size, size, np.ones_like(size)], 1), answers, weights

        samples = in_parallel(sample, blocks(done), progress, "Calibrating")
        features, answers, weights = map(np.concatenate, zip(*samples, strict=True))
        return fit_logistic(features, answers, weights, _PRIOR, _PRECISION)
