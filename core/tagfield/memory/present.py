"""The pictures that can be browsed, in their orders."""

import re
from collections.abc import Iterable
from copy import copy
from functools import cached_property

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.memory.stored import Stored
from tagfield.names import fold
from tagfield.store.pictures import Pictures
from tagfield.store.records import Picture, Status

_NUMBER = re.compile(r"[0-9]+")


class Present:
    """The present pictures at one moment. Arrays of flags are indexed by picture id."""

    def __init__(self, project: Stored) -> None:
        self.revision = project.pictures.revision
        self._pictures: dict[int, Picture] = {}
        self._absent: dict[int, Status] = {}
        for picture in project.pictures:
            if picture.status == Status.PRESENT:
                self._pictures[picture.id] = picture
            else:
                self._absent[picture.id] = picture.status
        self.size = project.pictures.id_limit
        self.ids = np.fromiter(self._pictures, np.int64, len(self._pictures))

    @property
    def problems(self) -> int:
        """How many pictures are unreadable or missing."""
        return sum(status != Status.STACKED for status in self._absent.values())

    @cached_property
    def paths(self) -> list[str]:
        """Folded for matching, in the order of `ids`."""
        paths = (picture.path for picture in self._pictures.values())
        return [path.lower() if path.isascii() else fold(path) for path in paths]

    @cached_property
    def by_name(self) -> Ints:
        """With numbers in their natural order: 9.jpg before 10.jpg."""
        keys = [_NUMBER.sub(lambda digits: digits[0].zfill(12), path) for path in self.paths]
        return self.ids[sorted(range(len(keys)), key=keys.__getitem__)]

    @cached_property
    def folders(self) -> Ints:
        """(picture ids,) A number for each folder."""
        numbers: dict[str, int] = {}
        names = (picture.path.rpartition("/")[0] for picture in self._pictures.values())
        folders = np.zeros(self.size, np.int64)
        folders[self.ids] = [numbers.setdefault(name, len(numbers)) for name in names]
        return folders

    def following(self, pictures: Pictures) -> "Present | None":
        """These with their order by name, if none came, went or moved; as after most batches
        of an index.
        """
        revision, saved = pictures.saved_since(self.revision)
        for picture in saved:
            if listed := self._pictures.get(picture.id):
                is_same = (picture.status, picture.path) == (listed.status, listed.path)
            else:
                is_same = picture.status == self._absent.get(picture.id)
            if not is_same:
                return None
        later = copy(self)
        later.revision = revision
        later._pictures = self._pictures | {p.id: p for p in saved if p.id in self._pictures}
        return later

    def flags(self, pictures: Iterable[int]) -> Bools:
        ids, flags = np.fromiter(pictures, np.int64), np.zeros(self.size, bool)
        flags[ids[ids < self.size]] = True
        return flags

    def fitted(self, values: np.ndarray) -> np.ndarray:
        """An array by picture id from another moment, cut or padded to this one's length."""
        return np.pad(values[: self.size], (0, max(self.size - len(values), 0)))
