"""From PLSA's topics to the chance that a keyword is present, on fully or partly labelled pictures.

P(w|d) of Tian 2017, eq. 7, sums to one over keywords, so it is far below such a chance. Multiplied
by the number of keywords that a topic's pictures carry, it is the expected count of the keyword.
Divided by the share of those pictures on which the keyword was answered, unknown is not "no".
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints, Sparse
from tagfield.models.labels import Labels
from tagfield.models.ngd import edge_potentials
from tagfield.models.plsa import Plsa, fit_visual_words, learn_topics

UNKNOWN_ON_UNTAGGED = 0.03
UNKNOWN_ON_TAGGED = 0.2
"""How much of a "no" an unknown keyword is, on a picture without and with other keywords."""

_KEYWORD_STEPS = 15
_VISUAL_STEPS = 1
_START_POWER = 0.5


@dataclass(frozen=True)
class TopicSettings:
    topics: int
    folding_steps: int
    seed: int


@dataclass(frozen=True)
class Topics:
    """The last topic has no keywords: it explains the pictures that have none."""

    keywords: Ints
    """Ascending ids of those that had an example."""
    plsa: Plsa
    sizes: Floats
    """(topics,) How many pictures' worth each explains."""
    lengths: Floats
    """(topics,) The mean number of keywords on those pictures."""
    answered: Floats
    """(keywords, topics) The share of those pictures on which each keyword is known."""
    usage: Floats
    """(visual words,) Each word's total count."""
    edges: Floats
    """(keywords, keywords) Eq. 10, from the same pictures."""

    @classmethod
    def fit(
        cls, labels: Labels, rows: Ints, words: Sparse, hidden: Bools, settings: TopicSettings
    ) -> Self:
        """Learn from `rows` and their `words`, taking the `hidden` ones to be untagged."""
        present = (labels.present[rows].toarray() > 0) & ~hidden[:, None]
        used = present.any(axis=0)
        present, covered = present[:, used], labels.covered(rows)[:, used] & ~hidden[:, None]
        mixtures, keywords = _keyword_topics(present, settings)
        unknown = np.where(present.any(axis=1), UNKNOWN_ON_TAGGED, UNKNOWN_ON_UNTAGGED)
        known = np.maximum(present | covered, unknown[:, None], dtype=np.float32)
        sizes = mixtures.sum(axis=0) + np.float32(1e-6)
        edges = edge_potentials(present, covered.sum(axis=1) > 0)
        return cls(
            labels.keywords[used],
            Plsa(keywords, fit_visual_words(words, mixtures, _VISUAL_STEPS)),
            sizes,
            present.sum(axis=1, dtype=np.float32) @ mixtures / sizes,
            np.maximum(known.T @ mixtures / sizes, UNKNOWN_ON_UNTAGGED),
            words.sum(axis=0),
            _without_relatives(edges, labels.keywords[used], labels),
        )

    def mixtures(self, words: Sparse, settings: TopicSettings) -> Floats:
        """P(z|d) (pictures, topics)."""
        return self.plsa.fold_in(words, settings.folding_steps, self.sizes**_START_POWER)

    def votes(self, mixtures: Floats, keywords: Ints) -> tuple[Floats, Floats]:
        """Each keyword's expected count, and how far it is answered: both (pictures, keywords)."""
        _, asked, own = np.intersect1d(keywords, self.keywords, return_indices=True)
        expected = np.zeros((len(mixtures), len(keywords)), np.float32)
        answered = np.full_like(expected, UNKNOWN_ON_UNTAGGED)
        expected[:, asked] = (mixtures * self.lengths) @ self.plsa.keywords[own].T
        answered[:, asked] = mixtures @ self.answered[own].T
        return expected, answered

    def edges_between(self, keywords: Ints) -> Floats:
        """(keywords, keywords) A keyword that is newer than the topics has no edges."""
        if np.array_equal(keywords, self.keywords):
            return self.edges
        _, asked, own = np.intersect1d(keywords, self.keywords, return_indices=True)
        edges = np.zeros((len(keywords), len(keywords)), np.float32)
        edges[np.ix_(asked, asked)] = self.edges[np.ix_(own, own)]
        return edges


def _keyword_topics(present: Bools, settings: TopicSettings) -> tuple[Floats, Floats]:
    """P(z|d) and P(w|z), with the last topic kept for the pictures that have no keyword."""
    tagged = present.any(axis=1)
    count = min(settings.topics, len({row.tobytes() for row in np.packbits(present[tagged], 1)}))
    mixtures = np.zeros((len(present), count + 1), np.float32)
    keywords = np.zeros((present.shape[1], count + 1), np.float32)
    mixtures[~tagged, count] = 1
    if count:
        counts = scipy.sparse.csr_array(present[tagged], dtype=np.float32)
        learned = learn_topics(counts, count, _KEYWORD_STEPS, settings.seed)
        mixtures[tagged, :count], keywords[:, :count] = learned
    return mixtures, keywords


def _without_relatives(edges: Floats, keywords: Ints, labels: Labels) -> Floats:
    for column, keyword in enumerate(keywords.tolist()):
        if relatives := labels.relatives.get(keyword):
            edges[column, np.isin(keywords, list(relatives))] = 0
    return edges
