"""Probabilistic latent semantic analysis with asymmetric modalities (Tian 2017, section 4.1).

Topics are learned from keywords alone. Visual words are then fitted to those topics, so that a
picture without keywords can be folded in from its visual words.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.runtime.compiled import compiled

_FLOOR = np.float32(1e-12)
"""The least expected count. EM drives most towards zero, and subnormal floats are very slow."""

_START_NOISE = 0.001
"""Lets a topic take up words that its first picture lacks: EM never moves a zero."""


@dataclass(frozen=True)
class Plsa:
    """What carries over to a new picture. Each column is a topic's distribution."""

    keywords: Floats
    """P(w|z): (keywords, topics)."""
    visual_words: Floats
    """P(v|z): (visual words, topics)."""

    def fold_in(self, words: Sparse, steps: int, start: Floats | float = 1.0) -> Floats:
        """P(z|d) (pictures, topics) from visual-word counts (pictures, visual words).

        EM begins in proportion to `start` (topics,). Keep `steps` few: run to convergence, it
        stakes everything on a handful of topics.
        """
        mixtures = np.full((words.shape[0], self.keywords.shape[1]), start, np.float32)
        for _ in range(steps):
            mixtures = mixture_step(words, mixtures, self.visual_words)
        return mixtures


def learn_topics(counts: Sparse, topics: int, steps: int, seed: int) -> tuple[Floats, Floats]:
    """EM on counts (pictures, words): P(z|d) (pictures, topics) and P(w|z) (words, topics)."""
    words = _first_topics(counts, topics, np.random.default_rng(seed))
    mixtures = np.full((counts.shape[0], topics), 1 / topics, np.float32)
    for _ in range(steps):
        mixtures = mixture_step(counts, mixtures, words)
        words = topic_step(counts, mixtures, words)
    return mixtures, words


def fit_visual_words(counts: Sparse, mixtures: Floats, steps: int) -> Floats:
    """P(v|z) (visual words, topics) for counts (pictures, visual words), with P(z|d) held fixed."""
    words = np.full((counts.shape[1], mixtures.shape[1]), 1 / counts.shape[1], np.float32)
    for _ in range(steps):
        words = topic_step(counts, mixtures, words)
    return words


def topic_step(counts: Sparse, mixtures: Floats, words: Floats) -> Floats:
    """The next P(x|z) (words, topics): Tian 2017, eq. 5, with eq. 4 put in."""
    return _normalised(words * (_ratios(counts, mixtures, words).T @ mixtures), axis=0)


def mixture_step(counts: Sparse, mixtures: Floats, words: Floats) -> Floats:
    """The next P(z|d) (pictures, topics): Tian 2017, eq. 6, with eq. 4 put in."""
    return _normalised(mixtures * (_ratios(counts, mixtures, words) @ words), axis=1)


def _first_topics(counts: Sparse, topics: int, random: "np.random.Generator") -> Floats:
    """Each topic starts as one picture's words, drawn so that every word has the same chance.

    From noise alone, EM needs several times the steps, and its topics fall apart into single words.
    """
    words = _START_NOISE * random.standard_exponential((counts.shape[1], topics), np.float32)
    rarity = counts @ (1 / np.maximum(counts.sum(axis=0), 1))
    drawn = np.argsort(-rarity / random.standard_exponential(len(rarity)))[:topics]
    words[:, : len(drawn)] += counts[drawn].toarray().T
    return _normalised(words, axis=0)


def _ratios(counts: Sparse, mixtures: Floats, words: Floats) -> Sparse:
    """n(d, x) / P(x|d). With it, eq. 4's (pictures, words, topics) array is never formed."""
    fitted = _fitted(counts.indptr, counts.indices, mixtures, words)
    return scipy.sparse.csr_array(
        (counts.data / fitted, counts.indices, counts.indptr), shape=counts.shape
    )


@compiled(fastmath=True)
def _fitted(starts: Ints, columns: Ints, mixtures: Floats, words: Floats) -> Floats:
    """P(x|d) of Tian 2017, eq. 3, at the entries of a sparse matrix only."""
    fitted = np.empty(len(columns), np.float32)
    for picture in range(len(mixtures)):
        for entry in range(starts[picture], starts[picture + 1]):
            mixture, word, total = mixtures[picture], words[columns[entry]], np.float32(0)
            for topic in range(len(word)):
                total += mixture[topic] * word[topic]
            fitted[entry] = total
    return fitted


def _normalised(expected: Floats, axis: int) -> Floats:
    expected += _FLOOR
    expected /= expected.sum(axis=axis, keepdims=True)
    return expected
