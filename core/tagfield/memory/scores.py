"""Keeping the sheet up with the model, for browsing and searching without running it.

What is out of date follows from stamps. A retrained keyword is updated across all pictures with its
neighbours' states as they stand; pictures where that flips a state, or whose decisions changed,
are then settled again in full.
"""

import threading
from dataclasses import replace
from functools import partial

import numpy as np

from tagfield.arrays import Ints
from tagfield.memory.sheet import UNSETTLED, Sheet, cells_of, flags, probabilities
from tagfield.memory.stored import Stored
from tagfield.memory.trainer import Trainer
from tagfield.models.deciding import Policy, decide, with_consequences
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.runtime.parallel import BLOCK, blocks, in_parallel
from tagfield.store.snapshots import load_snapshot, save_snapshot

_SWEEP = 1280
"""Pictures in a block when one keyword is updated."""
_MOST_KEYWORDS_SWEPT = 48
"""With more than this out of date, settling every picture is the quicker way."""


class Scores:
    """Any thread may read `sheet` at any time. Each method says whether it changed anything."""

    def __init__(self, project: Stored, trainer: Trainer) -> None:
        self._trainer = trainer
        self._path = project.cache_directory / "scores.safetensors"
        self._lock = threading.RLock()
        self._recalled = self._unsaved = False
        self.sheet = Sheet.blank(np.empty(0, np.int64), 0)

    def recall(self) -> bool:
        """Show the scores that were saved, which takes no features."""
        with self._lock:
            if self._recalled or self._trainer.trained is None:
                return False
            self._recalled = True
            self.sheet = load_snapshot(self._path, Sheet) or self.sheet
            return True

    def refresh(self, predictor: Predictor, progress: Progress = silent) -> bool:
        """Bring everything up to date. Cancelling keeps what is done."""
        with self._lock:
            decided = self.decide_again(predictor, progress)
            swept = self.sweep(predictor, predictor.keywords, progress)
            return self.settle(predictor, self._unsettled(predictor), progress) or swept or decided

    def settle(self, predictor: Predictor, rows: Ints, progress: Progress = silent) -> bool:
        """Run inference in full on these pictures."""
        with self._lock:
            sheet = self._shaped_for(predictor)
            if len(rows) == 0 or len(sheet.keywords) == 0:
                return False
            self._unsaved = True
            work = partial(_settle_block, sheet, predictor, predictor.picture_stamps())
            in_parallel(work, blocks(rows), progress, "Scoring pictures")
            return True

    def sweep(self, predictor: Predictor, keywords: Ints, progress: Progress = silent) -> bool:
        """Update those of `keywords` that are out of date, on every picture that has scores."""
        with self._lock:
            sheet, stamps = self._shaped_for(predictor), predictor.keyword_stamps()
            behind = sheet.keyword_stamps != stamps
            asked, rows = behind & np.isin(sheet.keywords, keywords), self._scored(predictor)
            if not asked.any():
                return False
            self._unsaved = True
            if asked.sum() > _MOST_KEYWORDS_SWEPT:
                sheet.picture_stamps[rows] = UNSETTLED
            elif behind.all():  # No neighbour's state can be taken as it stands.
                self.settle(predictor, rows, progress)
                asked = behind
            else:
                _sweep(sheet, predictor, sheet.keywords[asked], rows, progress)
            sheet.keyword_stamps[asked] = stamps[asked]
            return True

    def preview(
        self, predictor: Predictor, keywords: Ints, rows: Ints, progress: Progress = silent
    ) -> bool:
        """Update a few keywords on some pictures, and leave them out of date for a sweep."""
        with self._lock:
            sheet = self._shaped_for(predictor)
            rows = rows[sheet.picture_stamps[rows] != 0]
            if len(rows) == 0 or len(keywords) in (0, len(sheet.keywords)):
                return False
            self._unsaved = True
            _sweep(sheet, predictor, np.sort(keywords), rows, progress)
            return True

    def decide_again(self, predictor: Predictor, progress: Progress = silent) -> bool:
        """Follow a change of eagerness, rules or hierarchy, without running the model."""
        with self._lock:
            sheet, stamp = self._shaped_for(predictor), predictor.policy_stamp()
            if sheet.policy_stamp == stamp:
                return False

            def decide_block(rows: Ints) -> None:
                _decide_block(sheet, predictor.policy, rows, predictor.evidence.labels.known(rows))

            rows, self._unsaved = self._scored(predictor), True
            in_parallel(decide_block, blocks(rows), progress, "Updating suggestions")
            self.sheet = replace(sheet, policy_stamp=stamp)
            return len(rows) > 0

    def save(self) -> None:
        with self._lock:
            if self._unsaved:
                save_snapshot(self._path, self.sheet)
                self._unsaved = False

    def _shaped_for(self, predictor: Predictor) -> Sheet:
        self.recall()
        self.sheet = self.sheet.resized(predictor.keywords, len(predictor.evidence.contents))
        if self.sheet.policy_stamp != predictor.policy_stamp():
            # From here on it is under neither policy, even if the old one should come back.
            self.sheet = replace(self.sheet, policy_stamp=0)
        return self.sheet

    def _scored(self, predictor: Predictor) -> Ints:
        rows = predictor.evidence.rows
        return rows[self.sheet.picture_stamps[rows] != 0]

    def _unsettled(self, predictor: Predictor) -> Ints:
        """The pictures to settle again, those that were never scored first."""
        rows, stamps = predictor.evidence.rows, self.sheet.picture_stamps
        rows = rows[stamps[rows] != predictor.picture_stamps()[rows]]
        return rows[np.argsort(stamps[rows] != 0, kind="stable")]


