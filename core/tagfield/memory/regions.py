"""A project's regions by picture id, read from the cache as they are asked for."""

import threading
from functools import partial

import numpy as np

from tagfield.arrays import Ints
from tagfield.features.kind import FindsRegions
from tagfield.features.kinds import KINDS
from tagfield.memory.memo import Memo
from tagfield.memory.stored import Stored
from tagfield.memory.vectors import Vectors
from tagfield.regions import PictureRegions

KEPT_BYTES = 130_000_000
ENOUGH = 0.9
"""While fewer of the pictures have regions, as in a project from before them, none are used."""


class RegionLoader:
    def __init__(self, project: Stored) -> None:
        self._project = project
        self._current: Memo[PictureRegions | None] = Memo()
        self._shelf: Memo[_Shelf] = Memo()

    def current(self, vectors: Vectors) -> PictureRegions | None:
        """A picture's regions are stored just before its vector, so they change with `vectors`."""
        return self._current.get(vectors, partial(self._gather, vectors))

    def _gather(self, vectors: Vectors) -> PictureRegions | None:
        project, kind = self._project, KINDS[vectors.kind]
        if not isinstance(kind, FindsRegions):
            return None
        described = project.cache.regions.described(vectors.kind)
        ready = project.pictures.columns.among("content", described)[: len(vectors.ready)]
        if not ready.any() or (ready & vectors.ready).sum() < ENOUGH * vectors.ready.sum():
            return None
        shelf = self._shelf.get(
            (kind, vectors.edition), partial(_Shelf, project, vectors.kind, kind.region_type)
        )
        return PictureRegions(ready, lambda rows: shelf.read(rows, vectors.contents[rows]))


class _Shelf:
    """The records that were last read, each in the one place that its picture's id gives it."""

    def __init__(self, project: Stored, kind: str, record: np.dtype) -> None:
        self._project, self._kind, self._record = project, kind, record
        self._lock = threading.Lock()
        self._records = np.zeros(KEPT_BYTES // record.itemsize, f"V{record.itemsize}")
        """As plain bytes, which are quicker to copy. It takes memory as it fills."""
        self._stamps = np.zeros(len(self._records), np.uint64)

    def read(self, rows: Ints, stamps: Ints) -> np.ndarray:
        places = rows % len(self._records)
        with self._lock:
            records, lacking = self._records.take(places), self._stamps[places] != stamps
        if len(at := np.flatnonzero(lacking)):
            records[at], is_found = self._from_cache(rows[at])
            at = at[is_found]
            with self._lock:
                self._records[places[at]], self._stamps[places[at]] = records[at], stamps[at]
        return records.view(self._record)

    def _from_cache(self, rows: Ints) -> tuple[np.ndarray, list[bool]]:
        record, columns = self._records.dtype, self._project.pictures.columns
        contents = [columns.text("content", row) for row in rows.tolist()]
        found = self._project.cache.regions.records(self._kind, contents, record.itemsize)
        blank = bytes(record.itemsize)
        joined = b"".join(found.get(content, blank) for content in contents)
        return np.frombuffer(joined, record), [content in found for content in contents]
