"""The decided pictures that edges lead to.

Only pictures that train are among them, and only with what they may teach. A done picture answers
for many keywords at once, so those are searched once for all. Each keyword's decisions on other
pictures are searched apart, or a run of decisions about one keyword would hide another's.
"""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.models.labels import Decided, Labels, scramble
from tagfield.models.surroundings import Line, Surroundings

_ACCEPTED = Decided._fields.index("accepted")


class Roll(NamedTuple):
    """Sets of pictures on a line, end to end."""

    ranks: Ints
    """Ascending within each set."""
    starts: Ints
    """(sets + 1,)"""
    votes: Ints
    """(ranks,) +1 or -1 where the set is a keyword's."""


class Voters:
    def __init__(self, surroundings: Surroundings, labels: Labels) -> None:
        self.surroundings, self.labels = surroundings, labels
        self._done: dict[str, Roll] = {}
        self._loose: dict[tuple[str, bytes], Roll] = {}

    def done(self, kind: str) -> Roll:
        """One set: the done pictures."""
        if kind not in self._done:
            ranks = np.flatnonzero(self._is_done[self.surroundings.lines[kind].order])
            self._done[kind] = Roll(ranks, np.array([0, len(ranks)]), np.empty(0, np.int8))
        return self._done[kind]

    def done_votes(self, rows: Ints, keywords: Ints) -> Ints:
        """(rows, keywords) What done pictures say about the keywords that they are done for."""
        return self.labels.taught(rows, keywords) * self.covers(keywords)[self.labels.scope[rows]]

    def loose(self, kind: str, keywords: Ints) -> Roll:
        """A set for each keyword: its decisions on pictures that are not done for it."""
        if (key := (kind, keywords.tobytes())) not in self._loose:
            self._loose[key] = self._loose_roll(self.surroundings.lines[kind], keywords)
        return self._loose[key]

    def covers(self, keywords: Ints) -> Bools:
        """(scopes, keywords)"""
        return self._covers[:, self.labels.keywords.searchsorted(keywords)]

    def in_use(self, keywords: Ints) -> Bools:
        """(keywords,) Whether a picture that trains has a decision about it."""
        return self._decision_stamps[self.labels.keywords.searchsorted(keywords)] != 0

    @cached_property
    def stamps(self) -> Ints:
        """(all keywords,) Changes with what the other pictures and the names say of a keyword."""
        labels, own = self.labels, self._decision_stamps
        done = np.flatnonzero(self._is_done)
        by_scope = np.zeros(len(labels.scopes), np.uint64)
        np.add.at(by_scope, labels.scope[done], self._picture_stamps(done))
        by_scope = by_scope[:, None] * (self._covers + np.uint64(1))
        stamps: Ints = own + by_scope.sum(axis=0) * (own != 0)
        if mentions := self.surroundings.mentions:
            stamps += mentions.stamps[labels.keywords]
        return stamps

    @cached_property
    def _is_done(self) -> Bools:
        return (self.labels.scope > 0) & self.labels.trainable

    @cached_property
    def _decisions(self) -> tuple[Ints, Ints, Ints]:
        """Each one's row, column and index in `Decided`, in the order of the columns."""
        labels = self.labels
        groups = list(
            chain.from_iterable(map(labels.decided.__getitem__, labels.keywords.tolist()))
        )
        sizes = np.fromiter(map(len, groups), np.int64, len(groups))
        column, state = np.divmod(np.arange(len(groups)).repeat(sizes), 3)
        return np.concatenate([np.empty(0, np.int64), *groups]), column, state

    @cached_property
    def _decision_stamps(self) -> Ints:
        rows, column, state = self._decisions
        # A bulk acceptance matters only where it takes back a done picture's "no".
        counts = np.where(state == _ACCEPTED, self._is_done[rows], self.labels.trainable[rows])
        stamps = np.zeros(len(self.labels.keywords), np.uint64)
        each = scramble(self._picture_stamps(rows) + state.astype(np.uint64))
        np.add.at(stamps, column, each * counts)
        return stamps

    @cached_property
    def _covers(self) -> Bools:
        keywords = self.labels.keywords.tolist()
        return np.array([[k in scope for k in keywords] for scope in self.labels.scopes], bool)

    @cached_property
    def _loose_decisions(self) -> tuple[Ints, Ints, Ints]:
        """Each one's row, keyword and vote."""
        labels, (rows, column, state) = self.labels, self._decisions
        keep = (state != _ACCEPTED) & labels.trainable[rows]
        keep &= ~self._covers[labels.scope[rows], column]
        return rows[keep], labels.keywords[column[keep]], (1 - 2 * state[keep]).astype(np.int8)

    def _picture_stamps(self, rows: Ints) -> Ints:
        return scramble(rows) ^ self.surroundings.stamps[rows]

    def _loose_roll(self, line: Line, keywords: Ints) -> Roll:
        rows, about, votes = self._loose_decisions
        keep = np.isin(about, keywords) & (line.rank[rows] >= 0)
        ranks, about = line.rank[rows[keep]], about[keep]
        order = np.lexsort((ranks, about))
        starts = np.append(about.searchsorted(keywords), len(about))
        return Roll(ranks[order], starts, votes[keep][order])
