"""A picture as one row of numbers, with what every opening would otherwise work out again."""

import zlib
from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any

import numpy as np

from tagfield import times
from tagfield.store.records import Picture, Status
from tagfield.store.series import series_of
from tagfield.store.texts import Texts

EDITION = 1
"""Raise it when a row or its meaning changes, to retire the rows in caches."""

STATUSES = (None, *Status)
"""By their number in a row. An id that no picture has is None."""
TEXTS = (
    *("head", "name", "content", "taken", "problem", "camera", "lens", "title", "caption", "root"),
    *("series", "wording"),
)
"""A row holds their numbers in `Texts`. A path is its `head` and its `name`; the last two are
`series_of` that name."""
_OWN_TEXTS = TEXTS.index("series")
_WHOLE = ("size", "modified", "width", "height", "rating")
_STAMPS = ("touched", "node", "sidecar", "noted", "replaces")

ROW = np.dtype(
    [
        *((name, "<i4") for name in TEXTS),
        *((name, "<i8") for name in (*_WHOLE, *_STAMPS)),
        ("latitude", "<f8"),
        ("longitude", "<f8"),
        ("status", "u1"),
        ("number", "<i8"),  # In its series.
        ("path_hash", "<u4"),
        ("content_hash", "<u4"),
        *times.Reading.__annotations__.items(),
    ]
)
_STATUS = (ROW.names or ()).index("status")


def text_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def rows_of(
    pictures: Sequence[Picture], before: np.ndarray, texts: Mapping[str, Texts]
) -> np.ndarray:
    """`before` are the rows that they have had."""
    columns: dict[str, Any] = dict(zip(Picture._fields, zip(*pictures, strict=True), strict=True))
    names = columns["name"] = [picture.file_name for picture in pictures]
    columns["head"] = list(map(str.removesuffix, columns["path"], names))
    series = zip(*map(series_of, names), strict=True)
    columns["series"], columns["number"], columns["wording"] = series
    readings = zip(*map(times.reading_of, columns["taken"]), strict=True)
    columns |= zip(times.Reading._fields, readings, strict=True)
    columns["status"] = list(map(STATUSES.index, columns["status"]))
    for name in ("path", "content"):
        columns[f"{name}_hash"] = list(map(text_hash, columns[name]))
    for name in TEXTS:
        columns[name] = texts[name].numbers(columns[name], before[name].tolist())
    rows = np.empty(len(pictures), ROW)
    for name in ROW.names or ():
        rows[name] = columns[name]
    return rows


def picture_of(picture: int, row: tuple[Any, ...], texts: Mapping[str, Texts]) -> Picture:
    if (status := STATUSES[row[_STATUS]]) is None:
        raise KeyError(picture)
    own = zip(texts.values(), row[:_OWN_TEXTS], strict=False)
    head, name, content, taken, problem, camera, lens, title, caption, root = [
        column[number] if number else "" for column, number in own
    ]
    size, modified, width, height, rating, *stamps, north, east = row[len(TEXTS) : _STATUS]
    north, east = (None, None) if isnan(north) else (north, east)
    file = picture, head + name, status, size, modified, content, width, height, taken, problem
    return Picture._make((*file, north, east, camera, lens, rating, title, caption, *stamps, root))
