"""A project's feature vectors in memory, by picture id, kept up with the cache as it fills."""

import threading
import zlib
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.features.compact import CompactSpace, compact_type, compacted
from tagfield.features.distances import FeatureSpace
from tagfield.features.kinds import KINDS
from tagfield.memory.stored import Stored
from tagfield.models.distance_table import MAX_PICTURES, with_distance_table
from tagfield.models.field import Space
from tagfield.runtime.foreground import politely
from tagfield.store.records import Picture, Status

COMPACT_FROM = MAX_PICTURES
"""A backbone's vectors are held as bytes once there are too many to keep all their distances."""
_HALF_PRECISION_FROM = 100_000_000
"""Values of the other kinds. Above this, memory matters more than the time to widen them."""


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
    def __init__(self, project: Stored) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._reset(("", 0), size=0)

    def _reset(self, source: tuple[str, int], size: int) -> None:
        self._source = source
        self._vectors: Vectors | None = None
        self._size = size
        self._matrix: np.ndarray = np.zeros((0, size), np.float32)
        self._wanted: Ints = np.zeros(0, np.uint64)
        """By picture id, the stamp of its content; `_loaded` has that of its row of the matrix."""
        self._loaded: Ints = np.zeros(0, np.uint64)
        self._present: Bools = np.zeros(0, bool)
        self._holders: dict[str, list[int]] = {}
        """By content, the pictures that have or had it."""
        self._revision = -1
        self._mark = 0

    def current(self, kind: str) -> Vectors:
        """The same object for as long as nothing has changed."""
        with self._lock:
            source = (kind, self._project.cache.edition(kind))
            if source != self._source:
                self._reset(source, KINDS[kind].size)
            moved = self._follow_pictures()
            if self._follow_cache() or moved or self._vectors is None:
                described = (self._loaded == self._wanted) & (self._wanted != 0)
                ready = described & self._present
                self._vectors = Vectors(*source, self._space(), ready, described, self._wanted)
            return self._vectors

    def _space(self) -> Space:
        kind, count = KINDS[self._source[0]], len(self._loaded)
        if self._is_compact:
            return CompactSpace(self._matrix[:count], kind.name)
        return with_distance_table(FeatureSpace(self._matrix[:count], kind.blocks), count)

    @property
    def _is_compact(self) -> bool:
        return self._matrix.ndim == 1

    def _follow_pictures(self) -> bool:
        pictures = self._project.pictures
        if self._revision == pictures.revision:
            return False
        self._revision, saved = pictures.saved_since(self._revision)
        wanted = _padded(self._wanted, pictures.id_limit)
        ids = np.fromiter((picture.id for picture in saved), np.int64)
        stamps = np.fromiter((_stamp(picture) for picture in politely(saved)), np.uint64)
        differs = wanted[ids] != stamps
        present = _padded(self._present, len(wanted))
        present[ids] = [picture.status == Status.PRESENT for picture in saved]
        if not differs.any() and np.array_equal(present, self._present):
            return False
        self._present = present
        self._grow(len(wanted))
        wanted[ids], self._wanted = stamps, wanted
        fresh = [saved[at] for at in np.flatnonzero(differs & (stamps != 0)).tolist()]
        for picture in politely(fresh):
            self._holders.setdefault(picture.content, []).append(picture.id)
        if self._mark:  # A copy of a known picture brings no new row in the cache.
            for content in {picture.content for picture in fresh}:
                if (vector := self._project.cache.vector(self._source[0], content)) is not None:
                    self._take([content], vector[None])
        return True

    def _follow_cache(self) -> bool:
        before = self._mark
        for mark, contents, vectors in self._project.cache.vectors_after(self._source[0], before):
            self._take(contents, vectors)
            self._mark = mark
        return self._mark != before

    def _take(self, contents: list[str], vectors: Floats) -> None:
        pairs = [(p, at) for at, c in enumerate(contents) for p in self._holders.get(c, ())]
        pictures, positions = np.array(pairs, np.int64).reshape(-1, 2).T
        stamps = np.array([content_stamp(content) for content in contents], np.uint64)
        still = self._wanted[pictures] == stamps[positions]
        pictures, vectors = pictures[still], vectors[positions[still]]
        self._matrix[pictures] = compacted(vectors) if self._is_compact else vectors
        self._loaded[pictures] = self._wanted[pictures]

    def _grow(self, count: int) -> None:
        self._loaded = _padded(self._loaded, count)
        kept, room = self._matrix, count + count // 8
        if count <= len(kept):
            return
        if KINDS[self._source[0]].gives_unit_vectors and count > COMPACT_FROM:
            kept = kept if self._is_compact else compacted(kept)
            self._matrix = np.zeros(room, compact_type(self._size))
        else:
            large = count * self._size > _HALF_PRECISION_FROM
            self._matrix = np.zeros((room, self._size), np.float16 if large else np.float32)
        self._matrix[: len(kept)] = kept


def _stamp(picture: Picture) -> int:
    """0 for a picture that can have no vector."""
    is_read = picture.status in (Status.PRESENT, Status.MISSING) and picture.content
    return content_stamp(picture.content) if is_read else 0


def content_stamp(content: str) -> int:
    return 1 + zlib.crc32(content.encode())


def _padded(values: np.ndarray, count: int) -> np.ndarray:
    return np.pad(values[:count], (0, max(count - len(values), 0)))
