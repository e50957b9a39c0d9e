"""The model: PLSA proposes ten candidates, and a CRF with NGD edges ranks them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil
from typing import ClassVar, Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.models.field import Evidence, Inference, Need, Parameter, Potentials
from tagfield.models.labels import Labels
from tagfield.models.plsa_crf import candidates, presence
from tagfield.models.plsa_crf.corrections import Correction, examples_stamp, learn_correction
from tagfield.models.plsa_crf.crf import PRIOR_WEIGHTS, Validation, learn_weights
from tagfield.models.plsa_crf.topics import Topics, TopicSettings
from tagfield.models.plsa_crf.words import VisualWords, representative_rows
from tagfield.progress import Progress
from tagfield.runtime.parallel import in_parallel
from tagfield.stamps import scramble

REGION_WORDS = "region_words"
"""The parameter that, above zero, asks for `Evidence.region_words`."""

FOLDS = 5
_ENOUGH_TO_VALIDATE = 500
_STEPS_FOR_REGIONS = 10
"""Region words say less each, so their folding-in runs longer unless a person sets it."""
_NONE = np.empty(0, np.int64)


@dataclass(frozen=True)
class PlsaCrf:
    settings: TopicSettings
    words: VisualWords
    topics: Topics
    calibration: Floats
    """The slope and offset of the sites' log-odds."""
    weights: Floats
    """Alpha 1 and alpha 2 of Tian 2017, eq. 8."""
    seen: dict[int, Ints]
    """Each keyword's positives when the topics were fitted."""
    stamps: dict[int, int] = field(default_factory=dict)
    corrections: dict[int, Correction] = field(default_factory=dict)
    folds: tuple[Topics, ...] = ()
    """Where present, each stands in for `topics` on the pictures that it was fitted without."""

    PARAMETERS: ClassVar[tuple[Parameter, ...]] = (
        Parameter("topics", "Most topics (K)", 800, 2, 2000),
        Parameter("folding_steps", "Steps of folding-in", 1, 1, 100),
        Parameter(REGION_WORDS, "Share of region words among the visual words", 0, 0, 1),
    )

    @classmethod
    def needs(cls, parameters: Mapping[str, float]) -> frozenset[Need]:
        return frozenset([Need.REGION_WORDS] if parameters.get(REGION_WORDS) else [])

    @classmethod
    def fit(
        cls, evidence: Evidence, parameters: Mapping[str, float], progress: Progress, seed: int = 0
    ) -> Self:
        chosen = {p.name: p.default for p in cls.PARAMETERS} | dict(parameters)
        steps = parameters.get("folding_steps", max(1, _STEPS_FOR_REGIONS * chosen[REGION_WORDS]))
        settings = TopicSettings(round(chosen["topics"]), round(steps), seed)
        labels, words = evidence.labels, VisualWords.fit(evidence, chosen[REGION_WORDS], progress)
        rows = words.exemplars.origins
        counts = words.taught_by(evidence, rows, progress)
        progress("Learning topics", 0, 0)
        hidden, seen = np.zeros(len(rows), bool), _positives(labels)
        topics = Topics.fit(labels, rows, counts, hidden, settings)
        model = cls(settings, words, topics, presence.UNCALIBRATED, PRIOR_WEIGHTS, seen)
        model = model._weighted(model._validation(evidence, progress))
        return model.retrained(evidence, labels.keywords.tolist(), progress)

    def stale(self, evidence: Evidence, keywords: Sequence[int]) -> list[int]:
        return [k for k in keywords if examples_stamp(evidence, k) != self.stamps.get(k, 0)]

    def retrained(self, evidence: Evidence, keywords: Sequence[int], progress: Progress) -> Self:
        stamps, corrections = dict(self.stamps), dict(self.corrections)
        for done, keyword in enumerate(keywords):
            progress("Training keywords", done, len(keywords))
            stamps[keyword], seen = examples_stamp(evidence, keyword), self.seen.get(keyword, _NONE)
            corrections.pop(keyword, None)
            if correction := learn_correction(
                evidence, keyword, seen, self.words, self.topics.usage
            ):
                corrections[keyword] = correction
        return replace(self, stamps=stamps, corrections=corrections)

    def stamp(self, keyword: int) -> int:
        """Keywords vie for the ten places, so retraining any of them bears on all."""
        return self._joint_stamp

    @cached_property
    def _joint_stamp(self) -> int:
        return hash(frozenset(item for item in self.stamps.items() if item[1])) % (1 << 32)

    def out_of_fold(self, evidence: Evidence, progress: Progress) -> Self:
        folds, labels = self._fit_folds(evidence, FOLDS, progress), evidence.labels
        return replace(self, folds=folds, seen=_positives(labels), corrections={})

    def potentials(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Potentials:
        # Every keyword competes to be a candidate, whichever of them are asked for.
        everyone, known = evidence.labels.keywords, evidence.labels.known(rows)
        words, sites = self.words.of(evidence, rows), np.empty(known.shape, np.float32)
        models, found = self.folds or (self.topics,), []
        for fold, topics in enumerate(models):
            at = np.flatnonzero(_fold_of(rows) % len(models) == fold)
            sites[at] = self.weights[0] * self._log_odds(topics, words[at], everyone)
            edges = np.float32(self.weights[1]) * topics.edges_between(everyone)
            pairs = candidates.candidate_pairs(sites[at], edges, known[at])
            found.append(pairs._replace(picture=at[pairs.picture]))
        pairs = candidates.Pairs(*map(np.concatenate, zip(*found, strict=True)))
        return Potentials(
            keywords,
            {"plsa": sites[:, everyone.searchsorted(keywords)]},
            {candidates.EDGE_KIND: candidates.as_edges(pairs, len(rows), everyone, keywords)},
        )

    def infer(self, potentials: Potentials, known: Ints) -> Inference:
        # Among five keywords or fewer, being in the top five says nothing.
        taught = np.isin(potentials.keywords, self._taught).sum()
        return candidates.annotate(potentials, known, by_rank=taught > candidates.SUGGESTED)

    def probability(self, score: Floats, keywords: Ints) -> Floats:
        probability: Floats = scipy.special.expit(score)
        return probability

    def cutoffs(self, keywords: Ints, eagerness: float) -> None:
        return None

    def influences(self, evidence: Evidence, row: int, keyword: int) -> tuple[Ints, Floats]:
        """The exemplars among the picture's visual words, each with its count times its label."""
        exemplars = self.words.exemplars.rows_in(evidence)
        counts = self.words.of(evidence, np.array([row])).toarray()[0, : len(exemplars)]
        near = np.flatnonzero(counts * np.isin(exemplars, evidence.labels.labelled))
        labels = evidence.labels.taught(exemplars[near], np.array([keyword]))[:, 0]
        return exemplars[near], counts[near] * labels

    def reliance(self, evidence: Evidence, keyword: int) -> dict[str, float]:
        return {}

    def mixtures(self, evidence: Evidence, rows: Ints) -> Floats:
        """P(z|d) (rows, topics)."""
        return self.topics.mixtures(self.words.of(evidence, rows), self.settings)

    def _log_odds(self, topics: Topics, words: Sparse, keywords: Ints) -> Floats:
        """Eq. 9 for a keyword that is on, less eq. 9 for one that is off: (pictures, keywords)."""
        expected, answered = topics.votes(topics.mixtures(words, self.settings), keywords)
        for column, keyword in enumerate(keywords.tolist()):
            if correction := self.corrections.get(keyword):
                expected[:, column] += words @ correction.expected
                answered[:, column] += words @ correction.answered
        odds = presence.calibrated(presence.log_odds(expected, answered), self.calibration)
        return np.where(np.isin(keywords, self._taught), odds, presence.UNTAUGHT)

    @property
    def _taught(self) -> list[int]:
        """The keywords that have had a positive."""
        return [
            *self.seen,
            *(k for k, correction in self.corrections.items() if correction.expected.any()),
        ]

    def _weighted(self, validation: Validation) -> Self:
        calibration = presence.fit_calibration(validation)
        honest = replace(validation, sites=presence.calibrated(validation.sites, calibration))
        return replace(self, calibration=calibration, weights=learn_weights(honest))

    def _fit_folds(self, evidence: Evidence, count: int, progress: Progress) -> tuple[Topics, ...]:
        labels, rows = evidence.labels, representative_rows(evidence.labels)
        counts = self.words.taught_by(evidence, rows, progress)

        def fit(fold: int) -> Topics:
            return Topics.fit(labels, rows, counts, _fold_of(rows) == fold, self.settings)

        return tuple(in_parallel(fit, range(count), progress, "Learning topics"))

    def _validation(self, evidence: Evidence, progress: Progress) -> Validation:
        """Algorithm 1. One fold is the validation set, or more of them where pictures are few."""
        labels, keywords, rows = evidence.labels, self.topics.keywords, self.words.exemplars.origins
        done = rows[labels.scope[rows] > 0]
        count = min(FOLDS, ceil(FOLDS * _ENOUGH_TO_VALIDATE / len(done))) if len(done) else 1
        parts = []
        for fold, topics in enumerate(self._fit_folds(evidence, count, progress)):
            unseen = done[_fold_of(done) == fold]
            sites = self._log_odds(topics, self.words.of(evidence, unseen), keywords)
            columns = candidates.best(sites, candidates.CANDIDATES)
            truth = np.take_along_axis(labels.taught(unseen, keywords), columns, axis=1)
            whole = truth.all(axis=1)
            edges = candidates.edges_among(topics.edges_between(keywords), columns[whole])
            parts.append((np.take_along_axis(sites, columns, 1)[whole], edges, truth[whole] > 0))
        return Validation(*map(np.concatenate, zip(*parts, strict=True)))


def _positives(labels: Labels) -> dict[int, Ints]:
    return {k: rows for k in labels.keywords.tolist() if len(rows := labels.positives(k))}


def _fold_of(rows: Ints) -> Ints:
    return scramble(rows) % FOLDS
