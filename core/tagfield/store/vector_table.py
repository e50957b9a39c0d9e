"""Vectors by picture id, each with a stamp of the content that it is from. 0 stands for none."""

import mmap
import os
import weakref
from contextlib import suppress
from pathlib import Path

import numpy as np

from tagfield.arrays import Ints
from tagfield.runtime.foreground import give_way
from tagfield.store.failures import writing

_CHECKED_AT_ONCE = 16_384


class VectorTable:
    """In memory."""

    def __init__(self, value: np.dtype) -> None:
        self.value = value
        self.values: np.ndarray = np.zeros(0, value)
        """With room for more."""
        self.stamps: Ints = np.zeros(0, np.uint64)
        self.mark = 0
        """How far the feature cache has been followed."""

    def grow(self, count: int) -> None:
        if count > len(self.values):
            self._make_room(count + count // 8)
            self.stamps = np.pad(self.stamps, (0, len(self.values) - len(self.stamps)))

    def put(self, pictures: Ints, values: np.ndarray, stamps: Ints) -> None:
        self.values[pictures], self.stamps[pictures] = values, stamps

    def reach(self, mark: int) -> None:
        self.mark = mark

    def _make_room(self, count: int) -> None:
        values = np.zeros(count, self.value)
        values[: len(self.values)] = self.values
        self.values = values


class MappedVectorTable(VectorTable):
    """In a file of the cache, which processes share and the system pages in as needed.

    It is written through the file, since a full disk would crash a write through the map. It never
    shrinks and is never replaced, which Windows refuses while it is mapped. No picture has id 0, so
    that record holds the mark.
    """

    def __init__(self, value: np.dtype, directory: Path, name: str) -> None:
        super().__init__(value)
        self._path = directory / f"vectors-{name}.bin"
        padding = np.dtype((np.uint8, 4 - value.itemsize % 4))
        fields = [("check", "<u4"), ("stamp", "<u8"), ("value", value), ("padding", padding)]
        self._record = np.dtype(fields)
        for other in set(directory.glob("vectors-*.bin")) - {self._path}:
            with suppress(OSError):
                other.unlink()
        with writing(self._path):
            directory.mkdir(exist_ok=True)
            self._path.touch()
            self._file = self._path.open("r+b", buffering=0)
        weakref.finalize(self, self._file.close)
        records = self._mapped(1)
        self.values, self.stamps = records["value"], _sound_stamps(records)
        self.mark, self.stamps[0] = int(self.stamps[0]), 0

    def put(self, pictures: Ints, values: np.ndarray, stamps: Ints) -> None:
        records = np.zeros(len(pictures), self._record)
        records["stamp"], records["value"] = stamps, values
        records["check"] = _checks(records)
        breaks = np.flatnonzero(np.diff(pictures) != 1) + 1
        for ids, run in zip(np.split(pictures, breaks), np.split(records, breaks), strict=True):
            if len(ids):
                self._write(int(ids[0]) * self._record.itemsize, run.tobytes())
        self.stamps[pictures] = stamps * (pictures > 0)

    def reach(self, mark: int) -> None:
        self.put(np.zeros(1, np.int64), np.zeros(1, self.value), np.array([mark], np.uint64))
        self.mark = mark

    def _make_room(self, count: int) -> None:
        self.values = self._mapped(count)["value"]

    def _mapped(self, count: int) -> np.ndarray:
        """At least so many records."""
        size = self._record.itemsize
        with writing(self._path):
            if (stored := os.fstat(self._file.fileno()).st_size // size) < count:
                self._write(count * size - 1, b"\0")  # Padding, so nobody's record is harmed.
            length = max(stored, count) * size
            mapped = mmap.mmap(self._file.fileno(), length, access=mmap.ACCESS_READ)
        return np.frombuffer(mapped, self._record)

    def _write(self, offset: int, data: bytes) -> None:
        with writing(self._path):
            self._file.seek(offset)
            while data:
                data = data[self._file.write(data) :]


def _checks(records: np.ndarray) -> Ints:
    words = records.view("<u4").reshape(len(records), records.itemsize // 4)
    return np.asarray(words[:, 1:].sum(axis=1, dtype=np.uint32))


def _sound_stamps(records: np.ndarray) -> Ints:
    """A record that is damaged, or was half written, has none."""
    stamps = np.empty(len(records), np.uint64)
    for start in range(0, len(records), _CHECKED_AT_ONCE):
        give_way()
        some = records[start : start + _CHECKED_AT_ONCE]
        stamps[start : start + len(some)] = some["stamp"] * (some["check"] == _checks(some))
    return stamps
