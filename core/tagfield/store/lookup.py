"""Finding pictures by the hash of a text, without a dictionary of them all."""

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from tagfield.arrays import Ints

_MOST_RECENT = 20_000
_ID_BITS = 32


class Lookup:
    def __init__(self, hashes: Callable[[], Ints]) -> None:
        """`hashes` gives them all, by picture id."""
        self._hashes = hashes
        self._lock = threading.Lock()
        self._sorted: Sequence[int] | None = None
        """Each a hash, and below it an id. Made when it is first needed."""
        self._recent: defaultdict[int, set[int]] = defaultdict(set)

    def candidates(self, hashed: int) -> set[int]:
        """The pictures that have this hash, and some that only had it."""
        with self._lock:
            if self._sorted is None:
                keys = self._hashes().astype(np.uint64) << np.uint64(_ID_BITS)
                self._sorted = np.sort(keys + np.arange(len(keys), dtype=np.uint64)).data
            least, found = hashed << _ID_BITS, set(self._recent.get(hashed, ()))
            at = bisect_left(self._sorted, least)
            while at < len(self._sorted) and self._sorted[at] >> _ID_BITS == hashed:
                found.add(self._sorted[at] - least)
                at += 1
            return found

    def note(self, pictures: Ints, hashes: Ints) -> None:
        """Call once `hashes` gives these too."""
        with self._lock:
            if self._sorted is None or len(self._recent) > _MOST_RECENT:
                self._sorted, self._recent = None, defaultdict(set)
                return
            for picture, hashed in zip(pictures.tolist(), hashes.tolist(), strict=True):
                self._recent[hashed].add(picture)
