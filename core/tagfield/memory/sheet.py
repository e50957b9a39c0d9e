"""Every picture's latest probabilities: all of a small collection's, and a large one's best."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.memory.cells import CELL, CELL_BITS, GRADES, SCALE, Cells, Slots, probabilities

UNSETTLED = 1
"""The stamp of a picture that has scores, and needs inference again."""
UNSCORED = -1
"""The stamp of a keyword that has yet to be scored on every picture."""

ALL_SLOTS = 16_000_000
"""Shared out among the pictures, at six bytes each."""
LEAST_SLOTS = 40
"""For a picture, however many there are."""
PAGE = 8192
"""Pictures whose slots are one array, so that growing never copies them all."""


@dataclass(eq=False)
class Sheet:
    """Any thread may read at any time. Pictures and keywords that it does not know have zeros."""

    keywords: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Ascending."""
    keyword_stamps: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    is_rough: Bools = field(default_factory=lambda: np.empty(0, bool))
    """By keyword, whether it was last updated only where that could show."""
    examples: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """By keyword, how many it had when it was last updated on every picture."""
    decided: Ints = field(default_factory=lambda: np.empty(0, np.uint32))
    """By picture, a stamp of its decisions when the keywords were last updated."""
    picture_stamps: Ints = field(default_factory=lambda: np.empty(0, np.uint64))
    """0 for a picture that was never scored."""
    peaks: Ints = field(default_factory=lambda: np.empty(0, np.uint16))
    """By picture, its highest shown cell, flagged if any is."""
    named: Ints = field(default_factory=lambda: np.full(1, -1))
    """By code, the keyword, or -1."""
    counts: Ints = field(default_factory=lambda: np.zeros((1, GRADES), np.int32))
    """By code and grade, how many cells there are."""
    room: int = 0
    """The slots that a picture has."""
    policy_stamp: int = 0
    pages: list[Slots] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._writing = threading.Lock()

    def on(self, picture: int) -> list[tuple[int, int]]:
        """A picture's shown cells, highest first, as pairs of a cell and its keyword."""
        if picture >= len(self.picture_stamps):
            return []
        # In Python: NumPy would give up the interpreter's lock, and the window wait for it.
        entries = self.pages[picture // PAGE].entries[picture % PAGE].tolist()
        keyword = self.named.item
        cells = [(each & CELL, keyword(each >> CELL_BITS)) for each in entries if each & CELL]
        return sorted(cells, key=lambda each: (-each[0], each[1]))

    def of(self, keyword: int, pictures: int) -> Ints:
        """(pictures,) A keyword's shown cells."""
        cells = np.zeros(max(pictures, len(self.pages) * PAGE), np.uint16)
        for code in np.flatnonzero(self.named == keyword).tolist():
            for start, entries in self._entries():
                at = np.flatnonzero((entries ^ code << CELL_BITS) <= CELL)
                found = entries.ravel()[at]
                is_own = found >> CELL_BITS == code  # A writer may have come between.
                cells[start + at[is_own] // entries.shape[1]] = found[is_own] & CELL
        return cells[:pictures]

    def above(self, least: float) -> Iterator[tuple[Ints, Ints, Floats]]:
        """A page at a time, the pictures, keywords and shown probabilities of `least` or more."""
        for start, entries in self._entries():
            at = np.flatnonzero(entries & CELL >= 2 * max(int(least * SCALE), 1))
            found = entries.ravel()[at]
            chances = probabilities((found & CELL).astype(np.uint16))
            at, codes = at[chances >= least], found[chances >= least] >> CELL_BITS
            yield start + at // entries.shape[1], self.named[codes], chances[chances >= least]

    def cells(self, pictures: Ints, keywords: Ints) -> Cells:
        """`keywords` ascend."""
        slots = self._slots(pictures)
        return slots.cells(self._columns(keywords), len(keywords))

    def chances(self, pictures: Ints, keywords: Ints) -> Floats:
        """(pictures, keywords) The shown probabilities. `keywords` ascend."""
        return probabilities(self.cells(pictures, keywords).shown)

    def stamp(self, keyword: int) -> int:
        """That of the model by which a keyword was last brought up to date."""
        with self._writing:
            return int(next(iter(self.keyword_stamps[self.keywords == keyword]), UNSCORED))

    def write(self, pictures: Ints, keywords: Ints, cells: Cells) -> None:
        """`keywords` ascend. Other keywords' cells stay, unless these take their slots."""
        with self._writing:
            columns = self._columns(keywords)
            codes = columns.argsort()[len(columns) - len(keywords) :]
            merged = self._slots(pictures).merged(columns, codes, cells, self.room, self.counts)
            self._store(pictures, merged)

    def resize(self, keywords: Ints, pictures: int) -> None:
        """Only one thread at a time may do so, while none writes."""
        if pictures == len(self.picture_stamps) and np.array_equal(keywords, self.keywords):
            return
        self._forget(np.setdiff1d(self.keywords, keywords), pictures)
        added, named = np.setdiff1d(keywords, self.keywords), self.named
        free = np.flatnonzero(named < 0)[1:][: len(added)]
        named = np.append(named, added[len(free) :])
        named[free] = added[: len(free)]
        before = np.where(np.isin(keywords, added), -1, self.keywords.searchsorted(keywords))
        stamps = np.append(self.keyword_stamps, UNSCORED)[before]
        self.is_rough = np.append(self.is_rough, False)[before]
        self.examples = np.append(self.examples, 0)[before]
        with self._writing:
            self.counts, self.named = _fitted(self.counts, len(named), GRADES), named
            self.keywords, self.keyword_stamps = keywords, stamps
        self._repage(pictures, _room(len(named) - 1, pictures))

    def _forget(self, keywords: Ints, pictures: int) -> None:
        """These keywords, and the pictures from this id on."""
        if len(beyond := np.arange(pictures, len(self.picture_stamps))):
            self._store(beyond, self._slots(beyond).without(self.named >= 0, self.counts))
        if (is_gone := np.isin(self.named, keywords)).any():
            for start, entries in self._entries():
                rows = start + np.flatnonzero(is_gone[entries >> CELL_BITS].any(axis=1))
                slots = self._slots(rows)
                was_on = is_gone[slots.entries >> CELL_BITS] & (slots.inferred & 1 > 0)
                self.picture_stamps[rows[was_on.any(axis=1)]] = UNSETTLED
                self._store(rows, slots.without(is_gone, self.counts))
            self.named = np.where(is_gone, -1, self.named)

    def _repage(self, pictures: int, room: int) -> None:
        shrinks, self.room = room < self.room, room
        self.picture_stamps = self.picture_stamps[:pictures]
        del self.pages[-(-pictures // PAGE) :]
        for at, start in enumerate(range(0, pictures, PAGE)):
            if at == len(self.pages):
                self.pages.append(Slots.empty(0, room, self._entry))
            page = self.pages[at].within(room, self.counts) if shrinks else self.pages[at]
            size = min(PAGE, pictures - start), max(room, page.entries.shape[1])
            entries: Ints = np.ascontiguousarray(_fitted(page.entries, *size), self._entry)
            self.pages[at] = Slots(entries, np.ascontiguousarray(_fitted(page.inferred, *size)))
        self.peaks, self.decided = _fitted(self.peaks, pictures), _fitted(self.decided, pictures)
        self.picture_stamps = _fitted(self.picture_stamps, pictures)

    @property
    def _entry(self) -> type:
        return np.uint32 if len(self.named) <= CELL else np.int64

    def _entries(self) -> list[tuple[int, Ints]]:
        return [(at * PAGE, page.entries) for at, page in enumerate(self.pages.copy())]

    def _columns(self, keywords: Ints) -> Ints:
        """By code, its keyword's position among `keywords`, or -1."""
        named = self.named
        return np.where(np.isin(named, keywords), keywords.searchsorted(named), -1)

    def _by_page(self, pictures: Ints) -> Iterator[tuple[int, Ints]]:
        """Each page that has some of them, with their positions among `pictures`."""
        order = np.flatnonzero(pictures < len(self.picture_stamps))
        order = order[np.argsort(pictures[order], kind="stable")]
        pages, starts = np.unique(pictures[order] // PAGE, return_index=True)
        return zip(pages.tolist(), np.split(order, starts)[1:], strict=True)

    def _slots(self, pictures: Ints) -> Slots:
        pages = [(self.pages[page], at) for page, at in self._by_page(pictures)]
        width = max((page.entries.shape[1] for page, _ in pages), default=0)
        slots = Slots.empty(len(pictures), width, self._entry)
        for page, at in pages:
            for whole, own in zip(slots, page, strict=True):
                whole[at, : own.shape[1]] = own[pictures[at] % PAGE]
        return slots

    def _store(self, pictures: Ints, slots: Slots) -> None:
        for number, at in self._by_page(pictures):
            page, own = self.pages[number], slots.at(at)
            size = len(page.entries), max(page.entries.shape[1], own.entries.shape[1])
            page = self.pages[number] = Slots(*(_fitted(each, *size) for each in page))
            for whole, part in zip(page, own, strict=True):
                whole[pictures[at] % PAGE] = _fitted(part, len(at), size[1])
        self.peaks[pictures] = slots.peaks()


def _room(keywords: int, pictures: int) -> int:
    """In steps, so that few new keywords or pictures change it."""
    share, whole = ALL_SLOTS // max(pictures, 1), -(-keywords // 8) * 8
    return (
        whole
        if whole <= max(share, LEAST_SLOTS)
        else max(2 ** share.bit_length() // 2, LEAST_SLOTS)
    )


def _fitted(array: Ints, *shape: int) -> Ints:
    """Cut, or filled up with zeros."""
    if array.shape == shape:
        return array
    fitted, common = np.zeros(shape, array.dtype), tuple(map(slice, map(min, shape, array.shape)))
    fitted[common] = array[common]
    return fitted