def _settle_block(sheet: Sheet, predictor: Predictor, stamps: Ints, rows: Ints) -> None:
    known = predictor.evidence.labels.known(rows)
    probability, on = np.zeros(known.shape, np.float32), known > 0
    if (is_open := (known == 0).any(axis=1)).any():
        result = predictor.infer(rows[is_open])
        probability[is_open], on[is_open] = result.probability, result.on
    sheet.inferred[:, rows] = cells_of(probability, on, known == 0).T
    ruling = decide(probability, on, known, predictor.policy)
    sheet.shown[:, rows] = cells_of(ruling.probability, ruling.suggested, known == 0).T
    sheet.picture_stamps[rows] = stamps[rows]


def _sweep(sheet: Sheet, predictor: Predictor, sites: Ints, rows: Ints, progress: Progress) -> None:
    policy = predictor.policy_among(predictor.rules.around(sites))
    work = partial(_sweep_block, sheet, predictor, policy, sites)
    size = max(_SWEEP // len(sites), BLOCK)
    in_parallel(work, blocks(rows, size), progress, "Updating suggestions")


def _sweep_block(
    sheet: Sheet, predictor: Predictor, policy: Policy, sites: Ints, rows: Ints
) -> None:
    """`policy` is for `sites` and all that rules or parents tie them to."""
    known = predictor.evidence.labels.known(rows, policy.keywords)
    own = policy.keywords.searchsorted(sites)
    is_open = (known[:, own] == 0).any(axis=1)  # The others are settled when decisions change.
    if not is_open.any():
        return
    rows, known = rows[is_open], known[is_open]
    potentials = predictor.potentials(rows, sites)
    heard = np.unique(np.concatenate([sites, *(e.neighbour for e in potentials.edges.values())]))
    score = potentials.score(flags(sheet.inferred[_cells(sheet, heard, rows)]).T, heard)
    fixed, cells = with_consequences(known, policy)[:, own], _cells(sheet, sites, rows)
    on = np.where(fixed == 0, score >= 0, fixed > 0)
    sheet.picture_stamps[rows[(flags(sheet.inferred[cells]) != on.T).any(axis=0)]] = UNSETTLED
    probability = predictor.field.probability(score, sites)
    sheet.inferred[cells] = cells_of(probability, on, known[:, own] == 0).T
    _decide_block(sheet, policy, rows, known)


def _decide_block(sheet: Sheet, policy: Policy, rows: Ints, known: Ints) -> None:
    cells = _cells(sheet, policy.keywords, rows)
    inferred = sheet.inferred[cells].T
    probability = probabilities(inferred)
    ruling = decide(probability, flags(inferred), known, policy)
    is_scored = (known == 0) & (probability > 0)
    sheet.shown[cells] = cells_of(ruling.probability, ruling.suggested & is_scored, is_scored).T


def _cells(sheet: Sheet, keywords: Ints, rows: Ints) -> tuple[Ints, ...]:
    return np.ix_(sheet.keywords.searchsorted(keywords), rows)
