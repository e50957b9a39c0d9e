"""The fused field: Tian 2017's eq. 8 and 12, widened to all the potentials that we have."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import ClassVar, Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.calibration import calibration_rows
from tagfield.models.context.context import Context
from tagfield.models.field import Evidence, Inference, Need, Parameter, Potentials
from tagfield.models.fused import constants
from tagfield.models.fused.choice import Choice
from tagfield.models.fused.landmarks import Landmarks
from tagfield.models.fused.ngd_edges import NgdEdges
from tagfield.models.fused.part import Batch, Training
from tagfield.models.fused.parts import Parts
from tagfield.models.fused.signals import OFFSET, Signals, edge_signal
from tagfield.models.fused.stacking import fit_table, unflattered, with_gains
from tagfield.models.fused.traits import LabelCounts, commonness, traits
from tagfield.models.fused.unseen_pairs import UnseenPairs, pairs_on
from tagfield.models.fused.weights import SignalWeights, default_weights
from tagfield.models.icm import icm
from tagfield.models.labels import Labels
from tagfield.progress import Progress
from tagfield.runtime.heap import release_freed
from tagfield.runtime.parallel import blocks, in_parallel
from tagfield.runtime.stopping import stop_if_asked


@dataclass(frozen=True)
class Fused:
    parameters: dict[str, float]
    landmarks: Landmarks
    parts: Parts
    ngd: NgdEdges
    weights: SignalWeights
    counts: dict[int, LabelCounts]
    stamps: dict[int, int]
    """Of what each keyword was trained on."""
    unseen: bool = False
    """Whether it scores a training picture as if it had been none."""
    context: Context | None = None
    """The edges between pictures. All the rest is learned without it, and is the same without."""
    choices: dict[int, Choice] = field(default_factory=dict)
    """By the keyword of each "one of" group."""

    PARAMETERS: ClassVar[tuple[Parameter, ...]] = constants.PARAMETERS

    @classmethod
    def needs(cls, parameters: Mapping[str, float]) -> frozenset[Need]:
        return frozenset({Need.TEXTS, Need.REGIONS, Need.SURROUNDINGS})

    @classmethod
    def fit(cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress) -> Self:
        alone = cls.assemble(evidence, parameters, progress).weighed(evidence, progress)
        if evidence.surroundings is None:
            return alone
        return replace(alone, context=Context.fit(evidence, alone.unseen_scores, progress))

    @classmethod
    def assemble(
        cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress
    ) -> Self:
        """Train the parts, and join them with the default weights."""
        chosen = {p.name: p.default for p in cls.PARAMETERS} | dict(parameters)
        landmarks, labels = Landmarks.choose(evidence, chosen["width"]), evidence.labels
        parts = Parts.fit(Training(evidence, landmarks, chosen, progress))
        release_freed()
        model = cls(chosen, landmarks, parts, NgdEdges.fit(labels), default_weights(), {}, {})
        return model.retrained(evidence, labels.keywords.tolist(), progress)

    def weighed(self, evidence: Evidence, progress: Progress) -> Self:
        """With the weights moved towards what predicts the done pictures, each left out."""
        labels, rows = evidence.labels, calibration_rows(evidence.labels)
        if len(rows) == 0 or len(keywords := labels.keywords) == 0:
            return self
        unseen = replace(self, ngd=self.ngd.out_of_fold(labels), unseen=True)
        pairs = unseen.pairs(evidence, rows, labels, progress)
        release_freed()
        # A true pair meets its keyword with one example fewer, or the count would give it away.
        counts, presence = self.counted(keywords), self.parts.presence(keywords)
        whole, less_one = traits(counts, presence), traits(counts, presence, less=1)
        both = {name: np.append(whole[name], less_one[name]) for name in whole}
        pairs = replace(pairs, columns=pairs.columns + len(keywords) * pairs.answers)
        # These pictures say nothing of untaught keywords: those are the ones that none of them has.
        pairs = pairs.at(both["untaught"][pairs.columns] == 0)
        if len(pairs.answers) == 0:
            return self
        spread, overall = constants.PROJECT_SPREAD, constants.OVERALL_SPREAD
        table = fit_table(pairs, both, self.weights, spread, overall=overall)
        shared = replace(self.weights, table=table, typical=self.weights.typical | pairs.typical())
        weights = with_gains(shared, pairs, both, np.tile(keywords, 2))
        return replace(self, weights=unflattered(weights, len(rows)))

    def pairs(
        self, evidence: Evidence, rows: Ints, answers: Labels, progress: Progress
    ) -> UnseenPairs:
        """What weights are fitted on: this model's signals on pictures with known `answers`."""

        def on_block(block: Ints) -> UnseenPairs:
            signals = self.signals(evidence, block, evidence.labels.keywords)
            return pairs_on(signals, self.coefficients(signals), answers, block)

        return UnseenPairs.joined(
            in_parallel(on_block, blocks(rows), progress, "Weighing the evidence")
        )

    def stale(self, evidence: Evidence, keywords: Sequence[int]) -> list[int]:
        training = Training(evidence, self.landmarks, self.parameters)
        stale = {k for k in keywords if _stamp(self.parts, training, k) != self.stamps.get(k, 0)}
        return [
            k for k in keywords if k in stale or (self.context and self.context.stale(evidence, k))
        ]

    def retrained(self, evidence: Evidence, keywords: Sequence[int], progress: Progress) -> Self:
        landmarks = self.landmarks.following(evidence, keywords)
        training = Training(evidence, landmarks, self.parameters, progress)
        stamps = self.stamps | {k: _stamp(self.parts, training, k) for k in keywords}
        # A done mark gives every keyword another neighbour, but few of them another example.
        taught = [k for k in keywords if stamps[k] != self.stamps.get(k, 0)]
        parts = self.parts.retrained(training, taught)
        counts = self.counts | LabelCounts.of(evidence.labels, keywords)
        model = replace(self, landmarks=landmarks, parts=parts, counts=counts, stamps=stamps)
        context = self.context and self.context.retrained(evidence, keywords, model.unseen_scores)
        return replace(model, context=context, choices=self._chosen_again(training, keywords))

    def _chosen_again(self, training: Training, keywords: Sequence[int]) -> dict[int, Choice]:
        choices: dict[int, Choice] = {}
        for group, children in training.evidence.labels.groups.items():
            choice = self.choices.get(group)
            if np.isin(children, keywords).any():
                choice = Choice.fit(training, children, choice)
            choices |= {group: choice} if choice else {}
        return choices

    def stamp(self, keyword: int) -> int:
        chosen = sum(each.stamp for each in self.choices.values() if keyword in each.children)
        return (
            self.stamps.get(keyword, 0)
            ^ chosen
            ^ (self.context.stamp(keyword) if self.context else 0)
        )

    def out_of_fold(self, evidence: Evidence, progress: Progress) -> Self:
        labels = evidence.labels
        model = self.retrained(evidence, self.stale(evidence, labels.keywords.tolist()), progress)
        training = Training(evidence, model.landmarks, model.parameters)
        choices = {group: each.out_of_fold(training) for group, each in model.choices.items()}
        ngd = NgdEdges.fit(labels).out_of_fold(labels)
        return replace(model, ngd=ngd, choices=choices, unseen=True)

    def potentials(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Potentials:
        signals = self.signals(evidence, rows, keywords)
        stop_if_asked()
        coefficients = self.coefficients(signals)
        sites = self.weights.explained(signals, coefficients, commonness(self.counted(keywords)))
        if self.choices:
            sites["choice"] = self._choice_terms(evidence, rows, keywords, sites)
        heard = np.unique(np.concatenate([edges.neighbour for edges in signals.edges.values()]))
        decided = evidence.labels.known(rows, heard) != 0
        if self.context:  # Quicker than going over every edge of every picture again.
            looks = self.context.looks(evidence, keywords)
            coefficients = {name: each * looks for name, each in coefficients.items()}
        alone = Potentials(keywords, sites, signals.weighted_edges(coefficients, decided, heard))
        return self.context.joined(alone, evidence, rows) if self.context else alone

    def _choice_terms(
        self, evidence: Evidence, rows: Ints, keywords: Ints, sites: Mapping[str, Floats]
    ) -> Floats:
        """A child's term needs the sites of all its rivals, also of those not among `keywords`."""
        terms = np.zeros((len(rows), len(keywords)), np.float32)
        for choice in self.choices.values():
            children, asked = choice.children, np.isin(choice.children, keywords)
            if not asked.any() or not np.isin(children, evidence.labels.keywords).all():
                continue
            at = keywords.searchsorted(children[asked])
            if asked.all():
                theirs = {name: values[:, at] for name, values in sites.items()}
            else:
                alone = replace(self, choices={}, context=None)
                theirs = dict(alone.potentials(evidence, rows, children).sites)
            terms[:, at] = choice.shifts(self.batch(evidence, rows), theirs)[:, asked]
        return terms

    def unseen_scores(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Floats:
        """(rows, keywords) The log-odds, with every neighbour off, had each not been an example."""
        signals = replace(self, unseen=True).signals(evidence, rows, keywords)
        coefficients = self.coefficients(signals)
        scores = sum(signals.site_parts(coefficients).values(), coefficients[OFFSET])
        nothing = np.zeros((len(rows), 0), bool)
        for edges in signals.weighted_edges(coefficients, nothing, keywords[:0]).values():
            scores = scores + edges.totals(edges.off, keywords)
        return scores

    def infer(self, potentials: Potentials, known: Ints) -> Inference:
        on, score = icm(potentials, known)
        return Inference(on, score, self.probability(score, potentials.keywords))

    def probability(self, score: Floats, keywords: Ints) -> Floats:
        probability: Floats = scipy.special.expit(score)
        return probability

    def cutoffs(self, keywords: Ints, eagerness: float) -> Floats:
        """Eagerness lowers the bar, and lowers it further for a keyword with few examples."""
        positives = np.array([each.positives for each in self.counted(keywords)], float)
        scarcity = np.where(positives > 0, 1 / np.sqrt(1 + positives.clip(min=3)), 0.25)
        lowered = eagerness * (constants.EAGERNESS + constants.SCARCE_EAGERNESS * scarcity)
        # Until pictures are done, an unrelated picture's score is a guess, and can reach that bar.
        counts = self.counted(keywords)
        own = traits(counts, self.parts.presence(keywords))
        unrelated = self.weights.coefficients((), own, keywords)[OFFSET]
        least = unrelated + (1 - eagerness) * constants.CLEARANCE
        least[[each.done > 0 for each in counts]] = -np.inf
        bars = np.maximum(constants.STRICTEST_CUTOFF - lowered, least)
        cutoffs: Floats = scipy.special.expit(bars)
        return cutoffs

    def influences(self, evidence: Evidence, row: int, keyword: int) -> tuple[Ints, Floats]:
        return self.parts.margins.influences(self.batch(evidence, np.array([row])), keyword)

    def reliance(self, evidence: Evidence, keyword: int) -> dict[str, float]:
        """All blocks count alike."""
        names = evidence.space.names
        return dict.fromkeys(names, 1 / len(names)) if len(names) > 1 else {}

    def batch(self, evidence: Evidence, rows: Ints) -> Batch:
        return Batch(evidence, self.landmarks, rows, self.unseen)

    def signals(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Signals:
        ngd = self.ngd.edges(evidence.labels, rows, keywords)
        return self.parts.signals(self.batch(evidence, rows), keywords, ngd)

    def coefficients(self, signals: Signals) -> dict[str, Floats]:
        """What each signal is multiplied by, for each of its keywords."""
        cases = product(signals.edges, (False, True), (False, True))
        names = {*signals.sites, *(edge_signal(*case) for case in cases)}
        own = traits(self.counted(signals.keywords), signals.presence)
        return self.weights.coefficients(names, own, signals.keywords)

    def counted(self, keywords: Ints) -> list[LabelCounts]:
        return [self.counts.get(keyword) or LabelCounts() for keyword in keywords.tolist()]


def _stamp(parts: Parts, training: Training, keyword: int) -> int:
    """Of all that a keyword is trained on; 0 if that is nothing."""
    evidence = training.evidence
    confirmed, rejected = (evidence.contents[rows] for rows in evidence.labels.examples(keyword))
    if len(confirmed) + len(rejected) == 0:
        return 0
    inputs = [len(confirmed), *(part.inputs(training, keyword) for part in parts.named().values())]
    return 1 + zlib.crc32(repr(inputs).encode() + confirmed.tobytes() + rejected.tobytes())
