"""The decided pictures that edges lead to.

Only pictures that train are among them, and only with what they may teach. A done picture answers
for many keywords at once, so those are searched once for all. Each keyword's decisions on other
pictures are searched apart, or a run of decisions about one keyword would hide another's.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.models.labels import Labels
from tagfield.models.surroundings import Surroundings
from tagfield.stamps import scramble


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
        self._loose: dict[tuple[str, bytes], Roll] = {}

    def done(self, kind: str) -> Roll:
        """One set: the done pictures."""
        labels, line = self.labels, self.surroundings.lines[kind]
        ranks = labels.carried.ranks(("done", kind), labels.is_done, line.order, line.rank)
        return Roll(ranks, np.array([0, len(ranks)]), np.empty(0, np.int8))

    def done_votes(self, rows: Ints, keywords: Ints) -> Ints:
        """(rows, keywords) What done pictures say about the keywords that they are done for."""
        return self.labels.taught(rows, keywords) * self.covers(keywords)[self.labels.scope[rows]]

    def loose(self, kind: str, keywords: Ints) -> Roll:
        """A set for each keyword: its decisions on pictures that are not done for it."""
        if (key := (kind, keywords.tobytes())) not in self._loose:
            sets = [self._loose_set(kind, keyword) for keyword in keywords.tolist()]
            ranks, votes = zip((np.empty(0, np.int64), np.empty(0, np.int8)), *sets, strict=True)
            starts = np.cumsum([len(each) for each in ranks])
            self._loose[key] = Roll(np.concatenate(ranks), starts, np.concatenate(votes))
        return self._loose[key]

    def covers(self, keywords: Ints) -> Bools:
        """(scopes, keywords)"""
        return self.labels.covers[:, self.labels.keywords.searchsorted(keywords)]

    def in_use(self, keywords: Ints) -> Bools:
        """(keywords,) Whether a picture that trains has a decision about it."""
        return self._decision_stamps[self.labels.keywords.searchsorted(keywords)] != 0

    @cached_property
    def stamps(self) -> Ints:
        """(all keywords,) Changes with what the other pictures and the names say of a keyword."""
        labels, own = self.labels, self._decision_stamps
        inputs = labels.is_done, labels.scopes, self.surroundings.stamps
        by_scope = labels.carried.get("done stamps", inputs, self._done_stamps)
        by_scope = by_scope[:, None] * (labels.covers + np.uint64(1))
        stamps: Ints = own + by_scope.sum(axis=0) * (own != 0)
        if mentions := self.surroundings.mentions:
            stamps += mentions.stamps[labels.keywords]
        return stamps

    def _done_stamps(self) -> Ints:
        """(scopes,)"""
        done, stamps = np.flatnonzero(self.labels.is_done), np.zeros(len(self.labels.scopes), "u8")
        np.add.at(stamps, self.labels.scope[done], self._picture_stamps(done))
        return stamps

    @cached_property
    def _decision_stamps(self) -> Ints:
        return np.array([self._decision_stamp(k) for k in self.labels.keywords.tolist()], "u8")

    def _decision_stamp(self, keyword: int) -> int:
        labels = self.labels
        examples, accepted = labels.examples(keyword), labels.decided[keyword].accepted

        def stamp() -> int:
            # A bulk acceptance matters only where it takes back a done picture's "no".
            sets = enumerate([*examples, accepted[labels.is_done[accepted]]])
            each = (scramble(self._picture_stamps(rows) + at) for at, rows in sets if len(rows))
            return sum(int(stamps.sum()) for stamps in each) % 2**64

        inputs = examples, self.surroundings.stamps, labels.is_done if len(accepted) else None
        return labels.carried.get(("vote stamp", keyword), inputs, stamp)

    def _picture_stamps(self, rows: Ints) -> Ints:
        return scramble(rows) ^ self.surroundings.stamps[rows]

    def _loose_set(self, kind: str, keyword: int) -> tuple[Ints, Ints]:
        """A keyword's ranks and votes."""
        labels, line = self.labels, self.surroundings.lines[kind]
        examples = labels.examples(keyword)

        def uncovered() -> list[Ints]:
            is_open = ~labels.covers[:, labels.column(keyword)]
            return [rows[is_open[labels.scope[rows]]] for rows in examples]

        def on_line() -> tuple[Ints, Ints]:
            both = np.sort(np.append(2 * line.rank[loose[0]] + 1, 2 * line.rank[loose[1]]))
            both = both[both >= 0]
            return both >> 1, (2 * (both & 1) - 1).astype(np.int8)

        inputs = examples, labels.scope, labels.scopes
        loose = labels.carried.get(("loose", keyword), inputs, uncovered)
        return labels.carried.get((kind, keyword), (loose, line), on_line)
