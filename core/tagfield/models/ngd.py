"""The normalised Google distance between keywords, and the edge made of it (Tian 2017)."""

import numpy as np

from tagfield.arrays import Bools, Floats, Ints

NEAREST = 0.1
"""Eq. 10 is infinite for words that always meet, so no two count as nearer than this."""

FARTHEST = 2.0
"""Eq. 10 is minus infinity for words that never meet, so no two count as farther than this."""


def normalised_google_distance(
    both: Ints | Floats, first: Ints | Floats, second: Ints | Floats, total: int
) -> Floats:
    """Tian 2017, eq. 11, from how many of `total` pictures have both keywords and each.

    The distance is 0 for words that always meet, 1 for independent ones, and infinite for words
    that never meet. The arrays broadcast.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        log_both, *log_each = (np.log(count, dtype=float) for count in (both, first, second))
        distances = (np.maximum(*log_each) - log_both) / (np.log(total) - np.minimum(*log_each))
    # Two words on every picture give 0 / 0: neither says anything about the other.
    distances[np.isnan(distances)] = 1.0
    distances[both == 0] = np.inf
    return distances


def normalised_google_distances(together: Ints | Floats, total: int) -> Floats:
    """Eq. 11 for every pair of keywords: (keywords, keywords).

    `together` (keywords, keywords) counts the pictures that have both keywords, so its diagonal
    counts those that have each; `total` is the number of pictures.
    """
    each: Ints | Floats = together.diagonal()
    return normalised_google_distance(together, each[:, None], each[None], total)


def edge_potentials(labels: Bools, complete: Bools | None = None) -> Floats:
    """Tian 2017, eq. 10: -log NGD, earned when both keywords are on. (keywords, keywords).

    `labels` is (pictures, keywords); pictures without a keyword are not counted. `complete`
    (pictures,) marks those whose keywords are all known, by default every one. Two words repel
    only as far as complete pictures show it: partly labelled pictures are no evidence of
    exclusion, and neither is it that two rare words have not met yet. The result is symmetric
    and finite, and its diagonal is zero.
    """
    labelled = labels.any(axis=1)
    present = labels[labelled].astype(np.float32)
    distances = normalised_google_distances(present.T @ present, len(present))
    shown = labels[labelled if complete is None else labelled & complete]
    each = shown.sum(axis=0)
    potentials = edge_potential(distances, np.outer(each, each) / max(len(shown), 1))
    np.fill_diagonal(potentials, 0)
    return potentials.astype(np.float32)


def edge_potential(distances: Floats, by_chance: Floats) -> Floats:
    """Eq. 10, kept finite, for keywords that would meet `by_chance` times on complete pictures.

    Repulsion is shrunk by the chance that two independent keywords would have met at all.
    """
    potentials = -np.log(np.clip(distances, NEAREST, FARTHEST))
    return np.where(potentials < 0, potentials * -np.expm1(-by_chance), potentials)
