"""The bounded set of pictures that every other is compared with, however many are labelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.exemplars import Exemplars
from tagfield.models.field import Evidence
from tagfield.models.fused.constants import EXAMPLES, LANDMARKS, RECENT, REFERENCE
from tagfield.models.kernels import gaussian, mean_distances
from tagfield.models.labels import Labels
from tagfield.models.sampling import shuffled
from tagfield.row_sets import is_among

_NOBODY = np.empty(0, np.uint64)


@dataclass(frozen=True)
class Landmarks:
    """In order: labelled pictures, unlabelled ones, and those that were decided since the fit."""

    pictures: Exemplars
    labelled: int
    fixed: int
    """How many there were at the fit."""
    width: float
    metric: Floats
    """(blocks,) Weights on the base distances, with the width multiplied in."""
    reference: Floats
    """(landmarks, sample) The kernel to those at `sample`."""
    confirmed: dict[int, Ints]
    """By keyword, the contents of the pictures that had it at the fit."""
    rejected: dict[int, Ints]

    @classmethod
    def choose(cls, evidence: Evidence, width: float) -> Self:
        labels, scales = evidence.labels, mean_distances(evidence)
        labelled = fair_to_each_keyword(labels, LANDMARKS)
        rows = np.concatenate([labelled, labels.unlabelled(LANDMARKS)])[:LANDMARKS]
        metric = width / len(scales) / scales
        reference = gaussian(evidence.space.distances(rows, rows[_sample(len(rows))]), metric)
        decided = {k: labels.examples(k) for k in labels.decided}
        return cls(
            Exemplars.of(evidence, rows),
            len(labelled),
            len(rows),
            width,
            metric,
            reference,
            {k: evidence.contents[rows] for k, (rows, _) in decided.items() if len(rows)},
            {k: evidence.contents[rows] for k, (_, rows) in decided.items() if len(rows)},
        )

    @property
    def sample(self) -> Ints:
        """The positions of the landmarks that stand for the collection."""
        return _sample(self.fixed)

    def kernel(self, evidence: Evidence, rows: Ints, at: Ints | None = None) -> Floats:
        """(landmarks, rows) From all of them, or from those `at` some positions."""
        return gaussian(self.pictures.distances(evidence, rows, at), self.metric)

    def changes(self, evidence: Evidence, keyword: int) -> Ints:
        """The rows on which a keyword is decided otherwise than at the fit. Rejections lead."""
        examples, contents = evidence.labels.examples(keyword), evidence.contents
        before = self.confirmed.get(keyword, _NOBODY), self.rejected.get(keyword, _NOBODY)

        def find() -> Ints:
            (given, taken_back), (against, _) = (
                _compared(rows, contents, then) for rows, then in zip(examples, before, strict=True)
            )
            if len(taken_back):
                rows = _having(contents, taken_back)
                against = np.union1d(against, rows[is_among(rows, evidence.rows)])
            return np.concatenate([shuffled(against)[:EXAMPLES], shuffled(given)[:EXAMPLES]])

        inputs = examples, contents, evidence.rows, *before
        return evidence.labels.carried.get(("changes", keyword), inputs, find)

    def following(self, evidence: Evidence, keywords: Sequence[int]) -> Self:
        """With the pictures on which these keywords have changed, while there is room."""
        changed = [self.changes(evidence, keyword) for keyword in keywords]
        rows = np.unique(np.concatenate([np.empty(0, np.int64), *changed]))
        rows = rows[self.pictures.positions(evidence, rows) < 0]
        rows = rows[: self.fixed + RECENT - len(self.pictures)]
        if len(rows) == 0:
            return self
        reference = np.vstack([self.reference, self.kernel(evidence, rows, self.sample).T])
        return replace(self, pictures=self.pictures.adding(evidence, rows)[0], reference=reference)


def _compared(rows: Ints, contents: Ints, before: Ints) -> tuple[Ints, Ints]:
    """Those of `rows` whose contents are not among `before`, and what none of them has any more."""
    own = contents[rows]
    now, then = np.sort(own), np.sort(before)
    return rows[_having(own, now[~is_among(now, then)])], then[~is_among(then, now)]


def _having(contents: Ints, wanted: Ints) -> Ints:
    """The positions of a few ascending stamps among many. Their last bits rule out nearly all."""
    endings = np.zeros(1 << 16, bool)
    endings[wanted.astype(np.uint16)] = True
    at = np.flatnonzero(endings.take(contents.astype(np.uint16)))
    return at[is_among(contents[at], wanted)]


def fair_to_each_keyword(labels: Labels, most: int) -> Ints:
    """The labelled rows, or as many as fit: keywords take turns, so a rare one keeps all it has."""
    turn = np.full(len(labels.scope), most)
    for keyword in labels.decided:
        for rows in map(shuffled, labels.examples(keyword)):
            turn[rows] = np.minimum(turn[rows], np.arange(len(rows)))
    kept = np.argsort(turn[labels.labelled], kind="stable")[:most]
    return labels.labelled[np.sort(kept)]


def _sample(count: int) -> Ints:
    return np.linspace(0, count - 1, min(count, REFERENCE)).astype(np.int64)
