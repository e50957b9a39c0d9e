"""A person's decisions as the models see them.

A picture is a row number and a keyword an id. A label is +1, -1 or, for unknown, 0.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints, Sparse

POOL_UNLABELLED = 2000
_ACCEPTED = 2
_FEW_KEYWORDS = 8
"""Up to this many are quicker read by keyword than by picture."""


def scramble(numbers: Ints) -> Ints:
    """A fixed 64-bit hash of each number (SplitMix64's finaliser)."""
    mixed = np.asarray(numbers).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@lru_cache(2)
def _shuffled_rows(count: int) -> Ints:
    return np.argsort(scramble(np.arange(count)))


class Decided(NamedTuple):
    """The pictures decided for one keyword, as three disjoint sets of rows."""

    confirmed: Ints
    rejected: Ints
    accepted: Ints
    """Accepted in bulk: true for inference, but no example to learn from."""


@dataclass(frozen=True, eq=False)
class Labels:
    decided: Mapping[int, Decided]
    """Has every keyword."""
    scope: Ints
    """(pictures,) Index into `scopes`."""
    scopes: Sequence[frozenset[int]]
    """The keywords for which a picture is done. The first is empty: not done."""
    trainable: Bools
    """(pictures,) Has features and is not kept out of training."""
    relatives: Mapping[int, frozenset[int]] = field(default_factory=dict)
    """Ancestors and descendants, between which no edge is learned."""
    elsewhere: "Labels | None" = None
    """Where these only make each picture pass for untagged: what its neighbours still have."""
    groups: Mapping[int, Ints] = field(default_factory=dict)
    """By each "one of" keyword, its children, ascending."""
    inherited: int = 0
    """So many of the last rows are a model file's examples, which teach but are no pictures."""

    @classmethod
    def untagged(cls, keywords: Iterable[int], pictures: int) -> "Labels":
        decided = dict.fromkeys(keywords, Decided(*np.empty((3, 0), np.int64)))
        return cls(decided, np.zeros(pictures, np.int64), [frozenset()], np.ones(pictures, bool))

    @classmethod
    def from_answers(cls, answers: Floats) -> "Labels":
        """Keywords 0, 1, ... from (pictures, keywords) of 1, 0 and NaN for unknown.

        A picture is done for the keywords that it has an answer for, if those are most of them.
        """
        known, none = ~np.isnan(answers), np.empty(0, np.int64)
        is_done = known.all(axis=1) | ((known.mean(axis=1) > 0.5) & (answers == 0).any(axis=1))
        patterns, scope_of_done = np.unique(known[is_done], axis=0, return_inverse=True)
        scope = np.zeros(len(answers), np.int64)
        scope[is_done] = 1 + scope_of_done.ravel()
        scopes = [frozenset(np.flatnonzero(each).tolist()) for each in (none, *patterns)]
        decided = {
            k: Decided(np.flatnonzero(own == 1), np.flatnonzero((own == 0) & ~is_done), none)
            for k, own in enumerate(answers.T)
        }
        return cls(decided, scope, scopes, np.ones(len(answers), bool))

    @classmethod
    def from_matrix(cls, present: Bools, done: Bools) -> "Labels":
        """Keywords 0, 1, ... from `present` (pictures, keywords) and `done` (pictures,)."""
        none = np.empty(0, np.int64)
        decided = {k: Decided(np.flatnonzero(on), none, none) for k, on in enumerate(present.T)}
        scopes = (frozenset[int](), frozenset(decided))
        return cls(decided, done.astype(np.int64), scopes, np.ones(len(done), bool))

    def supposing(self, row: int, states: Mapping[int, bool]) -> "Labels":
        """These labels, had some keywords been confirmed (True) or rejected on one picture."""
        decided = dict(self.decided)
        for keyword in states.keys() & decided.keys():
            confirmed, rejected, accepted = (rows[rows != row] for rows in decided[keyword])
            if states[keyword]:
                confirmed = np.union1d(confirmed, [row])
            else:
                rejected = np.union1d(rejected, [row])
            decided[keyword] = Decided(confirmed, rejected, accepted)
        return replace(self, decided=decided)

    def blank(self) -> "Labels":
        """The same keywords and pictures, each as if nothing were decided on it."""
        nothing = Decided(*np.empty((3, 0), np.int64))
        decided = dict.fromkeys(self.decided, nothing)
        scope = np.zeros_like(self.scope)
        return replace(self, decided=decided, scope=scope, elsewhere=self.elsewhere or self)

    @property
    def own(self) -> "Labels":
        """These labels, had no inherited example been there to learn from."""
        return self._own if self.inherited else self

    @cached_property
    def _own(self) -> "Labels":
        is_own = np.arange(len(self.scope)) < len(self.scope) - self.inherited
        return replace(self, trainable=self.trainable & is_own, inherited=0)

    @cached_property
    def keywords(self) -> Ints:
        """Ascending."""
        return np.array(sorted(self.decided), np.int64)

    def known(self, rows: Ints, keywords: Ints | None = None) -> Ints:
        """(rows, keywords) The labels that inference holds fixed."""
        return np.minimum(self._codes(rows, keywords), 1)

    def taught(self, rows: Ints, keywords: Ints | None = None) -> Ints:
        """(rows, keywords) The labels that may be learned from."""
        codes = self._codes(rows, keywords)
        codes[codes == _ACCEPTED] = 0
        return codes

    def covered(self, rows: Ints) -> Bools:
        """(rows, keywords) Where a done mark vouches that absence means no."""
        return self._covers[self.scope[rows]]

    @cached_property
    def labelled(self) -> Ints:
        """The trainable pictures with a decision or a done mark, in a fixed random order."""
        return self.pool[self.has_label[self.pool]]

    @cached_property
    def pool(self) -> Ints:
        """The pictures that examples are drawn from: `labelled`, and a sample of the rest.

        The order depends on row numbers alone, so that samples are stable between corrections.
        """
        order = _shuffled_rows(len(self.scope))
        kept = (self.trainable & self.has_label)[order]
        kept[np.flatnonzero(self.trainable[order] & ~kept)[:POOL_UNLABELLED]] = True
        return order[kept]

    def pool_labels(self, keyword: int) -> Ints:
        """(pool,) `taught` for one keyword."""
        if keyword not in self._pool_labels:
            labels = -self._covers[:, self.column(keyword)].astype(np.int8)[self._pool_scope]
            decided = self.decided[keyword]
            for rows, label in zip(decided, (1, -1, 0), strict=True):
                labels[self.in_pool(rows)] = label
            self._pool_labels[keyword] = labels
        return self._pool_labels[keyword]

    def in_pool(self, rows: Ints) -> Ints:
        """The positions in `pool` of those rows that are in it."""
        positions = self._pool_position[rows[rows < len(self.scope)]]
        return positions[positions >= 0]

    def column(self, keyword: int) -> int:
        return int(self.keywords.searchsorted(keyword))

    def positives(self, keyword: int) -> Ints:
        confirmed = self.decided[keyword].confirmed
        return confirmed[self.trainable[confirmed]]

    @cached_property
    def present(self) -> Sparse:
        """(pictures, keywords) 1 where a trainable picture has a confirmed keyword."""
        matrix = self._matrix.astype(np.float32)
        matrix.data = (matrix.data == 1) * np.repeat(self.trainable, np.diff(matrix.indptr))
        matrix.eliminate_zeros()
        return matrix.astype(np.float32)

    @cached_property
    def size(self) -> int:
        """How much there is to learn from: trainable decisions, and done marks."""
        decisions = np.count_nonzero(self._trainable_codes != _ACCEPTED)
        return int(decisions + np.count_nonzero((self.scope > 0) & self.trainable))

    @cached_property
    def confirmations(self) -> int:
        """Of all keywords, on trainable pictures."""
        return int(np.count_nonzero(self._trainable_codes == 1))

    @cached_property
    def _trainable_codes(self) -> Ints:
        codes: Ints = self._by_keyword.data[self.trainable[self._by_keyword.indices]]
        return codes

    @cached_property
    def picture_stamps(self) -> Ints:
        """(pictures,) Changes with what is known about a picture."""
        pairs = self._matrix.tocoo()
        scope_stamps = np.array([hash(scope) for scope in self.scopes], np.int64).view(np.uint64)
        stamps = scope_stamps[self.scope]
        np.add.at(stamps, pairs.row, scramble(4 * self.keywords[pairs.col] + pairs.data))
        return stamps

    def _codes(self, rows: Ints, keywords: Ints | None) -> Ints:
        if keywords is not None:
            columns = self.keywords.searchsorted(keywords)
            if len(keywords) > _FEW_KEYWORDS:
                return self._codes(rows, None)[:, columns]
            codes = (-self._covers[:, columns].astype(np.int8))[self.scope[rows]]
            for own, keyword in zip(codes.T, self.keywords[columns].tolist(), strict=True):
                for decided, code in zip(self.decided[keyword], (1, -1, _ACCEPTED), strict=True):
                    if len(decided):
                        own[np.isin(rows, decided)] = code
            return codes
        codes, decisions = (-self._covers.astype(np.int8))[self.scope[rows]], self._matrix[rows]
        codes[np.arange(len(rows)).repeat(np.diff(decisions.indptr)), decisions.indices] = (
            decisions.data
        )
        return codes

    @cached_property
    def _matrix(self) -> Sparse:
        return self._by_keyword.tocsr()

    @cached_property
    def _by_keyword(self) -> Sparse:
        """(pictures, keywords) The stored decisions: 1, -1 or `_ACCEPTED`."""
        groups = [rows for k in sorted(self.decided) for rows in self.decided[k]]
        sizes = np.array([len(rows) for rows in groups], np.int64)
        count = len(self.decided)
        codes = np.repeat(np.tile(np.array([1, -1, _ACCEPTED], np.int8), count), sizes)
        rows = np.concatenate([np.empty(0, np.int64), *groups])
        starts = np.concatenate([[0], sizes.cumsum()[2::3]])
        return scipy.sparse.csc_array((codes, rows, starts), shape=(len(self.scope), count))

    @cached_property
    def _covers(self) -> Bools:
        return np.array([np.isin(self.keywords, list(scope)) for scope in self.scopes], bool)

    @cached_property
    def has_label(self) -> Bools:
        has_label = self.scope > 0
        for confirmed, rejected, _ in self.decided.values():
            has_label[confirmed] = has_label[rejected] = True
        return has_label

    @cached_property
    def _pool_position(self) -> Ints:
        position = np.full(len(self.scope), -1, np.int64)
        position[self.pool] = np.arange(len(self.pool))
        return position

    @cached_property
    def _pool_scope(self) -> Ints:
        return self.scope[self.pool]

    @cached_property
    def _pool_labels(self) -> dict[int, Ints]:
        return {}
