"""Judging out-of-fold scores against a person's answers, and finding the pictures behind a figure.

Confirmations outside done pictures lean one way: a partial import never says "no". So a keyword is
judged on done pictures where it has enough of them, and its precision is left unknown where there
are too few answers of "no" for a wrong suggestion to be noticed.
"""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.evaluation import curves
from tagfield.evaluation.metrics import average_precisions
from tagfield.learning.out_of_fold import OutOfFoldScores

_ENOUGH_DONE = 5
"""Confirmations on done pictures."""
_LEAST_NEGATIVES = 3
_LEAST_NEGATIVE_SHARE = 0.1
_LEAST_UNASKED = 10
_MOST_RANKED = 500


class Basis(IntEnum):
    DONE = auto()
    """Pictures on which every keyword is answered."""
    ANSWERS = auto()
    """Single answers, which are no random sample, so the figures are rough."""
    CONFIRMATIONS = auto()
    """Hardly an answer of "no": only recall is known."""


class CaseKind(Enum):
    CONFIRMED = auto()
    FOUND = auto()
    MISSED = auto()
    WRONG = auto()
    RANKED = auto()


@dataclass(frozen=True)
class Figures:
    """Of one keyword, or of all. A figure that cannot be known is NaN."""

    examples: int
    found: int
    wrong: int
    precision: float
    recall: float
    average_precision: float
    suggestions: int = 0
    """Those that the precision rests on: of keywords whose wrong ones can be noticed."""
    recall_on_curve: float = np.nan
    """Of those same keywords, as the curve of precision against recall has it."""

    @property
    def missed(self) -> int:
        return self.examples - self.found


@dataclass(frozen=True)
class Cases:
    """Pictures behind a figure, each with its most probable keyword among those that count."""

    pictures: Ints
    keywords: Ints
    probability: Floats
    confirmed: Bools

    def __getitem__(self, which: slice) -> "Cases":
        return Cases(*(array[which] for array in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Judgement:
    """Where a method takes a keyword, None stands for all of them."""

    scores: OutOfFoldScores
    basis: Ints
    """(keywords,)"""
    counted: Bools
    """(pictures, keywords) The answers that the figures rest on."""
    average_precisions: Floats

    @cached_property
    def columns(self) -> dict[int, int]:
        """By keyword."""
        return {keyword: at for at, keyword in enumerate(self.scores.keywords.tolist())}

    @cached_property
    def truth(self) -> Bools:
        return self.scores.labels > 0

    @cached_property
    def prevalence(self) -> Floats:
        """(keywords,) The share of the pictures that have each."""
        return self.truth.sum(axis=0) / max(len(self.truth), 1)

    def figures(self, keyword: int | None) -> Figures:
        at = self._at(keyword)
        examples, found, wrong = (count[at] for count in self._tallies)
        two_sided = self.basis[at] != Basis.CONFIRMATIONS
        right, mistakes = int(found[two_sided].sum()), int(wrong[two_sided].sum())
        known = self.average_precisions[at][~np.isnan(self.average_precisions[at])]
        return Figures(
            int(examples.sum()),
            int(found.sum()),
            mistakes,
            precision=_share(right, right + mistakes),
            recall=_share(found.sum(), examples.sum()),
            average_precision=_share(known.sum(), len(known)),
            suggestions=right + mistakes,
            recall_on_curve=_share(right, examples[two_sided].sum()),
        )

    def precision_recall(self, keyword: int | None) -> curves.PrecisionRecall:
        return curves.precision_recall(*self._answers(keyword))

    def calibration(self, keyword: int | None) -> curves.Calibration:
        return curves.calibration(*self._answers(keyword))

    def cases(self, keyword: int | None, outcome: CaseKind) -> Cases:
        """The misses least probable first; anything else most probable first."""
        at = self._at(keyword)
        truth, suggested = self.truth[:, at], self.scores.suggested[:, at]
        cells = {
            CaseKind.CONFIRMED: truth,
            CaseKind.FOUND: truth & suggested,
            CaseKind.MISSED: truth & ~suggested,
            CaseKind.WRONG: ~truth & suggested & self._two_sided(at),
            CaseKind.RANKED: np.ones_like(truth),
        }[outcome]
        ranked = self._ranked(at, cells & self.counted[:, at])
        if outcome == CaseKind.RANKED:
            return ranked[:_MOST_RANKED]
        return ranked[::-1] if outcome == CaseKind.MISSED else ranked

    def cases_between(self, keyword: int | None, low: float, high: float) -> Cases:
        """Those behind a point of a curve: with a probability from `low` and under `high`."""
        at = self._at(keyword)
        probability = self.scores.probability[:, at]
        return self._ranked(at, self._two_sided(at) & (low <= probability) & (probability < high))

    @cached_property
    def _tallies(self) -> tuple[Ints, Ints, Ints]:
        """Each keyword's examples, those that were found, and its wrong suggestions."""
        truth, suggested = self.truth & self.counted, self.scores.suggested & self.counted
        return truth.sum(axis=0), (truth & suggested).sum(axis=0), (~truth & suggested).sum(axis=0)

    def _at(self, keyword: int | None) -> slice:
        if keyword is None:
            return slice(None)
        return slice(self.columns[keyword], self.columns[keyword] + 1)

    def _two_sided(self, at: slice) -> Bools:
        return self.counted[:, at] & (self.basis[at] != Basis.CONFIRMATIONS)

    def _answers(self, keyword: int | None) -> tuple[Bools, Floats]:
        cells = self._two_sided(at := self._at(keyword))
        return self.truth[:, at][cells], self.scores.probability[:, at][cells]

    def _ranked(self, at: slice, cells: Bools) -> Cases:
        scores, rows = self.scores, np.flatnonzero(cells.any(axis=1))
        columns = np.where(cells[rows], scores.probability[rows, at], -1).argmax(axis=1)
        columns += at.start or 0
        order = np.argsort(-scores.probability[rows, columns], kind="stable")
        cell = rows[order], columns[order]
        pictures, keywords = scores.pictures[cell[0]], scores.keywords[cell[1]]
        return Cases(pictures, keywords, scores.probability[cell], self.truth[cell])


def judge(scores: OutOfFoldScores) -> Judgement:
    yes, no = scores.labels > 0, scores.labels < 0
    positives, done_positives = yes.sum(axis=0), (yes & scores.done).sum(axis=0)
    on_done = done_positives >= np.minimum(_ENOUGH_DONE, positives)
    on_done &= (no & scores.done).sum(axis=0) > _LEAST_NEGATIVE_SHARE * done_positives
    rejections = (no & ~scores.done).sum(axis=0)
    answered = rejections >= np.maximum(_LEAST_NEGATIVES, _LEAST_NEGATIVE_SHARE * positives)
    # A few done pictures of other things are too easy a test: nobody took them for the keyword.
    answered |= no.sum(axis=0) >= np.maximum(_LEAST_UNASKED, positives)
    basis = np.select([on_done, answered], [Basis.DONE, Basis.ANSWERS], Basis.CONFIRMATIONS)
    counted = (yes | no) & (scores.done | ~on_done)
    two_sided = counted & (basis != Basis.CONFIRMATIONS)
    return Judgement(scores, basis, counted, average_precisions(yes, scores.probability, two_sided))


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan
