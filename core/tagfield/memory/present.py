"""The pictures that can be browsed, in their orders."""

import re
from collections.abc import Iterable
from copy import copy
from functools import cached_property

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.memory.stored import Stored
from tagfield.names import fold, natural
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
        """Within their folders, folded for matching, in the order of `ids`."""
        paths = (picture.inner_path for picture in self._pictures.values())
        return [path.lower() if path.isascii() else fold(path) for path in paths]

    @cached_property
    def by_name(self) -> Ints:
        """Folder by folder, with numbers in their natural order: 9.jpg before 10.jpg."""
        keys = [_NUMBER.sub(lambda digits: digits[0].zfill(12), path) for path in self.paths]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        roots = [picture.root for picture in self._pictures.values()]
        if any(roots):
            places = {root: at for at, root in enumerate(sorted(set(roots), key=natural))}
            order.sort(key=lambda at: places[roots[at]])
        return self.ids[order]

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
        numbers: dict[tuple[str, str], int] = {}
        names = ((p.root, p.inner_path.rpartition("/")[0]) for p in self._pictures.values())
        folders = np.zeros(self.size, np.int64)
        folders[self.ids] = [numbers.setdefault(name, len(numbers)) for name in names]
        return list(numbers), folders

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
