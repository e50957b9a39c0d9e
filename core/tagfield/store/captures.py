"""When and where every picture was taken, as arrays by picture id."""

from dataclasses import dataclass

import numpy as np

from tagfield import times
from tagfield.arrays import Floats, Ints
from tagfield.runtime.foreground import politely
from tagfield.store.catalog import Catalog
from tagfield.store.columns import Columns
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
    written: Ints
    """(picture ids,) The `times.ordinal` of the local time, or 0."""


def time_taken(catalog: Catalog, picture: Picture) -> str:
    """ISO 8601, or empty. A date that a person has set wins over the file's."""
    row = catalog.get("dates", (picture.id,))
    return str(row[0]) if row else picture.taken


def captures_of(columns: Columns, catalog: Catalog, before: Captures | None) -> Captures:
    """They are those from `before`, if no time or position has changed and no picture come."""
    clock, offset, written = map(columns.__getitem__, times.Reading._fields)
    positions = np.column_stack([columns["latitude"], columns["longitude"]])
    unused = columns["status"] == 0
    clock[unused] = offset[unused] = positions[unused] = np.nan
    for (picture,) in politely(catalog.keys("dates")):
        if columns.has(picture) and (date := catalog.get("dates", (picture,))):
            clock[picture], offset[picture], written[picture] = times.reading_of(date[0])
    now = Captures(clock, _instants(clock, offset), positions, written)
    pairs = zip(vars(now).values(), vars(before or now).values(), strict=True)
    return (
        before if before and all(np.array_equal(*pair, equal_nan=True) for pair in pairs) else now
    )


def _instants(clock: Floats, offsets: Floats) -> Floats:
    zoned = np.flatnonzero(~np.isnan(offsets))
    if not len(zoned):
        return clock
    zoned = zoned[np.argsort(clock[zoned])]
    halfway = (clock[zoned[1:]] + clock[zoned[:-1]]) / 2
    nearest = zoned[np.searchsorted(halfway, clock)]
    return clock - np.where(np.isnan(offsets), offsets[nearest], offsets)
