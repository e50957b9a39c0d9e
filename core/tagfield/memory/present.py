"""The pictures that can be browsed, in their orders."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.names import natural
from tagfield.runtime.foreground import politely
from tagfield.store.pictures import Pictures
from tagfield.store.records import Status


class Present:
    """The present pictures at one moment. Arrays of flags are indexed by picture id."""

    def __init__(self, pictures: Pictures) -> None:
        self._pictures, self._columns = pictures, pictures.columns
        self._is_present = self._columns.having(Status.PRESENT)
        self._places = self._columns["head"], self._columns["name"]
        self.size = len(self._columns)
        self.ids = np.flatnonzero(self._is_present)
        self.problems = int(self._columns.having(Status.MISSING, Status.UNREADABLE).sum())
        """How many pictures are unreadable or missing."""

    def is_like(self, other: "Present") -> bool:
        """Whether none came, went or moved; as after most batches of an index."""
        pairs = zip((self.ids, *self._places), (other.ids, *other._places), strict=True)
        return self.problems == other.problems and all(np.array_equal(*pair) for pair in pairs)

    @cached_property
    def by_name(self) -> Ints:
        """Folder by folder, with numbers in their natural order: 9.jpg before 10.jpg."""
        order = self._pictures.by_name()
        order = order[order < self.size]
        order = order[self._is_present[order]]
        if roots := self._pictures.roots():
            ranks = {root: at for at, root in enumerate(sorted(roots, key=natural))}
            rank = self._columns.mapped("root", lambda root: ranks.get(root, -1), np.int16)
            order = order[np.argsort(rank[order], kind="stable")]
        return order

    @property
    def folders(self) -> Ints:
        """(picture ids,) Each one's position in `directories`."""
        return self._directories[1]

    @property
    def directories(self) -> list[tuple[str, str]]:
        """Those that hold a picture, each as the name of its folder and its path there."""
        return self._directories[0]

    @cached_property
    def _directories(self) -> tuple[list[tuple[str, str]], Ints]:
        heads = self._places[0][self.ids]
        sample = np.zeros(heads.max(initial=0) + 1, np.int64)
        sample[heads] = self.ids
        numbers: dict[tuple[str, str], int] = {}
        number_of = np.zeros(len(sample), np.int64)
        for head in politely(np.flatnonzero(sample).tolist()):
            picture = self._columns.picture(sample[head])
            name = picture.root, picture.inner_path.rpartition("/")[0]
            number_of[head] = numbers.setdefault(name, len(numbers))
        folders = np.zeros(self.size, np.int64)
        folders[self.ids] = number_of[heads]
        return list(numbers), folders

    def flags(self, pictures: Iterable[int]) -> Bools:
        ids, flags = np.fromiter(pictures, np.int64), np.zeros(self.size, bool)
        flags[ids[ids < self.size]] = True
        return flags

    def fitted(self, values: np.ndarray) -> np.ndarray:
        """An array by picture id from another moment, cut or padded to this one's length."""
        return np.pad(values[: self.size], (0, max(self.size - len(values), 0)))
