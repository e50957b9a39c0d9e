"""A project's feature vectors by picture id, kept up with the cache as it fills."""

import threading
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.features.compact import CompactSpace, compact_type, compacted
from tagfield.features.distances import FeatureSpace
from tagfield.features.kinds import KINDS
from tagfield.memory.stored import Stored
from tagfield.models.distance_table import MAX_PICTURES, with_distance_table
from tagfield.models.field import Space
from tagfield.store.columns import Columns
from tagfield.store.picture_rows import text_hash
from tagfield.store.records import Status
from tagfield.store.vector_table import MappedVectorTable, VectorTable

COMPACT_FROM = MAX_PICTURES
"""A backbone's vectors are held as bytes once there are too many to keep all their distances."""
MAPPED_FROM = 50_000
"""Pictures. From here on, their vectors stay on disk."""
_HALF_PRECISION_FROM = 100_000_000
"""Values of the other kinds. Above this, memory matters more than the time to widen them."""
_PAGE = 500


@dataclass(frozen=True, eq=False)
class Vectors:
    kind: str
    edition: int
    """Changes when all the vectors do, with another codebook or checkpoint."""
    space: Space
    ready: Bools
    """(picture ids,) Present, readable and described."""
    described: Bools
    """(picture ids,) These, and the missing pictures whose vectors are still in the cache."""
    contents: Ints


class VectorLoader:
    def __init__(self, project: Stored, may_map: bool = True) -> None:
        self._project, self._may_map = project, may_map
        self._lock = threading.Lock()
        self._source: tuple[object, ...] = ()
        self._table = VectorTable(np.dtype(np.float32))
        self._columns: Columns | None = None
        self._wanted: Ints = np.zeros(0, np.uint64)
        """By picture id, the stamp of its content."""
        self._present: Bools = np.zeros(0, bool)
        self._vectors: Vectors | None = None

    def current(self, kind: str) -> Vectors:
        """The same object for as long as nothing has changed."""
        with self._lock:
            columns, edition = self._project.pictures.columns, self._project.cache.edition(kind)
            self._choose_table(kind, edition, len(columns))
            self._follow_pictures(kind, columns)
            self._follow_cache(kind)
            if self._vectors is None:
                wanted = self._wanted
                described = (self._table.stamps[: len(wanted)] == wanted) & (wanted != 0)
                ready, space = described & self._present, self._space(kind)
                self._vectors = Vectors(kind, edition, space, ready, described, wanted)
            return self._vectors

    def _choose_table(self, kind: str, edition: int, count: int) -> None:
        size = KINDS[kind].size
        if KINDS[kind].gives_unit_vectors and count > COMPACT_FROM:
            value = compact_type(size)
        else:
            value = np.dtype(("<f2" if count * size > _HALF_PRECISION_FROM else "<f4", size))
        is_mapped = self._may_map and count > MAPPED_FROM
        if (source := (kind, edition, value, is_mapped)) != self._source:
            directory, name = self._project.cache_directory, f"{kind}-{edition}-{value.itemsize}"
            table = MappedVectorTable(value, directory, name) if is_mapped else VectorTable(value)
            self._source, self._table, self._wanted = source, table, self._wanted[:0]
            self._columns = self._vectors = None

    def _space(self, kind: str) -> Space:
        values = self._table.values[: len(self._wanted)]
        if values.ndim == 1:
            return CompactSpace(values, KINDS[kind].name)
        return with_distance_table(FeatureSpace(values, KINDS[kind].blocks), len(values))

    def _follow_pictures(self, kind: str, columns: Columns) -> None:
        if columns is self._columns:
            return
        table, present = self._table, columns.having(Status.PRESENT)
        is_read = (present | columns.having(Status.MISSING)) & (columns["content"] != 0)
        wanted = (columns["content_hash"] + np.uint64(1)) * is_read
        if not (np.array_equal(wanted, self._wanted) and np.array_equal(present, self._present)):
            table.grow(len(wanted))
            is_new = wanted != np.pad(self._wanted, (0, len(wanted)))[: len(wanted)]
            lacking = np.flatnonzero(is_new & is_read & (table.stamps[: len(wanted)] != wanted))
            # A copy of a known picture brings no new row in the cache.
            for start in range(0, len(lacking) if table.mark else 0, _PAGE):
                contents = [columns.text("content", p) for p in lacking[start : start + _PAGE]]
                self._take(*self._project.cache.vectors_of(kind, contents), wanted)
            self._wanted, self._present, self._vectors = wanted, present, None
        self._columns = columns

    def _follow_cache(self, kind: str) -> None:
        for mark, contents, vectors in self._project.cache.vectors_after(kind, self._table.mark):
            self._vectors = None
            self._take(contents, vectors, self._wanted)
            self._table.reach(mark)

    def _take(self, contents: list[str], vectors: Floats, wanted: Ints) -> None:
        holders = self._project.pictures.with_content
        pairs = [(p, at) for at, each in enumerate(contents) for p in holders(each)]
        pictures, positions = np.array(pairs, np.int64).reshape(-1, 2).T
        stamps = np.array([content_stamp(content) for content in contents], np.uint64)[positions]
        # Pictures that were saved this very moment are for the next call.
        still = (pictures < len(wanted)) & (wanted.take(pictures, mode="clip") == stamps)
        if still.any():
            vectors = vectors[positions[still]]
            values = compacted(vectors) if self._table.values.ndim == 1 else vectors
            self._table.put(pictures[still], values, stamps[still])


def content_stamp(content: str) -> int:
    return 1 + text_hash(content)
