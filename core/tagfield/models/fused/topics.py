"""PLSA as a site potential. Its visual words are the labelled landmarks nearest a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.models.columns import in_columns
from tagfield.models.fused import constants
from tagfield.models.fused.constants import FAINT_TOPIC, TOPIC_FOLDS
from tagfield.models.fused.memo import PictureMemo
from tagfield.models.fused.part import Batch, Training, located
from tagfield.models.plsa import Plsa, learn_topics
from tagfield.models.visual_words import kernel_words
from tagfield.runtime.parallel import in_parallel


@dataclass(frozen=True)
class Topics:
    keywords: Ints
    exemplars: Ints
    """Positions among the landmarks."""
    contents: Ints
    """Theirs, ascending."""
    usual: Floats
    """(keywords,) Each one's share of all the keywords on the exemplars."""
    plsa: Plsa
    folds: tuple[Plsa, ...]
    """Each stands in for `plsa` on the exemplars that it was fitted without."""

    @classmethod
    def fit(cls, training: Training) -> Self | None:
        """None where there are too few keyworded pictures for topics to mean anything."""
        labels = training.evidence.labels
        present = training.taught(labels.keywords) > 0
        exemplars, used = np.flatnonzero(present.any(axis=1)), present.any(axis=0)
        if len(exemplars) < constants.TOPIC_PICTURES or used.sum() < 2:
            return None
        contents = training.landmarks.pictures.contents
        exemplars = exemplars[np.argsort(contents[exemplars])]
        counts = scipy.sparse.csr_array(present[exemplars][:, used], dtype=np.float32)
        fold_of = np.arange(len(exemplars)) % TOPIC_FOLDS
        *folds, plsa = in_parallel(lambda f: _fit(counts[fold_of != f]), range(TOPIC_FOLDS + 1))
        usual = counts.sum(axis=0) / counts.sum()
        return cls(labels.keywords[used], exemplars, contents[exemplars], usual, plsa, tuple(folds))

    def inputs(self, training: Training, keyword: int) -> int:
        return 0

    def retrained(self, training: Training, keywords: Sequence[int]) -> Self:
        return self

    def presence(self, keywords: Ints) -> Floats:
        return located(self.keywords, keywords)[1].astype(np.float32)

    def signals(self, batch: Batch, keywords: Ints) -> dict[str, Floats]:
        """The log of P(w|d) over its usual value.

        P(w|d) sums to one, so with few keywords it is high even on a picture that has none.
        """
        columns, is_known = located(self.keywords, keywords)
        at, is_exemplar = located(self.contents, batch.contents)
        fold_of = np.full(len(batch.rows), TOPIC_FOLDS)
        fold_of[is_exemplar] = at % TOPIC_FOLDS
        if len(columns) == 0 or len(batch.rows) == 0:
            return {"plsa": np.zeros((len(batch.rows), len(keywords)), np.float32)}
        chances = np.empty((len(batch.rows), len(columns)), np.float32)
        mixtures = self._memo.rows(batch.contents, lambda new: self._unseen(batch, new, fold_of))
        for fold in np.unique(fold_of).tolist():
            members, plsa = fold_of == fold, (*self.folds, self.plsa)[fold]
            chances[members] = mixtures[members] @ plsa.keywords[columns].T
        lift = (chances + FAINT_TOPIC) / (self.usual[columns] + FAINT_TOPIC)
        return {"plsa": in_columns(np.log(lift), np.flatnonzero(is_known), len(keywords))}

    def mixtures(self, batch: Batch) -> Floats:
        """P(z|d) (rows, topics)."""
        words = kernel_words(batch.kernel, self.exemplars, np.arange(len(batch.rows)))
        return self.plsa.fold_in(words, steps=1)

    def _unseen(self, batch: Batch, chosen: Ints, fold_of: Ints) -> Floats:
        """`mixtures` of some of the batch, an exemplar's being by the topics of its fold."""
        mixtures = np.empty((len(chosen), constants.TOPICS), np.float32)
        for fold in np.unique(fold_of[chosen]).tolist():
            members, plsa = fold_of[chosen] == fold, (*self.folds, self.plsa)[fold]
            exemplars = self.exemplars[np.arange(len(self.exemplars)) % TOPIC_FOLDS != fold]
            words = kernel_words(batch.kernel, exemplars, chosen[members])
            mixtures[members] = plsa.fold_in(words, steps=1)
        return mixtures

    @cached_property
    def _memo(self) -> PictureMemo:
        return PictureMemo()


def _fit(counts: Sparse) -> Plsa:
    """Each picture is the one occurrence of its own visual word, so P(v|z) follows from P(z|d)."""
    mixtures, keywords = learn_topics(counts, constants.TOPICS, constants.TOPIC_STEPS, seed=0)
    return Plsa(keywords, mixtures / mixtures.sum(axis=0))
