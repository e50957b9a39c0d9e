"""Keeping the sheet up with the model, for browsing and searching without running it.

What is out of date follows from stamps. A retrained keyword is updated across all pictures with its
neighbours' states as they stand; pictures where that flips a state, or whose decisions changed,
are then settled again in full. Live training in a large collection passes over the pictures on
which that could not show.
"""

import threading
from functools import partial

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.memory.affected import Affected
from tagfield.memory.rescoring import (
    Change,
    decide_block,
    settle_and_compare,
    settle_block,
    sweep_block,
)
from tagfield.memory.sheet import UNSCORED, UNSETTLED, Sheet
from tagfield.memory.sheet_file import load_sheet, save_sheet
from tagfield.memory.stored import Stored
from tagfield.memory.trainer import Trainer
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.runtime.parallel import BLOCK, blocks, in_parallel

_SWEEP, _PREVIEW, _FEW = 1280, 384, 128
"""Pictures in a block: of one keyword's sweep or preview, and the least when they are settled.
Larger ones are quicker, but a short job must have enough for every core."""
_MOST_KEYWORDS_SWEPT = 48
"""With more than this out of date, settling every picture is the quicker way."""
_MOST_DECIDED = 1000
"""With more pictures decided at once, all others are near one."""
_MORE_EXAMPLES = 0.1
"""A keyword whose examples change by this share may be found in new places."""


