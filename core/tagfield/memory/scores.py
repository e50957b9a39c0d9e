"""Every picture's latest probabilities, for browsing and searching without running the model.

What is out of date follows from stamps. A retrained keyword is updated across all pictures with its
neighbours' states as they stand; pictures where that flips a state, or whose decisions changed,
are then settled again in full.
"""

import threading
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.memory.predictor import Predictor
from tagfield.memory.stored import Stored
from tagfield.memory.trainer import Trainer
from tagfield.models.field import Field
from tagfield.progress import Progress, silent
from tagfield.runtime.parallel import BLOCK, blocks, in_parallel
from tagfield.store.snapshots import load_snapshot, save_snapshot

SCALE = 65535
_SWEEP = 2560
"""Pictures in a block when one keyword is updated."""
_MOST_KEYWORDS_SWEPT = 48
"""With more than this out of date, settling every picture is the quicker way."""
_UNSETTLED = 1


@dataclass(frozen=True)
class Sheet:
    keywords: Ints
    levels: Ints
    """(keywords, picture ids) Probability times `SCALE`, at least 1; 0 if decided or not scored."""
    on: Bools
    keyword_stamps: Ints
    picture_stamps: Ints
    """0 for a picture that was never scored."""

    @classmethod
    def blank(cls, keywords: Ints, pictures: int) -> "Sheet":
        shape = (len(keywords), pictures)
        stamps = np.full(len(keywords), -1, np.int64), np.zeros(pictures, np.uint64)
        return cls(keywords, np.zeros(shape, np.uint16), np.zeros(shape, bool), *stamps)

    def row(self, keyword: int) -> int | None:
        at = int(self.keywords.searchsorted(keyword))
        return at if at < len(self.keywords) and self.keywords[at] == keyword else None

    def resized(self, keywords: Ints, pictures: int) -> "Sheet":
        if pictures == len(self.picture_stamps) and np.array_equal(keywords, self.keywords):
            return self
        sheet, kept = Sheet.blank(keywords, pictures), min(pictures, len(self.picture_stamps))
        for new, keyword in enumerate(keywords.tolist()):
            if (old := self.row(keyword)) is not None:
                sheet.levels[new, :kept] = self.levels[old, :kept]
                sheet.on[new, :kept] = self.on[old, :kept]
                sheet.keyword_stamps[new] = self.keyword_stamps[old]
        sheet.picture_stamps[:kept] = self.picture_stamps[:kept]
        removed = self.on[~np.isin(self.keywords, keywords), :kept].any(axis=0)
        sheet.picture_stamps[:kept][removed] = _UNSETTLED
        return sheet


