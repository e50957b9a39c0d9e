"""The stored decisions, by picture and by keyword: sorted arrays, and what has changed since.

Any thread may read. A reader takes the changes before the arrays, and `pack` replaces them in the
other order, so that a change is never missed.
"""

import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, product

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.runtime.foreground import give_way
from tagfield.store.coded import Codebook, read_coded
from tagfield.store.records import Decision, Row, Source, State

Kind = State | Source

_BITS: dict[Kind, int] = {kind: 1 << at for at, kind in enumerate([*State, *Source])}
_MOST_CHANGES = 20_000
"""Each takes ten times the memory of a packed decision, and is read by Python's own loops."""
_FEW_PICTURES = 500
"""Up to this many are quicker looked up one by one than found among all decisions."""

_Changes = defaultdict[int, dict[int, int]]


def decision_of(row: Row) -> Decision:
    return Decision(State(row[0]), Source(row[1]), sys.intern(row[2]), row[3])


class _Packed:
    """Arrays of (decisions,), in the order of picture and keyword. They never change."""

    def __init__(self, keys: Ints, codes: Ints) -> None:
        order = np.argsort(keys, kind="stable")
        keys, self.codes = keys[order], codes[order]
        self.pictures, self.keywords = (keys >> 32).astype(np.int32), keys.astype(np.int32)
        starts = np.append(0, np.bincount(self.pictures).cumsum()).astype(np.int32)
        # Unlike NumPy, these are quick on a few items and keep the interpreter's lock.
        self._views = starts.data, self.keywords.data, self.codes.data

    def on(self, picture: int) -> dict[int, int]:
        starts, keywords, codes = self._views
        if not 0 <= picture < len(starts) - 1:
            return {}
        return {keywords[at]: codes[at] for at in range(starts[picture], starts[picture + 1])}

    def about(self, keyword: int) -> Ints:
        """(2, decisions) The pictures, ascending, and their codes."""
        starts, columns = self._by_keyword
        start, stop = starts[keyword : keyword + 2] if keyword < len(starts) - 1 else (0, 0)
        return columns[:, start:stop]

    @cached_property
    def _by_keyword(self) -> tuple[Ints, Ints]:
        counts = np.bincount(self.keywords)
        narrow = self.keywords.astype(np.min_scalar_type(len(counts)))  # Sorts in linear time.
        order = np.argsort(narrow, kind="stable")
        return np.append(0, counts.cumsum()), np.stack([self.pictures[order], self.codes[order]])


