"""When and where every picture was taken, as arrays by picture id."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from tagfield import times
from tagfield.arrays import Floats
from tagfield.runtime.foreground import politely
from tagfield.store.catalog import Catalog
from tagfield.store.pictures import Pictures
from tagfield.store.records import Picture


@dataclass(frozen=True, eq=False)
class Captures:
    """NaN stands for unknown."""

    clock: Floats
    """(picture ids,) What the local clock showed, in seconds since 1970."""
    seconds: Floats
    """(picture ids,) Instants, which can be compared across zones. A time without a zone is taken
    to be in that of the nearest time that has one."""
    positions: Floats
    """(picture ids, 2) Latitude and longitude in degrees."""


def time_taken(catalog: Catalog, picture: Picture) -> str:
    """ISO 8601, or empty. A date that a person has set wins over the file's."""
    row = catalog.get("dates", (picture.id,))
    return str(row[0]) if row else picture.taken


def clock_seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp()


class CaptureTable:
    """Follows the pictures and the dates that were set, and reads only those that changed."""

    def __init__(self, pictures: Pictures) -> None:
        self._pictures = pictures
        self._lock = threading.Lock()
        self._revisions = (-1, -1)
        self._dated: set[int] = set()
        self._rows: Floats = np.zeros((0, 4))
        self._captures = _captures(self._rows)

    def current(self, catalog: Catalog) -> Captures:
        """The same object until a time or a position changes, or a picture is added."""
        with self._lock:
            dates = catalog.revision_of("dates")
            if self._revisions == (self._pictures.revision, dates):
                return self._captures
            revision, changed = self._pictures.saved_since(self._revisions[0])
            if dates != self._revisions[1]:
                before, self._dated = self._dated, {key[0] for key in catalog.keys("dates")}
                changed += [self._pictures[picture] for picture in before | self._dated]
            rows = np.full((self._pictures.id_limit, 4), np.nan)
            rows[: len(self._rows)] = self._rows[: len(rows)]
            for picture in politely(changed):
                time = _clock_and_offset(time_taken(catalog, picture))
                rows[picture.id] = (*time, picture.latitude, picture.longitude)
            if not np.array_equal(rows, self._rows, equal_nan=True):
                self._rows, self._captures = rows, _captures(rows)
            self._revisions = (revision, dates)
            return self._captures


def _clock_and_offset(taken: str) -> tuple[float | None, float | None]:
    with suppress(ValueError):
        moment = times.start_of(taken)
        offset = moment.utcoffset()
        return clock_seconds(moment), None if offset is None else offset.total_seconds()
    return None, None


def _captures(rows: Floats) -> Captures:
    """`rows` is (picture ids, 4): the clock, its offset from UTC, latitude and longitude."""
    clock, offsets = rows[:, 0].copy(), rows[:, 1]
    zoned = np.flatnonzero(~np.isnan(offsets))
    if not len(zoned):
        return Captures(clock, clock, rows[:, 2:])
    zoned = zoned[np.argsort(clock[zoned])]
    halfway = (clock[zoned[1:]] + clock[zoned[:-1]]) / 2
    nearest = zoned[np.searchsorted(halfway, clock)]
    offsets = np.where(np.isnan(offsets), offsets[nearest], offsets)
    return Captures(clock, clock - offsets, rows[:, 2:])
