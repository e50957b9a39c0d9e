"""A bag of visual words with the soft weighting of Jiang, Ngo and Yang 2007."""

import numpy as np

from tagfield.arrays import Floats
from tagfield.runtime.compiled import compiled

WORDS = 1024
"""The bins of a histogram. The last one counts flat patches, which resemble no word."""

NEAREST = 4
"""How many words a patch votes for."""

_PATCHES_PER_WORD = 20


def learn_words(descriptors: Floats, seed: int) -> Floats:
    """Cluster descriptors (patches, D) into words (at most `WORDS` - 1, D) of unit length."""
    distinct = _distinct(descriptors[descriptors.any(axis=1)].round(2))
    count = min(WORDS - 1, len(distinct) // _PATCHES_PER_WORD)
    if count > 0:
        from sklearn.cluster import KMeans  # Slow to load, and needed only here.

        clustering = KMeans(count, init="random", n_init=1, max_iter=10, random_state=seed)
        centres = clustering.fit(distinct).cluster_centers_
    else:
        centres = np.ones((1, descriptors.shape[1]), np.float32)
    return centres / np.linalg.norm(centres, axis=1, keepdims=True)


def _distinct(rows: Floats) -> Floats:
    """`np.unique(rows, axis=0)`, which holds the GIL for long enough to stall the window."""
    rows = rows[np.lexsort(rows.T[::-1])]
    return rows[np.diff(rows, axis=0, prepend=np.nan).any(axis=1)]


def word_histogram(descriptors: Floats, words: Floats) -> Floats:
    """The soft-weighted counts (`WORDS`,) of a picture's descriptors, summing to one.

    A patch gives its i-th nearest word their similarity divided by 2 ** (i - 1).
    """
    textured = descriptors[descriptors.any(axis=1)]
    votes = _soft_votes(textured @ words.T.astype(np.float32, copy=False))
    votes[-1] = len(descriptors) - len(textured)
    return votes / votes.sum()


@compiled()
def _soft_votes(similarities: Floats) -> Floats:
    votes = np.zeros(WORDS, np.float32)
    best = np.zeros(NEAREST, np.float32)
    nearest = np.zeros(NEAREST, np.intp)
    for patch in range(len(similarities)):
        best[:] = 0
        weakest = best[-1]
        for word in range(similarities.shape[1]):
            similarity = similarities[patch, word]
            if similarity > weakest:
                rank = NEAREST - 1
                while rank > 0 and best[rank - 1] < similarity:
                    best[rank], nearest[rank] = best[rank - 1], nearest[rank - 1]
                    rank -= 1
                best[rank], nearest[rank] = similarity, word
                weakest = best[-1]
        for rank in range(NEAREST):
            votes[nearest[rank]] += best[rank] / 2**rank
    return votes
