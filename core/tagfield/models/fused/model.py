"""The fused field: Tian 2017's eq. 8 and 12, widened to all the potentials that we have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.calibration import calibration_rows
from tagfield.models.examples import Sampling
from tagfield.models.field import Evidence, Inference, Need, Parameter, Potentials
from tagfield.models.fused.company import Company
from tagfield.models.fused.rehearsal import Rehearsal, joined, rehearse
from tagfield.models.fused.signals import Signals, svm_signals
from tagfield.models.fused.standing import Standing
from tagfield.models.fused.text import KNOWN_WORDS, TextMatch
from tagfield.models.fused.topics import Topics
from tagfield.models.fused.weights import PRIOR_WEIGHTS, coefficients, fit_weights, traits
from tagfield.models.graph import cooccurrence, neighbourhoods
from tagfield.models.icm import icm
from tagfield.models.kernels import Kernels, mean_distances
from tagfield.models.labels import Labels
from tagfield.models.sites import Sites
from tagfield.progress import Progress
from tagfield.runtime.parallel import blocks, in_parallel

SAMPLING = Sampling(
    negatives=250, negatives_per_positive=1, nearest=450, max_per_class=1000, lookalike_cost=2
)
PRECISION = 10.0
"""Of the Gaussian prior around the prior weights."""


@dataclass(frozen=True)
class Fused:
    sites: Sites
    topics: Topics | None
    company: Company
    text: TextMatch | None
    weights: Floats
    standing: dict[int, Standing]

    PARAMETERS: ClassVar[tuple[Parameter, ...]] = (
        Parameter("cost", "Cost of a training error (C)", 3, 0.01, 1000),
        Parameter("edge_penalty", "Penalty on edges (λ)", 80, 1, 10_000),
        Parameter("width", "Sharpness of the kernel (g)", 2.4, 0.1, 20),
        Parameter("neighbour_share", "Least share for an edge (P₀)", 0.15, 0.01, 1),
    )

    @classmethod
    def needs(cls, parameters: Mapping[str, float]) -> frozenset[Need]:
        return frozenset({Need.TEXTS})

    @classmethod
    def fit(cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress) -> Self:
        labels, rows = evidence.labels, calibration_rows(evidence.labels)
        answered = len(rows) > 0 and len(labels.keywords) > 0
        model = cls.assemble(evidence, parameters, progress, folds=answered)
        if not answered:
            return model
        pairs = model._unseen(evidence).rehearse(evidence, rows, progress)
        weights = fit_weights(*pairs, PRIOR_WEIGHTS, PRECISION)
        return replace(model, sites=model.sites.without_folds(), weights=weights)

    @classmethod
    def assemble(
        cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress, folds: bool
    ) -> Self:
        """Train the potentials, and join them with the prior weights."""
        chosen = {p.name: p.default for p in cls.PARAMETERS} | dict(parameters)
        labels, scales = evidence.labels, mean_distances(evidence)
        keywords = labels.keywords.tolist()
        kernels = Kernels(chosen["width"] / len(scales) / scales)
        graph = neighbourhoods(cooccurrence(labels), chosen["neighbour_share"])
        sites = Sites(kernels, graph, SAMPLING, chosen["cost"], chosen["edge_penalty"])
        return cls(
            sites.retrained(evidence, keywords, progress, folds),
            Topics.fit(evidence, kernels.shared),
            Company.fit(labels),
            None if evidence.texts is None else TextMatch.fit(evidence),
            PRIOR_WEIGHTS,
            standing={},
        )._reviewed(evidence, keywords)

    def stale(self, evidence: Evidence, keywords: Sequence[int]) -> list[int]:
        outdated = set(self.sites.stale(evidence, keywords))
        trained = self.sites.trained.keys() & self.standing.keys()
        outdated |= {k for k in trained if self.standing[k].text != evidence.text_stamp(k)}
        return [keyword for keyword in keywords if keyword in outdated]

    def retrained(self, evidence: Evidence, keywords: Sequence[int], progress: Progress) -> Self:
        sites = self.sites.retrained(evidence, keywords, progress)
        return replace(self, sites=sites)._reviewed(evidence, keywords)

    def stamp(self, keyword: int) -> int:
        return self.sites.stamp(keyword) ^ hash(self.standing.get(keyword, 0))

    def out_of_fold(self, evidence: Evidence, progress: Progress) -> Self:
        keywords = evidence.labels.keywords.tolist()
        sites = self.sites.retrained(evidence, keywords, progress, folds=True)
        topics = Topics.fit(evidence, sites.kernels.shared) if self.topics else None
        model = replace(self, sites=sites, topics=topics, company=Company.fit(evidence.labels))
        return model._reviewed(evidence, keywords)._unseen(evidence)

    def potentials(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Potentials:
        signals, labels = self.signals(evidence, rows, keywords), evidence.labels
        heard = np.unique(np.concatenate([edges.neighbour for edges in signals.edges.values()]))
        factors = coefficients(self.weights, self._traits(keywords))
        return signals.weighted(factors, labels.known(rows, heard) != 0, heard)

    def infer(self, potentials: Potentials, known: Ints) -> Inference:
        on, score = icm(potentials, known)
        return Inference(on, score, self.probability(score, potentials.keywords))

    def probability(self, score: Floats, keywords: Ints) -> Floats:
        probability: Floats = scipy.special.expit(score)
        return probability

    def cutoffs(self, keywords: Ints, eagerness: float) -> Floats:
        """Eagerness lowers the bar, and lowers it further for a keyword with few examples."""
        positives = self.sites.positives(keywords)
        scarcity = np.where(positives > 0, 1 / np.sqrt(1 + positives.clip(min=3)), 0.25)
        cutoffs: Floats = scipy.special.expit(1.5 - 4 * eagerness - 6 * eagerness * scarcity)
        return cutoffs

    def influences(self, evidence: Evidence, row: int, keyword: int) -> tuple[Ints, Floats]:
        return self.sites.influences(evidence, row, keyword)

    def reliance(self, evidence: Evidence, keyword: int) -> dict[str, float]:
        return self.sites.reliance(evidence, keyword)

    def signals(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Signals:
        scores, edges = self.sites.evaluate(evidence, rows, keywords)
        floors = np.array([each.floor for each in self._standing(keywords)], np.float32)
        sites = svm_signals(scores - floors)
        if self.topics:
            sites["plsa"] = self.topics.signal(evidence, rows, keywords)
        if self.text and evidence.texts:
            sites |= self.text.signals(evidence, rows, keywords)
        sites["prior"] = np.ones_like(scores)
        company = self.company.edges(evidence.labels, rows, keywords)
        edges = edges.where(np.isin(edges.neighbour, evidence.labels.keywords))
        return Signals(keywords, sites, {"svm": edges, "ngd": company})

    def rehearse(
        self, evidence: Evidence, rows: Ints, progress: Progress, answers: Labels | None = None
    ) -> Rehearsal:
        """The pairs to fit the weights on: of training pictures, or of others with `answers`."""
        keywords = evidence.labels.keywords
        whole = self._traits(keywords)
        less_one = None if answers else self._traits(keywords, less=1)
        factors, truth = coefficients(self.weights, whole), answers or evidence.labels

        def on_block(block: Ints) -> Rehearsal:
            signals = self.signals(evidence, block, keywords)
            return joined(rehearse(signals, factors, whole, less_one, truth, block))

        return joined(in_parallel(on_block, blocks(rows), progress, "Weighing the evidence"))

    def _unseen(self, evidence: Evidence) -> Self:
        """Given sites with their folds, the other potentials held out too."""
        topics = self.topics and self.topics.held_out(evidence)
        company = self.company.held_out(evidence.labels)
        return replace(self, topics=topics, company=company)

    def _reviewed(self, evidence: Evidence, keywords: Sequence[int]) -> Self:
        reviewed = {
            keyword: Standing.of(evidence, self.sites, self.text, keyword) for keyword in keywords
        }
        return replace(self, standing=self.standing | reviewed)

    def _standing(self, keywords: Ints) -> list[Standing]:
        new = Standing(trust=KNOWN_WORDS if self.text else 0.0)
        return [self.standing.get(keyword, new) for keyword in keywords.tolist()]

    def _traits(self, keywords: Ints, less: int = 0) -> dict[str, Floats]:
        standing = self._standing(keywords)
        sites = map(self.sites.trained.get, keywords.tolist())
        negatives = np.array([site.negatives if site else 0 for site in sites])
        counts = self.sites.positives(keywords)
        positives = (counts - less).clip(min=0)
        return traits(
            positives,
            1 - np.minimum(negatives / SAMPLING.negatives, 1),
            np.array([each.frequency for each in standing])
            + np.log((positives + 1) / (counts + 1)),
            np.array([each.trust for each in standing]),
        )