class Decisions:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._kinds = bytearray(1)
        """By code, the `_BITS` of its state and source."""
        self.book = Codebook(self._made)
        self._packed = _Packed(*read_coded(connection, "decisions", self.book))
        self._on: _Changes = defaultdict(dict)
        """The codes that have changed, by picture and keyword."""
        self._about: _Changes = defaultdict(dict)
        self._changes = 0
        counts = np.bincount(self._packed.keywords).tolist()
        self._counts = Counter({keyword: count for keyword, count in enumerate(counts) if count})

    def get(self, picture: int, keyword: int) -> Decision | None:
        if (code := self._on.get(picture, {}).get(keyword)) is None:
            code = self._packed.on(picture).get(keyword, 0)
        return self.book[code]

    def on(self, picture: int) -> dict[int, Decision]:
        changed, values = self._on.get(picture, {}), self.book.values
        codes = self._packed.on(picture) | changed
        return {keyword: values[code - 1] for keyword, code in codes.items() if code}

    def by_picture(self, keyword: int) -> dict[int, Decision]:
        pictures, codes = self._coded_about(keyword)
        decisions = map(self.book.values.__getitem__, (codes - 1).tolist())
        return dict(zip(pictures.tolist(), decisions, strict=True))

    def about(self, keyword: int, kind: Kind | None = None) -> Ints:
        """The pictures on which a keyword is decided, or decided so. Ascending."""
        pictures, codes = self._coded_about(keyword)
        return (pictures if kind is None else pictures[self._are(kind, codes)]).astype(np.int64)

    def flags(self, size: int, kind: Kind | Callable[[Decision], bool]) -> Bools:
        """(size,) The pictures with any decision of a kind, or any that passes a test."""
        pictures, _, codes = self._current()
        found = self.book.where(kind).take(codes) if callable(kind) else self._are(kind, codes)
        flags = np.zeros(size, bool)
        flags[pictures[found & (pictures < size)]] = True
        return flags

    def tally(self, pictures: Sequence[int]) -> Counter[tuple[int, State, Source]]:
        """How many of these pictures have each keyword in each state, from each source."""
        if len(pictures) <= _FEW_PICTURES:
            each = (item for picture in pictures for item in self.on(picture).items())
            return Counter((keyword, decision.state, decision.source) for keyword, decision in each)
        rows, keywords, codes = self._current()
        chosen = np.isin(rows, np.asarray(pictures), kind="table")
        keywords, codes, tally = (
            keywords[chosen],
            codes[chosen],
            Counter[tuple[int, State, Source]](),
        )
        for state, source in product((State.CONFIRMED, State.REJECTED), Source):
            counts = np.bincount(keywords[self._are(state, codes) & self._are(source, codes)])
            tally.update(
                {(k, state, source): int(counts[k]) for k in np.flatnonzero(counts).tolist()}
            )
        return tally

    def keywords(self) -> list[int]:
        """Those with a decision on any picture."""
        return [keyword for keyword, count in dict(self._counts).items() if count]

    def keys(self) -> list[Row]:
        pictures, keywords, _ = self._current()
        return list(zip(pictures.tolist(), keywords.tolist(), strict=True))

    def put(self, picture: int, keyword: int, values: Row | None) -> None:
        self._counts[keyword] += (values is not None) - (self.get(picture, keyword) is not None)
        self._on[picture][keyword] = self._about[keyword][picture] = self.book.code(values)
        self._changes += 1

    def pack(self) -> None:
        """Take the changes into the arrays, if they are many."""
        if self._changes > _MOST_CHANGES:
            pictures, keywords, codes = self._current()
            self._packed = _Packed(_keys(pictures, keywords), codes)
            self._on, self._about, self._changes = defaultdict(dict), defaultdict(dict), 0

    def _made(self, row: Row) -> Decision:
        decision = decision_of(row)
        self._kinds.append(_BITS[decision.state] | _BITS[decision.source])
        return decision

    def _are(self, kind: Kind, codes: Ints) -> Bools:
        return np.frombuffer(bytes(self._kinds), np.uint8).take(codes) & _BITS[kind] > 0

    def _coded_about(self, keyword: int) -> Ints:
        changed = self._about.get(keyword, {}).copy()
        packed = self._packed.about(keyword)
        if not changed:
            return packed
        later = _columns(changed)
        both = np.hstack([packed[:, ~np.isin(packed[0], later[0])], later[:, later[1] > 0]])
        return both[:, np.argsort(both[0], kind="stable")]

    def _current(self) -> tuple[Ints, Ints, Ints]:
        """Every decision's picture, keyword and code."""
        changes, packed = self._about.copy(), self._packed
        if not changes:
            return packed.pictures, packed.keywords, packed.codes
        later = np.hstack([_with_keyword(*each) for each in changes.items()])
        at = np.flatnonzero(np.isin(packed.pictures, later[0], kind="table"))
        kept = np.ones(len(packed.codes), bool)
        kept[at] = ~np.isin(_keys(packed.pictures[at], packed.keywords[at]), _keys(*later[:2]))
        columns = zip((packed.pictures, packed.keywords, packed.codes), later, strict=True)
        pictures, keywords, codes = (np.append(a[kept], b[later[2] > 0]) for a, b in columns)
        return pictures, keywords, codes


def _keys(pictures: Ints, keywords: Ints) -> Ints:
    return pictures.astype(np.int64) << 32 | keywords


def _columns(codes: dict[int, int]) -> Ints:
    """(2, items) The keys, and the values."""
    return np.fromiter(chain(codes, codes.values()), np.int32).reshape(2, -1)


def _with_keyword(keyword: int, codes: dict[int, int]) -> Ints:
    give_way()
    return np.insert(_columns(codes.copy()), 1, keyword, axis=0)
