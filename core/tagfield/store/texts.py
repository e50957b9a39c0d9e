"""A column's texts, end to end as bytes: a million Python strings would take four times as much."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.names import fold
from tagfield.runtime.foreground import give_way

_PAGE = 8192
_REMEMBERED = 10_000


class Texts:
    """Each has a number, and 0 is the empty one. One text may have several.

    It is only ever added to, so any thread may read while one writes.
    """

    def __init__(self, stored: Ints | None = None) -> None:
        stored = np.zeros(1, np.uint8) if stored is None else stored
        self._bytes = bytearray(stored.data)
        """A NUL ends each text."""
        self._starts = array("q", np.append(0, np.flatnonzero(stored == 0) + 1).tobytes())
        self._recent = {"": 0}

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return self._bytes[self._starts[number] : self._starts[number + 1] - 1].decode()

    def stored(self) -> Ints:
        return np.frombuffer(bytes(self._bytes), np.uint8)

    def numbers(self, texts: Iterable[str], before: Iterable[int]) -> list[int]:
        """Each text keeps the number that it had `before`, if that is still its own."""
        if len(self._recent) > _REMEMBERED:
            self._recent = {"": 0}
        return [
            number if number and self[number] == text else (text and self._number(text)) or 0
            for text, number in zip(texts, before, strict=True)
        ]

    def each(self, reading: Callable[[str], str] = str) -> Iterator[str]:
        """All in the order of their numbers. `reading` is applied to many at once."""
        return chain.from_iterable(reading(page).split("\0") for page in self._pages())

    def containing(self, part: str) -> Bools:
        """By number, the texts that are not empty and, once folded, have `part` in them."""
        to_the_end = re.compile((re.escape(part.replace("\0", " ")) or "[^\0]") + "[^\0]*")
        found = np.zeros(len(self), bool)
        for start, page in zip(range(0, len(found), _PAGE), self._pages(), strict=False):
            passed = map(str.count, to_the_end.split(fold(page))[:-1], repeat("\0"))
            numbers = start + np.fromiter(passed, np.int64).cumsum()
            found[numbers[numbers < len(found)]] = True
        return found

    def _pages(self) -> Iterator[str]:
        for start in range(0, len(self), _PAGE):
            give_way()
            first, last = self._starts[start], self._starts[min(start + _PAGE, len(self))]
            yield self._bytes[first : last - 1].decode()

    def _number(self, text: str) -> int:
        if text not in self._recent:
            self._bytes += text.replace("\0", " ").encode() + b"\0"
            self._starts.append(len(self._bytes))
            self._recent[text] = len(self._starts) - 2
        return self._recent[text]