class Scores:
    """Any thread may read `sheet` and `cutoffs` at any time."""

    def __init__(self, project: Stored, trainer: Trainer) -> None:
        self._trainer = trainer
        self._project = project
        self._path = project.cache_directory / "scores.safetensors"
        self._lock = threading.RLock()
        self._unsaved = False
        self._field: Field | None = None
        self._cutoffs: tuple[object, dict[int, float]] = (None, {})
        self.sheet = Sheet.blank(np.empty(0, np.int64), 0)

    def recall(self) -> bool:
        """Show the scores that were saved, which takes no features. True if that is news."""
        with self._lock:
            if self._field is None and (trained := self._trainer.trained):
                self._field = trained.field
                self.sheet = load_snapshot(self._path, Sheet) or self.sheet
                return True
            return False

    def follow(self, predictor: Predictor) -> None:
        """Take `predictor` as what the sheet should come to show."""
        with self._lock:
            self.recall()
            self.sheet = self.sheet.resized(predictor.keywords, len(predictor.evidence.contents))
            self._field = predictor.field

    def cutoffs(self) -> dict[int, float]:
        """By keyword, the probability from which it is suggested; empty if being on decides."""
        field, keywords = self._field, self.sheet.keywords
        eagerness = self._project.settings.eagerness
        if field and self._cutoffs[0] != (inputs := (id(field), eagerness, keywords.tobytes())):
            values = field.cutoffs(keywords, eagerness)
            pairs = () if values is None else zip(keywords.tolist(), values, strict=True)
            self._cutoffs = inputs, dict(pairs)
        return self._cutoffs[1]

    def refresh(self, predictor: Predictor, progress: Progress = silent) -> bool:
        """Bring everything up to date; cancelling keeps what is done. True if anything changed."""
        with self._lock:
            swept = self.sweep(predictor, predictor.keywords, progress)
            return self.settle(predictor, self.unsettled(predictor), progress) or swept

    def unsettled(self, predictor: Predictor) -> Ints:
        """The pictures to settle again, those that were never scored first."""
        self.follow(predictor)
        rows, stamps = predictor.evidence.rows, self.sheet.picture_stamps
        rows = rows[stamps[rows] != predictor.picture_stamps()[rows]]
        return rows[np.argsort(stamps[rows] != 0, kind="stable")]

    def settle(self, predictor: Predictor, rows: Ints, progress: Progress = silent) -> bool:
        """Run inference in full on these pictures."""
        with self._lock:
            self.follow(predictor)
            sheet, stamps = self.sheet, predictor.picture_stamps()

            def settle_block(block: Ints) -> None:
                known = predictor.evidence.labels.known(block)
                probability, on = np.zeros(known.shape, np.float32), known > 0
                if (is_open := (known == 0).any(axis=1)).any():
                    result = predictor.infer(block[is_open])
                    probability[is_open], on[is_open] = result.probability, result.on
                sheet.levels[:, block] = _levels(probability, known).T
                sheet.on[:, block] = on.T
                sheet.picture_stamps[block] = stamps[block]
                self._unsaved = True

            if len(predictor.keywords):
                in_parallel(settle_block, blocks(rows), progress, "Scoring pictures")
            return len(rows) > 0 and len(predictor.keywords) > 0

    def sweep(self, predictor: Predictor, keywords: Ints, progress: Progress = silent) -> bool:
        """Update those of `keywords` that are out of date, on every picture that has scores."""
        with self._lock:
            self.follow(predictor)
            sheet, stamps = self.sheet, predictor.keyword_stamps()
            behind = np.isin(sheet.keywords, keywords) & (sheet.keyword_stamps != stamps)
            if not behind.any():
                return False
            rows = predictor.evidence.rows
            rows = rows[sheet.picture_stamps[rows] != 0]
            if behind.sum() > _MOST_KEYWORDS_SWEPT:
                sheet.picture_stamps[rows] = _UNSETTLED
            elif (sheet.keyword_stamps != stamps).all():
                self.settle(predictor, rows, progress)
                behind[:] = True
            else:
                sites = np.flatnonzero(behind)
                in_parallel(
                    lambda block: _sweep_block(sheet, predictor, sites, block),
                    blocks(rows, max(_SWEEP // len(sites), BLOCK)),
                    progress,
                    "Updating suggestions",
                )
            sheet.keyword_stamps[behind] = stamps[behind]
            self._unsaved = True
            return True

    def save(self) -> None:
        with self._lock:
            if self._unsaved:
                save_snapshot(self._path, self.sheet)
                self._unsaved = False


def _sweep_block(sheet: Sheet, predictor: Predictor, sites: Ints, rows: Ints) -> None:
    keywords = sheet.keywords[sites]
    known = predictor.evidence.labels.known(rows, keywords)
    is_open = (known == 0).any(axis=1)  # The others are settled when their decisions change.
    if not is_open.any():
        return
    rows, known = rows[is_open], known[is_open]
    potentials = predictor.potentials(rows, keywords)
    heard = np.unique(np.concatenate([keywords, *(e.neighbour for e in potentials.edges.values())]))
    score = potentials.score(sheet.on[np.ix_(sheet.keywords.searchsorted(heard), rows)].T, heard)
    on, cells = np.where(known == 0, score >= 0, known > 0).T, np.ix_(sites, rows)
    sheet.picture_stamps[rows[(on != sheet.on[cells]).any(axis=0)]] = _UNSETTLED
    sheet.levels[cells] = _levels(predictor.field.probability(score, keywords), known).T
    sheet.on[cells] = on


def _levels(probability: Floats, known: Ints) -> Ints:
    return np.where(known == 0, np.maximum(probability * SCALE, 1), 0).astype(np.uint16)
