"""PLSA as a site potential. Its visual words are labelled pictures: a picture's are the nearest."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.models.field import Evidence
from tagfield.models.plsa import Plsa, learn_topics
from tagfield.models.visual_words import exemplar_words
from tagfield.runtime.parallel import in_parallel

TOPICS = 128
MAX_EXEMPLARS = 5000
_LEAST_EXEMPLARS = 100
_STEPS = 6
_FOLDS = 4
_FAINT = 0.005
"""A P(w|d) that says next to nothing."""


@dataclass(frozen=True)
class Topics:
    keywords: Ints
    exemplars: Ints
    metric: Floats
    plsa: Plsa
    usual: Floats
    """(keywords,) Each one's share of all the keywords on the exemplars."""
    folds: tuple[Plsa, ...] = ()
    """Where present, each stands in for `plsa` on the exemplars that it was fitted without."""

    @classmethod
    def fit(cls, evidence: Evidence, metric: Floats) -> Self | None:
        """None where there are too few keyworded pictures for topics to mean anything."""
        labels = evidence.labels
        keyworded = labels.labelled[np.diff(labels.present.indptr)[labels.labelled] > 0]
        exemplars = keyworded[:MAX_EXEMPLARS]
        if len(exemplars) < _LEAST_EXEMPLARS or len(labels.keywords) < 2:
            return None
        counts = labels.present[exemplars]
        return cls(labels.keywords, exemplars, metric, _fit(counts), counts.sum(0) / counts.sum())

    def held_out(self, evidence: Evidence) -> Self:
        """For topics that were fitted on this very evidence."""
        counts = evidence.labels.present[self.exemplars]
        fold_of = np.arange(len(self.exemplars)) % _FOLDS
        folds = in_parallel(lambda fold: _fit(counts[fold_of != fold]), range(_FOLDS))
        return replace(self, folds=tuple(folds))

    def signal(self, evidence: Evidence, rows: Ints, keywords: Ints) -> Floats:
        """(rows, keywords) The log of P(w|d) over its usual value; 0 for a newer keyword.

        P(w|d) sums to one, so with few keywords it is high even on a picture that has none.
        """
        columns = self.keywords.searchsorted(keywords).clip(max=len(self.keywords) - 1)
        fold_of = np.full(len(evidence.contents), -1)
        if self.folds:
            fold_of[self.exemplars] = np.arange(len(self.exemplars)) % _FOLDS
        chances = np.empty((len(rows), len(keywords)), np.float32)
        for fold in np.unique(fold_of[rows]).tolist():
            members = fold_of[rows] == fold
            if fold < 0:
                plsa, mixtures = self.plsa, self.mixtures(evidence, rows[members])
            else:
                plsa, exemplars = self.folds[fold], self.exemplars[fold_of[self.exemplars] != fold]
                mixtures = self._fold_in(evidence, rows[members], plsa, exemplars)
            chances[members] = mixtures @ plsa.keywords[columns].T
        return np.log((chances + _FAINT) / (self.usual[columns] + _FAINT)) * (
            self.keywords[columns] == keywords
        )

    def mixtures(self, evidence: Evidence, rows: Ints) -> Floats:
        """P(z|d) (rows, topics). Kept, as each retrained keyword needs them for every picture."""
        stamps, kept = self._memory.covering(len(evidence.contents))
        if len(new := rows[stamps[rows] != evidence.contents[rows] + 1]):
            kept[new] = self._fold_in(evidence, new, self.plsa, self.exemplars)
            stamps[new] = evidence.contents[new] + 1
        return kept[rows]

    def _fold_in(self, evidence: Evidence, rows: Ints, plsa: Plsa, exemplars: Ints) -> Floats:
        distances = np.einsum("b,bij->ji", self.metric, evidence.space.distances(exemplars, rows))
        return plsa.fold_in(exemplar_words(np.ascontiguousarray(distances)), steps=1)

    @cached_property
    def _memory(self) -> "_Memory":
        return _Memory(self.plsa.keywords.shape[1])


class _Memory:
    def __init__(self, topics: int) -> None:
        self._lock = threading.Lock()
        self._stamps: Ints = np.zeros(0, np.uint64)
        self._mixtures: Floats = np.zeros((0, topics), np.float32)

    def covering(self, pictures: int) -> tuple[Ints, Floats]:
        with self._lock:
            if (more := pictures - len(self._stamps)) > 0:
                self._stamps = np.pad(self._stamps, (0, more))
                self._mixtures = np.pad(self._mixtures, ((0, more), (0, 0)))
            return self._stamps, self._mixtures


def _fit(counts: Sparse) -> Plsa:
    """Each picture is the one occurrence of its own visual word, so P(v|z) follows from P(z|d)."""
    mixtures, keywords = learn_topics(counts, TOPICS, _STEPS, seed=0)
    return Plsa(keywords, mixtures / mixtures.sum(axis=0))
