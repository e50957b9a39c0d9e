"""The pictures in memory, and their copy in the cache, from which a large project opens."""

import os
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from tagfield.arrays import Ints
from tagfield.folders import FIRST
from tagfield.row_sets import distinct
from tagfield.runtime.foreground import give_way
from tagfield.store.columns import Columns
from tagfield.store.lookup import Lookup
from tagfield.store.name_order import reordered
from tagfield.store.picture_rows import EDITION, ROW, TEXTS, rows_of, text_hash
from tagfield.store.records import Picture, Status
from tagfield.store.texts import Texts

_FILE = "pictures.safetensors"
_PAGE = 400
"""Rows that NumPy writes without giving up the interpreter's lock, so that none is read halfway."""
_NOBODY = np.empty(0, np.int64)


@dataclass(frozen=True)
class Kept:
    edition: int
    save: tuple[int, ...]
    """The last that it holds."""
    rows: Ints
    """As bytes."""
    texts: dict[str, Ints]
    order: Ints

    @classmethod
    def read(cls, cache: Path) -> "Kept | None":
        if not os.path.exists(cache / _FILE):  # noqa: PTH110 - it raises nothing
            return None
        from tagfield.store.snapshots import load_snapshot

        kept = load_snapshot(cache / _FILE, cls)
        return kept if kept and kept.edition == EDITION else None

    def write(self, cache: Path) -> None:
        from tagfield.store.snapshots import save_snapshot

        save_snapshot(cache / _FILE, self)


class Listing:
    """One thread at a time may write, while any reads.

    Those of a removed folder can still be had by id, but are not listed, counted or named.
    """

    def __init__(self, folders: Collection[str], kept: Kept | None) -> None:
        self._rows = kept.rows.view(ROW) if kept else np.zeros(1, ROW)
        """With room for more."""
        texts = {name: Texts(kept.texts[name] if kept else None) for name in TEXTS}
        self.columns = Columns(self._rows, texts, ())
        """Another object after every change."""
        self.revision = 0
        self._folders = {FIRST, *folders}
        self._roots = self.columns.distinct("root", self.columns.listed)
        self._paths = Lookup(lambda: self.columns["path_hash"])
        self._contents = Lookup(lambda: self.columns["content_hash"])
        self._ordering = threading.Lock()
        self._order = kept.order if kept else _NOBODY
        self._moved: list[Ints] = []
        self._unkept = 0
        self._publish(len(self._rows))

    def __getitem__(self, picture: int) -> Picture:
        return self.columns.picture(picture)

    def __iter__(self) -> Iterator[Picture]:
        """Every picture, whatever its status. To pick a few, ask `columns`."""
        columns = self.columns
        return columns.where(columns.listed)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.columns.listed))

    @property
    def id_limit(self) -> int:
        """The length of an array that is indexed by picture id."""
        return len(self.columns)

    def having(self, *statuses: Status) -> Iterator[Picture]:
        columns = self.columns
        return columns.where(columns.having(*statuses))

    def at(self, path: str) -> Picture | None:
        found = map(self.__getitem__, self._candidates(self._paths, path))
        return next((p for p in found if p.path == path and p.status != Status.REMOVED), None)

    def with_content(self, content: str) -> list[int]:
        found = self._candidates(self._contents, content)
        return [each for each in found if self.columns.text("content", each) == content]

    def roots(self) -> set[str]:
        """The further folders that have pictures, removed ones too."""
        return self._roots - {FIRST}

    def under(self, root: str) -> list[Picture]:
        """The pictures of one folder, even if it was removed."""
        columns = self.columns
        return list(columns.where(columns.under({root})))

    def has_any(self, root: str) -> bool:
        return root in self._roots

    def by_name(self) -> Ints:
        """All ids, in the order of their paths within their folders."""
        with self._ordering:
            if moved := self._moved.copy():
                everything = Columns(self._rows, self.columns.texts, ())
                self._order = reordered(self._order, distinct(np.concatenate(moved)), everything)
                if len(self._moved) == len(moved):  # Or a later move may have misled the search.
                    del self._moved[: len(moved)]
            return self._order

    def follow(self, folders: Collection[str]) -> None:
        """Show the pictures of these further folders, and of no other."""
        before, self._folders = self._folders, {FIRST, *folders}
        if (before ^ self._folders) & self._roots:
            self._publish(self.id_limit)

    def _candidates(self, lookup: Lookup, text: str) -> Iterator[int]:
        return filter(self.columns.has, sorted(lookup.candidates(text_hash(text))))

    def _put(self, pictures: Iterable[Picture]) -> None:
        remaining = iter(pictures)
        while page := list(islice(remaining, _PAGE)):
            give_way()
            self._put_page(page)

    def _put_page(self, pictures: Sequence[Picture]) -> None:
        ids = np.array([picture.id for picture in pictures], np.int64)
        limit = max(self.id_limit, int(ids.max()) + 1)
        if limit > len(self._rows):
            rows = np.zeros(limit + limit // 8, ROW)
            rows.view(np.uint8)[: self._rows.nbytes] = self._rows.view(np.uint8)
            self._rows = rows
        before = self._rows[ids]
        after = rows_of(pictures, before, self.columns.texts)
        self._rows[ids] = after
        self._unkept += len(ids)
        self._roots = self._roots | {picture.root for picture in pictures}
        moved = (before["name"] != after["name"]) | (before["head"] != after["head"])
        if moved.any():
            self._moved.append(ids[moved])
        self._publish(limit)
        self._paths.note(ids[moved], after["path_hash"][moved])
        self._contents.note(ids, after["content_hash"])

    def _drop(self, pictures: Ints) -> None:
        """Those whose saving was rolled back."""
        with self._ordering:
            self._order, *self._moved = (
                ids[~np.isin(ids, pictures)] for ids in (self._order, *self._moved)
            )
            self._rows[pictures] = np.zeros((), ROW)
        self._publish(int(np.flatnonzero(self._rows["status"]).max(initial=0)) + 1)

    def _publish(self, limit: int) -> None:
        self.columns = Columns(self._rows[:limit], self.columns.texts, self._roots - self._folders)
        self.revision += 1

    def _as_kept(self, save: tuple[int, ...]) -> Kept:
        texts = {name: each.stored() for name, each in self.columns.texts.items()}
        return Kept(EDITION, save, self.columns.rows.view(np.uint8), texts, self.by_name())
