"""How likely a confirmed keyword is to be a slip.

A slip is taken to put any keyword, by how common it is, on any picture. Three things tell it from
a true keyword, each as a log likelihood ratio: the out-of-fold probability, the company that the
keyword is in, and a picture having more keywords than is usual.
"""

import numpy as np
from scipy.special import expit, logit

from tagfield.arrays import Floats, Ints
from tagfield.models.graph import Cooccurrence
from tagfield.models.labels import Labels

ERROR_RATE = 0.02
"""The share of confirmed keywords that are taken to be slips, before looking."""
_TEMPER = 0.75
"""The three ratios overlap, so each counts for less than it would alone."""
_MEETINGS = 0.3
"""Added to the meetings seen and expected, so that two rare keywords say little."""
_ENOUGH_OTHERS = 4
"""A keyword with fewer other examples is improbable out of fold whether or not it is right."""


def chance_of_mistake(
    labels: Labels, together: Cooccurrence, rows: Ints, probability: Floats
) -> Floats:
    """(rows, keywords) from out-of-fold `probability` of that shape; 0 where not confirmed."""
    present = labels.present[rows].toarray() > 0
    pictures, columns = np.nonzero(present)
    usual = (together.counts[columns] - 0.5) / max(together.pictures, 1)
    look = logit(probability[pictures, columns].astype(float).clip(1e-9, 1 - 1e-9)) - np.log(usual)

    others = present[pictures]
    for row, keyword in zip(others, labels.keywords[columns].tolist(), strict=True):
        row[labels.keywords.searchsorted([keyword, *labels.relatives.get(keyword, ())])] = False
    pair, other = np.nonzero(others)
    met = together.pairs[columns].toarray()[pair, other] - 1
    expected = (
        (together.counts[columns[pair]] - 1) * (together.counts[other] - 1) / together.pictures
    )
    lifts = np.log((met + _MEETINGS) / (expected + _MEETINGS))
    company = np.bincount(pair, lifts, len(columns)) / others.sum(axis=1).clip(min=1)

    sizes = np.bincount(np.diff(labels.present.indptr)[labels.labelled]) + 3
    size = present.sum(axis=1)[pictures]
    crowding = np.log(sizes[size - 1] / sizes[size])

    trust = np.minimum((together.counts[columns] - 1) / _ENOUGH_OTHERS, 1)
    chances, ratio = np.zeros(present.shape), _TEMPER * trust * (crowding - look - company)
    chances[pictures, columns] = expit(logit(ERROR_RATE) + ratio) * (trust > 0)
    return chances
