"""All the pictures as arrays by id: a loop over a million of them would take seconds."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.names import fold
from tagfield.row_sets import hashes_among
from tagfield.runtime.foreground import give_way, politely
from tagfield.store.picture_rows import STATUSES, picture_of
from tagfield.store.records import Picture, Status
from tagfield.store.texts import Texts

_PAGE = 500


@dataclass(frozen=True, eq=False)
class Columns:
    """Those of `picture_rows.ROW`. A later save may show in the values, but never in the length."""

    rows: np.ndarray
    texts: Mapping[str, Texts]
    removed: Collection[str]
    """The folders that have pictures, and are not in the project now."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> np.ndarray:
        """A copy. A column of text gives numbers, which are 0 where it is empty."""
        return self.rows[name].copy()

    def has(self, picture: int) -> bool:
        return picture < len(self.rows) and bool(self.rows["status"][picture])

    def text(self, name: str, picture: int) -> str:
        return self.texts[name][self.rows[name].item(picture)]

    def by_path(self, pictures: Ints) -> Ints:
        """These ids in the plain order of their paths."""
        heads, names = self.texts["head"], self.texts["name"]
        parts = zip(*(self.rows[each][pictures].data for each in ("head", "name")), strict=True)
        paths = [heads[head] + names[name] for head, name in politely(parts)]
        return pictures[np.argsort(np.array(paths, object), kind="stable")]

    def picture(self, picture: int) -> Picture:
        if not 0 <= picture < len(self.rows):
            raise KeyError(picture)
        found = picture_of(int(picture), self.rows.item(picture), self.texts)
        return found._replace(status=Status.REMOVED) if found.root in self.removed else found

    def where(self, flags: Bools) -> Iterator[Picture]:
        return iter(Chosen(self, np.flatnonzero(flags)))

    def having(self, *statuses: Status) -> Bools:
        return np.array([each in statuses for each in STATUSES])[self._statuses]

    @cached_property
    def listed(self) -> Bools:
        """Every picture but those of a removed folder."""
        return self.having(*set(Status) - {Status.REMOVED})

    def under(self, roots: Collection[str]) -> Bools:
        return self.mapped("root", roots.__contains__, bool) & (self.rows["status"] > 0)

    def mapped(self, name: str, function: Callable[[str], Any], kind: type) -> np.ndarray:
        """`function` of each picture's text. It is asked once about a text that many share."""
        return self._through(name, str, function, kind)

    def matching(self, name: str, test: Callable[[str], object]) -> Bools:
        """`test` gets the text folded."""
        return self._through(name, fold, test, bool)

    def containing(self, name: str, part: str) -> Bools:
        """The pictures whose folded text has `part` in it. It is much quicker than `matching`."""
        numbers = self[name]
        found: Bools = self.texts[name].containing(part)[numbers]
        return found

    def computed(self, function: Callable[..., int], *names: str) -> Ints:
        """`function` of each picture's values in these columns."""

        def page(start: int) -> Iterator[int]:
            give_way()
            some = self.rows[start : start + _PAGE]
            return map(function, *(some[name].tolist() for name in names))

        pages = map(page, range(0, len(self), _PAGE))
        return np.fromiter(chain.from_iterable(pages), np.int64, len(self))

    def among(self, name: str, texts: Iterable[str]) -> Bools:
        """They are compared by a hash of 64 bits, which saves holding them all."""
        return hashes_among(
            self.mapped(name, hash, np.int64), np.fromiter(map(hash, texts), np.int64)
        )

    def distinct(self, name: str, flags: Bools) -> set[str]:
        numbers = np.flatnonzero(np.bincount(self.rows[name][flags])).tolist()
        return set(map(self.texts[name].__getitem__, politely(numbers)))

    def _through(
        self, name: str, reading: Callable[[str], str], function: Callable[[str], Any], kind: type
    ) -> np.ndarray:
        numbers = self[name]
        values = map(function, self.texts[name].each(reading))
        return np.fromiter(values, kind, numbers.max() + 1)[numbers]

    @cached_property
    def _statuses(self) -> Ints:
        statuses = self["status"]
        if self.removed:
            statuses[self.under(self.removed)] = STATUSES.index(Status.REMOVED)
        return statuses


@dataclass(frozen=True)
class Chosen:
    """Some pictures in an order. Each is made when it is read: a million would take 600 MB."""

    columns: Columns
    ids: Ints

    def __iter__(self) -> Iterator[Picture]:
        return map(self.columns.picture, politely(self.ids.data))
