"""Choosing each site's own training set (Xiang 2010, section 4.4).

The choice follows from the labels and a fixed order of the pictures, so that it stays the same
between corrections, and a site is stale exactly when its examples' stamp has changed.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.field import Evidence
from tagfield.models.labels import Labels

_MAX_SEARCHED = 10_000
"""Also bounds the pictures that all sites together rest on, and so the cost of scoring one."""


@dataclass(frozen=True)
class Sampling:
    negatives: int = 300
    """Random negatives for a rare keyword."""
    negatives_per_positive: float = 2.0
    """Random negatives for a frequent one."""
    nearest: int = 0
    """Further negatives: those that a site trained on the random ones scores highest."""
    max_per_class: int = 1500
    """The cap on positives, on rejections and on random negatives."""
    max_stand_ins: int = 1500
    """The cap on unknown pictures that make up for missing negatives."""
    lookalike_cost: float = 0.05
    """What all the stand-ins that look like the positives may cost together, per positive."""


@dataclass(frozen=True)
class Examples:
    rows: Ints
    labels: Ints
    """+1, -1, or 0 for an unknown picture that stands in for a negative."""
    neighbours: Ints
    neighbour_labels: Ints
    """(examples, neighbours)"""
    stamp: int
    """0 when there are none."""
    lookalike_cost: float


def choose_examples(
    evidence: Evidence, keyword: int, neighbours: Ints, nearest: Ints, sampling: Sampling
) -> Examples:
    """Positives, rejections, the `nearest` rows and random negatives, topped up with unknowns."""
    labels, cap = evidence.labels, sampling.max_per_class
    column = labels.pool_labels(keyword)
    positives = np.flatnonzero(column > 0)[:cap]
    chosen = [positives, np.sort(labels.in_pool(labels.decided[keyword].rejected))[:cap]]
    if len(positives):
        wanted = int(max(sampling.negatives, sampling.negatives_per_positive * len(positives)))
        negatives = np.flatnonzero(column < 0)[: min(wanted, cap)]
        hardest = labels.in_pool(np.setdiff1d(nearest, labels.decided[keyword].accepted))
        chosen += [negatives, hardest]
        if shortfall := min(wanted, cap) - len(negatives):
            chosen.append(_unknown(labels, keyword)[: min(shortfall, sampling.max_stand_ins)])
    at = np.unique(np.concatenate(chosen))
    rows = labels.pool[at]
    neighbour_labels = labels.taught(rows, neighbours)
    parts = (rows, evidence.contents[rows], column[at], neighbours, neighbour_labels)
    stamp = 1 + zlib.crc32(b"".join(part.tobytes() for part in parts)) if len(rows) else 0
    return Examples(rows, column[at], neighbours, neighbour_labels, stamp, sampling.lookalike_cost)


def rivals(labels: Labels, keyword: int, wanted: int) -> Ints:
    """The rows among which a site looks for its hardest negatives.

    Where real ones are short, they include pictures that were given other keywords and not this.
    """
    candidates = labels.pool[labels.pool_labels(keyword) < 0]
    if len(candidates) < wanted:
        passed_over = np.intersect1d(labels.pool[_unknown(labels, keyword)], labels.labelled)
        candidates = np.concatenate([candidates, passed_over])
    return candidates[:_MAX_SEARCHED]


def _unknown(labels: Labels, keyword: int) -> Ints:
    unknown = labels.pool_labels(keyword) == 0
    unknown[labels.in_pool(labels.decided[keyword].accepted)] = False
    return np.flatnonzero(unknown)