class Scores:
    """Any thread may read `sheet` at any time. Each method's answer is true if it did anything."""

    def __init__(self, project: Stored, trainer: Trainer) -> None:
        self._trainer, self._directory = trainer, project.cache_directory
        self._lock = threading.RLock()
        self._recalled = self._unsaved = False
        self._previewed: list[Ints] = []
        self.sheet = Sheet()

    def recall(self) -> bool:
        """Show the scores that were saved, which takes no features."""
        with self._lock:
            if self._recalled or self._trainer.trained is None:
                return False
            self._recalled = True
            self.sheet = load_sheet(self._directory) or self.sheet
            return True

    def refresh(
        self, predictor: Predictor, progress: Progress = silent, roughly: bool = False
    ) -> bool:
        """Bring all up to date, or `roughly` what could show. Cancelling keeps what is done."""
        with self._lock:
            decided, sheet = self.decide_again(predictor, progress), self.sheet
            labels = predictor.evidence.labels
            decisions = (labels.picture_stamps * labels.has_label).astype(np.uint32)
            if roughly:
                self._unsettle_affected(predictor, decisions != sheet.decided, progress)
            else:
                sheet.keyword_stamps[sheet.is_rough] = UNSCORED
            sheet.decided, self._previewed = decisions, []
            swept = self.sweep(predictor, predictor.keywords, progress)
            settled = self.settle(predictor, self._unsettled(predictor), progress)
            return any((decided, swept, settled))

    def settle(self, predictor: Predictor, rows: Ints, progress: Progress = silent) -> bool:
        """Run inference in full on these pictures."""
        with self._lock:
            sheet = self._shaped_for(predictor)
            if len(rows) == 0 or len(sheet.keywords) == 0:
                return False
            self._unsaved = True
            work = partial(settle_block, sheet, predictor)
            size = min(max(len(rows) // 32, _FEW), BLOCK)
            in_parallel(work, blocks(rows, size), progress, "Scoring pictures")
            return True

    def sweep(
        self, predictor: Predictor, keywords: Ints, progress: Progress = silent
    ) -> Change | None:
        """Update those of `keywords` that are out of date, on every picture that has scores."""
        with self._lock:
            sheet, stamps = self._shaped_for(predictor), predictor.keyword_stamps()
            behind = sheet.keyword_stamps != stamps
            if not (asked := behind & np.isin(sheet.keywords, keywords)).any():
                return None
            rows, change, self._unsaved = self._scored(predictor), Change(), True
            if asked.sum() > _MOST_KEYWORDS_SWEPT:
                sheet.picture_stamps[rows] = UNSETTLED
            elif behind.all():  # No neighbour's state can be taken as it stands.
                settle = partial(settle_and_compare, sheet, predictor, sheet.keywords[asked])
                change = Change.total(
                    in_parallel(settle, blocks(rows), progress, "Scoring pictures")
                )
                asked = behind
            else:
                work = blocks(rows, max(_SWEEP // int(asked.sum()), BLOCK))
                change = _sweep(sheet, predictor, sheet.keywords[asked], work, progress)
            sheet.keyword_stamps[asked], sheet.is_rough[asked] = stamps[asked], False
            sheet.examples[asked] = _examples(predictor, sheet.keywords[asked])
            return change

    def preview(
        self, predictor: Predictor, keywords: Ints, rows: Ints, progress: Progress = silent
    ) -> Change | None:
        """Update a few keywords on some pictures, and leave them out of date for a sweep."""
        with self._lock:
            sheet = self._shaped_for(predictor)
            rows = rows[sheet.picture_stamps[rows] != 0]
            if len(rows) == 0 or len(keywords) == 0:
                return None
            self._unsaved = True
            self._previewed.append(rows)
            return _sweep(sheet, predictor, np.sort(keywords), blocks(rows, _PREVIEW), progress)

    def decide_again(self, predictor: Predictor, progress: Progress = silent) -> bool:
        """Follow a change of eagerness, rules or hierarchy, without running the model."""
        with self._lock:
            sheet, stamp = self._shaped_for(predictor), predictor.policy_stamp()
            if sheet.policy_stamp == stamp:
                return False
            rows, self._unsaved = self._scored(predictor), True
            work = partial(decide_block, sheet, predictor)
            in_parallel(work, blocks(rows), progress, "Updating suggestions")
            sheet.policy_stamp = stamp
            return len(rows) > 0

    def save(self) -> None:
        with self._lock:
            if self._unsaved:
                save_sheet(self._directory, self.sheet)
                self._unsaved = False

    def _unsettle_affected(self, predictor: Predictor, changed: Bools, progress: Progress) -> None:
        """In place of a sweep, for the keywords that can do without one."""
        sheet, stamps, rows = self.sheet, predictor.keyword_stamps(), predictor.evidence.rows
        behind = np.flatnonzero(
            (sheet.keyword_stamps != stamps) & (sheet.keyword_stamps != UNSCORED)
        )
        gained = abs(_examples(predictor, sheet.keywords[behind]) - sheet.examples[behind])
        behind = behind[gained <= _MORE_EXAMPLES * sheet.examples[behind]]
        if len(behind) == 0:
            return
        is_witness = np.zeros(len(changed), bool)
        is_witness[rows] = sheet.picture_stamps[rows] == predictor.picture_stamps(rows)
        for previewed in self._previewed:
            is_witness[previewed[previewed < len(changed)]] = False
        decided, self._unsaved = rows[changed[rows]], True
        if len(decided) > _MOST_DECIDED or 2 * np.count_nonzero(is_witness) < len(rows):
            sheet.keyword_stamps[behind] = UNSCORED  # Still owed if the sweep is cut short.
            return
        is_witness &= sheet.peaks > 0
        search = Affected(sheet, predictor, sheet.keywords[behind], is_witness, progress)
        affected, everywhere = search.found(decided)
        sheet.picture_stamps[affected & (sheet.picture_stamps != 0)] = UNSETTLED
        sheet.keyword_stamps[behind] = np.where(everywhere, UNSCORED, stamps[behind])
        sheet.is_rough[behind] = True

    def _shaped_for(self, predictor: Predictor) -> Sheet:
        self.recall()
        self.sheet.resize(predictor.keywords, len(predictor.evidence.contents))
        if self.sheet.policy_stamp != predictor.policy_stamp():
            self.sheet.policy_stamp = 0  # Under neither policy, even if the old one comes back.
        return self.sheet

    def _scored(self, predictor: Predictor) -> Ints:
        rows = predictor.evidence.rows
        return rows[self.sheet.picture_stamps[rows] != 0]

    def _unsettled(self, predictor: Predictor) -> Ints:
        """The pictures to settle again, those that were never scored first."""
        rows, stamps = predictor.evidence.rows, self.sheet.picture_stamps
        rows = rows[stamps[rows] != predictor.picture_stamps(rows)]
        return rows[np.argsort(stamps[rows] != 0, kind="stable")]


def _examples(predictor: Predictor, keywords: Ints) -> Ints:
    positives = map(predictor.evidence.labels.positives, keywords.tolist())
    return np.fromiter(map(len, positives), np.int64)


def _sweep(
    sheet: Sheet, predictor: Predictor, sites: Ints, rows: list[Ints], progress: Progress
) -> Change:
    policy = predictor.policy_among(predictor.rules.around(sites))
    work = partial(sweep_block, sheet, predictor, policy, sites)
    return Change.total(in_parallel(work, rows, progress, "Updating suggestions"))
