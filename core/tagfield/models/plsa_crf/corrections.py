"""Decisions that the topics do not hold: rejections, and corrections since they were fitted.

Each such picture acts as a topic of its own for that one keyword, claiming its share of each of
its visual words. So a correction counts at once, and leaves the other keywords as they were.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Evidence
from tagfield.models.labels import Labels
from tagfield.models.plsa_crf.words import VisualWords
from tagfield.stamps import scramble

_MOST_PICTURES = 1000


@dataclass(frozen=True)
class Correction:
    """What each visual word (words,) adds to a keyword's expected count, and to its answers."""

    expected: Floats
    answered: Floats


def examples_stamp(evidence: Evidence, keyword: int) -> int:
    """Changes with a keyword's decisions and with their pictures; 0 where it has none."""
    groups = evidence.labels.positives(keyword), _rejections(evidence.labels, keyword)
    if not any(map(len, groups)):
        return 0
    parts = [[len(groups[0])], *groups, *(evidence.contents[rows] for rows in groups)]
    return 1 + zlib.crc32(b"".join(np.array(part, np.uint64).tobytes() for part in parts))


def learn_correction(
    evidence: Evidence, keyword: int, seen: Ints, words: VisualWords, usage: Floats
) -> Correction | None:
    """`seen` are the keyword's positives when the topics were fitted. None if nothing is new."""
    positives = evidence.labels.positives(keyword)
    gained, lost = np.setdiff1d(positives, seen), np.setdiff1d(seen, positives)
    rejected = _rejections(evidence.labels, keyword)
    rows = np.unique(np.concatenate([gained, lost[lost < len(evidence.contents)], rejected]))
    if len(rows) == 0:
        return None
    rows = rows[np.argsort(scramble(rows))[:_MOST_PICTURES]]
    counts = words.taught_by(evidence, rows)
    total = np.maximum(usage, counts.sum(axis=0)) + np.float32(1e-6)
    change = np.isin(rows, gained).astype(np.float32) - np.isin(rows, lost)
    newly_answered = np.isin(rows, lost, invert=True).astype(np.float32)
    return Correction(change @ counts / total, newly_answered @ counts / total)


def _rejections(labels: Labels, keyword: int) -> Ints:
    rejected = labels.decided[keyword].rejected
    return rejected[labels.trainable[rejected]]
