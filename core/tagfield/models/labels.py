"""A person's decisions as the models see them.

A picture is a row number and a keyword an id. A label is +1, -1 or, for unknown, 0.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints, Sparse
from tagfield.models.by_row import ByRow
from tagfield.models.carried import Carried, changed_keywords
from tagfield.models.sampling import shuffle_of
from tagfield.row_sets import first_where, is_among
from tagfield.stamps import scramble

POOL_UNLABELLED = 2000
_ACCEPTED = 2
_CODES = np.array([1, -1, _ACCEPTED], np.int8)
"""Of the sets in `Decided`."""
_FEW_KEYWORDS = 8
"""Up to this many are quicker read by keyword than by picture."""
_MOST_CHANGED = 48
"""The keywords that may have changed before the decisions are sorted by picture again."""


class Decided(NamedTuple):
    """The pictures decided for one keyword, as three disjoint sets of rows, each ascending."""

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

    @cached_property
    def carried(self) -> Carried:
        return Carried()

    def after(self, earlier: "Labels | None") -> Self:
        """These labels, which need not derive again what has not changed since `earlier`."""
        if earlier:
            self.carried.take_over(earlier.carried)
        return self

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
        return replace(self, decided=decided).after(self)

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
        def trainable() -> Bools:
            return self.trainable & (np.arange(len(self.scope)) < len(self.scope) - self.inherited)

        flags = self.carried.get(("own", self.inherited), (self.trainable,), trainable)
        return self.carried.revised("own", replace(self, trainable=flags, inherited=0).after)

    @cached_property
    def keywords(self) -> Ints:
        """Ascending."""
        return self.carried.same("keywords", np.array(sorted(self.decided), int), np.array_equal)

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
        return self.covers[self.scope[rows]]

    @cached_property
    def covers(self) -> Bools:
        """(scopes, keywords)"""

        def row(scope: frozenset[int]) -> Bools:
            return self.carried.get(
                scope, (self.keywords,), lambda: np.isin(self.keywords, [*scope])
            )

        return np.array([row(scope) for scope in self.scopes], bool)

    @cached_property
    def has_label(self) -> Bools:
        """(pictures,) A decision that may be learned from, or a done mark."""
        zeros, weights = np.zeros(len(self.scope), np.uint16), np.array([1, 1, 0], np.uint16)
        counts = self.carried.sums("decisions", self.decided, zeros, lambda _: weights)
        return (counts > 0) | self.carried.get("marked", (self.scope,), lambda: self.scope > 0)

    @cached_property
    def is_done(self) -> Bools:
        """(pictures,) Trainable, and done for anything."""
        inputs = self.scope, self.trainable
        return self.carried.get("is done", inputs, lambda: (self.scope > 0) & self.trainable)

    @cached_property
    def done(self) -> Ints:
        """The rows of `is_done`, `shuffled`."""
        order, rank = shuffle_of(len(self.scope))
        ranks = self.carried.ranks("done ranks", self.is_done, order, rank)
        return self.carried.get("done", (ranks,), lambda: order[ranks])

    @cached_property
    def scope_sizes(self) -> Ints:
        """(scopes,) Of the pictures in `done`."""

        def count() -> Ints:
            return np.bincount(self.scope.compress(self.is_done), minlength=len(self.scopes))

        return self.carried.get("scope sizes", (self.is_done, self.scopes), count)

    def done_for(self, keyword: int) -> int:
        """How many trainable pictures are."""
        return int(self.scope_sizes @ self.covers[:, self.column(keyword)])

    @cached_property
    def labelled(self) -> Ints:
        """The trainable pictures with a decision or a done mark, `shuffled`."""
        return shuffle_of(len(self.scope))[0][self._labelled_ranks]

    @cached_property
    def labelled_count(self) -> int:
        return int(np.count_nonzero(self.has_label & self.trainable))

    @cached_property
    def pool(self) -> Ints:
        """What examples are drawn from, `shuffled`: `labelled`, and a sample of the rest."""
        return shuffle_of(len(self.scope))[0][self._pool_ranks]

    def unlabelled(self, most: int) -> Ints:
        """The first trainable pictures without a label, `shuffled`."""
        is_free = self.trainable & ~self.has_label
        return first_where(shuffle_of(len(self.scope))[0], is_free.take, most)

    def pool_labels(self, keyword: int) -> Ints:
        """(pool,) `taught` for one keyword, in a new array."""
        labels = (-self.covers[:, self.column(keyword)].astype(np.int8)).take(self._pool_scope)
        for rows, label in zip(self.decided[keyword], (1, -1, 0), strict=True):
            labels[self.in_pool(rows)] = label
        return labels

    def in_pool(self, rows: Ints) -> Ints:
        """The positions in `pool` of those rows that are in it."""
        positions = self._pool_position[rows[rows < len(self.scope)]]
        return positions[positions >= 0]

    def column(self, keyword: int) -> int:
        return int(self.keywords.searchsorted(keyword))

    def examples(self, keyword: int) -> tuple[Ints, Ints]:
        """The trainable rows on which a keyword is confirmed, and those where it is rejected."""
        decided, trainable = self.decided[keyword], self.trainable

        def find() -> tuple[Ints, Ints]:
            confirmed, rejected, _ = decided
            return confirmed[trainable[confirmed]], rejected[trainable[rejected]]

        return self.carried.get(("examples", keyword), (decided, trainable), find)

    def positives(self, keyword: int) -> Ints:
        return self.examples(keyword)[0]

    @cached_property
    def present(self) -> Sparse:
        """(pictures, keywords) 1 where a trainable picture has a confirmed keyword."""
        columns = [np.empty(0, np.int64), *map(self.positives, self.keywords.tolist())]
        rows, starts = np.concatenate(columns), np.cumsum([len(each) for each in columns])
        parts = np.ones(len(rows), np.float32), rows, starts
        return scipy.sparse.csc_array(parts, shape=(len(self.scope), len(self.decided))).tocsr()

    @cached_property
    def size(self) -> int:
        """How much there is to learn from: trainable decisions, and done marks."""
        return sum(self._decision_counts) + int(np.count_nonzero(self.is_done))

    @property
    def confirmations(self) -> int:
        """Of all keywords, on trainable pictures."""
        return self._decision_counts[0]

    @cached_property
    def picture_stamps(self) -> Ints:
        """(pictures,) Changes with what is known about a picture."""

        def of_scopes() -> Ints:
            stamps = np.array([hash(scope) for scope in self.scopes], np.int64)
            return stamps.view(np.uint64)[self.scope]

        def weights(keyword: int) -> Ints:
            return scramble(4 * keyword + _CODES.astype(np.int64))

        zeros = np.zeros(len(self.scope), np.uint64)
        stamps = self.carried.sums("stamps", self.decided, zeros, weights)
        return stamps + self.carried.get("scope stamps", (self.scope, self.scopes), of_scopes)

    def _codes(self, rows: Ints, keywords: Ints | None) -> Ints:
        """(rows, keywords) 1, -1, 0 or `_ACCEPTED`."""
        columns = slice(None) if keywords is None else self.keywords.searchsorted(keywords)
        ids = self.keywords[columns]
        if (ids[1:] <= ids[:-1]).any():
            ascending, back = np.unique(ids, return_inverse=True)
            return self._codes(rows, ascending)[:, back]
        codes = (-self.covers[:, columns].astype(np.int8)).take(self.scope[rows], axis=0)
        by_keyword = np.ones(len(ids), bool)
        if len(ids) > _FEW_KEYWORDS:
            by_row, changed = self._by_row
            at, keyword, state = by_row.on(rows)
            by_keyword = is_among(ids, changed)
            holds = is_among(keyword, ids[~by_keyword])
            codes[at[holds], ids.searchsorted(keyword[holds])] = _CODES[state[holds]]
        for column in np.flatnonzero(by_keyword).tolist():
            for decided, code in zip(self.decided[ids[column]], _CODES, strict=True):
                if len(decided):
                    codes[is_among(rows, decided), column] = code
        return codes

    @cached_property
    def _by_row(self) -> tuple[ByRow, Ints]:
        """The decisions of some earlier time, and the keywords that have changed since."""

        def revise(last: ByRow | None) -> ByRow:
            if last and len(changed_keywords(last.groups, self.decided)) <= _MOST_CHANGED:
                return last
            return ByRow(self.decided)

        by_row = self.carried.revised("by row", revise)
        return by_row, np.array(sorted(changed_keywords(by_row.groups, self.decided)), np.int64)

    @cached_property
    def _decision_counts(self) -> tuple[int, int]:
        examples = [self.examples(keyword) for keyword in self.decided]
        return sum(len(yes) for yes, _ in examples), sum(len(no) for _, no in examples)

    @cached_property
    def _labelled_ranks(self) -> Ints:
        flags = self.has_label & self.trainable
        return self.carried.ranks("labelled ranks", flags, *shuffle_of(len(self.scope)))

    @cached_property
    def _pool_ranks(self) -> Ints:
        others = shuffle_of(len(self.scope))[1][self.unlabelled(POOL_UNLABELLED)]
        return np.insert(self._labelled_ranks, self._labelled_ranks.searchsorted(others), others)

    @cached_property
    def _pool_position(self) -> Ints:
        position = np.full(len(self.scope), -1, np.int32)
        position[self.pool] = np.arange(len(self.pool))
        return position

    @cached_property
    def _pool_scope(self) -> Ints:
        return self.scope[self.pool].astype(np.intp)
