"""The pictures of a large collection on which retrained keywords could visibly change.

A cell's *margin* is how far its log-odds must move before its suggestion flips or its probability
moves by `_VISIBLE`. How far they do move is measured, by scoring samples afresh: at the smallest
margins, anywhere, and in widening rings around the pictures that were decided. Nothing is written,
so the work can be dropped and begun again.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.memory.sheet import Sheet
from tagfield.memory.shortlist import remoteness
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress
from tagfield.runtime.parallel import blocks, in_parallel
from tagfield.runtime.stopping import stop_if_asked

_VISIBLE = 0.05
_WIDEST = 0.9
"""Log-odds. What may move this far is scored again whatever its margin. It must be under 1."""
_SAFETY = 3
"""A cell is taken to move at most this many times as far as three quarters of a sample do."""
_FAINT, _SLOTLESS = 0.002, 0.02
"""No move counts below the first probability, nor below the second where a cell has no slot."""
_FEWEST = 4
"""Cells, of which fewer say nothing about a keyword."""
_SAMPLE, _BORDER_SAMPLE, _ALL_BORDER_SAMPLES = 256, (8, 128), 4096
"""Pictures: anywhere or in a ring; the least and most for a keyword's smallest margins; in all."""
_FIRST_RING, _RING_PER_DECIDED = 256, 32
"""Pictures, all of which are scored again. Each further ring ends four times as far out."""
_BLOCK = 128


@dataclass
class Affected:
    sheet: Sheet
    predictor: Predictor
    keywords: Ints
    """Ascending."""
    is_witness: Bools
    """(pictures,) Has scores from before the change, which so can show it."""
    progress: Progress

    def found(self, decided: Ints) -> tuple[Bools, Bools]:
        """The pictures to score again, and the keywords that have moved too far for that."""
        evidence, affected = self.predictor.evidence, np.zeros(len(self.is_witness), bool)
        anywhere = self._reach_in(evidence.rows)
        reach = np.maximum(self._reach_at_borders(), anywhere * (anywhere >= _WIDEST))
        affected[self._within(reach * (reach < _WIDEST))] = True
        for apart in remoteness(evidence, decided, self.progress) if len(decided) else ():
            order = evidence.rows[np.argsort(apart)]
            end = _FIRST_RING + _RING_PER_DECIDED * len(decided)
            affected[order[:end]] = True
            while len(ring := order[end : 4 * end]):
                nearby, end = self._reach_in(ring), 4 * end
                nearby[(nearby <= 1.5 * np.maximum(anywhere, reach)) | (reach >= _WIDEST)] = 0
                if not nearby.any() and self.is_witness[ring].any():
                    break
                is_whole = (nearby >= _WIDEST).any()
                affected[ring if is_whole else ring[np.isin(ring, self._within(nearby))]] = True
        return affected, reach >= _WIDEST

    def _reach_at_borders(self) -> Floats:
        """(keywords,) How far cells may move, judged at the smallest margins and then beyond.

        Cells beyond were passed over at earlier changes too, and show what those added up to.
        """
        (places, pictures), reach = self._margins, np.zeros(len(self.keywords))
        size = np.clip(_ALL_BORDER_SAMPLES // len(reach), *_BORDER_SAMPLE)
        places, pictures = places[self.is_witness[pictures]], pictures[self.is_witness[pictures]]
        columns = np.arange(len(reach))
        unseen, ends = places.searchsorted(columns), places.searchsorted(columns + 1)
        for _ in range(3):
            starts = places.searchsorted(columns + reach)
            at = starts + np.arange(size)[:, None]
            is_asked = (at < ends) & (starts >= unseen) & (reach < _WIDEST)
            rows, row = np.unique(pictures[at[is_asked]], return_inverse=True)
            moves = np.full(at.shape, np.nan)
            moves[is_asked] = self._moves(rows)[row, np.nonzero(is_asked)[1]]
            reach, unseen = np.maximum(reach, _reach(moves)), starts + size
        return reach

    def _reach_in(self, rows: Ints) -> Floats:
        rows = rows[self.is_witness[rows]]
        drawn = np.random.default_rng(len(rows)).choice(rows, min(len(rows), _SAMPLE), False)
        return _reach(self._moves(drawn))

    def _moves(self, rows: Ints) -> Floats:
        """(rows, keywords) In log-odds, from the sheet to the model. NaN where none can be seen."""
        columns = self.predictor.keywords.searchsorted(self.keywords)

        def moves(block: Ints) -> Floats:
            before = self.sheet.chances(block, self.keywords)
            now = self.predictor.predict(block).probability[:, columns]
            is_open = self.predictor.evidence.labels.known(block, self.keywords) == 0
            least = np.where(before > 0, _FAINT, _SLOTLESS)
            both = scipy.special.logit(np.stack([before, now]).clip(least, 1 - _FAINT))
            is_seen = is_open & (np.maximum(before, now) > least)
            is_seen &= self.predictor.policy.suggestible[columns]
            return np.where(is_seen, np.abs(both[1] - both[0]), np.nan)

        found = in_parallel(moves, blocks(rows, _BLOCK), self.progress, "Updating suggestions")
        return np.vstack([np.empty((0, len(columns))), *found])

    def _within(self, reach: Floats) -> Ints:
        """The pictures that have a cell whose margin is under its keyword's `reach`."""
        (places, pictures), columns = self._margins, np.arange(len(reach))
        bounds = places.searchsorted([columns, columns + reach.clip(max=_WIDEST)])
        return np.concatenate([pictures[start:stop] for start, stop in bounds.T])

    @cached_property
    def _margins(self) -> tuple[Floats, Ints]:
        """The cells with margins under `_WIDEST`: column plus margin, ascending, and picture."""
        logit, expit = scipy.special.logit, scipy.special.expit
        cutoffs = self.predictor.policy_among(self.keywords).cutoffs
        bars = np.zeros(len(self.keywords)) if cutoffs is None else logit(cutoffs)
        places, pictures = [np.empty(0, np.float32)], [np.empty(0, np.int32)]
        for rows, keywords, chance in self.sheet.above(min(expit(bars.min() - 1), _VISIBLE / 2)):
            stop_if_asked()
            is_own = np.isin(keywords, self.keywords)
            columns, chance = self.keywords.searchsorted(keywords[is_own]), chance[is_own]
            doubt = np.minimum(chance, 1 - chance)
            visible = logit(doubt + _VISIBLE) - logit(doubt)
            margin = np.minimum(visible, np.abs(logit(chance) - bars[columns]))
            places.append((columns + margin)[margin < _WIDEST].astype(np.float32))
            pictures.append(rows[is_own][margin < _WIDEST].astype(np.int32))
        order = np.argsort(joined := np.concatenate(places))
        return joined[order], np.concatenate(pictures)[order]


def _reach(moves: Floats) -> Floats:
    """(keywords,) From `moves` (sample, keywords)."""
    seen = np.count_nonzero(~np.isnan(moves), axis=0)
    ascending = np.sort(np.vstack([moves, np.full(len(seen), np.nan)]), axis=0)
    return np.where(seen >= _FEWEST, _SAFETY * ascending[3 * seen // 4, np.arange(len(seen))], 0)
