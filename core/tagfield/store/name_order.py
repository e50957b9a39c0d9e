"""The pictures by their path within their folder, with 9.jpg before 10.jpg."""

import heapq
import re
from bisect import bisect
from functools import partial

import numpy as np

from tagfield.arrays import Ints
from tagfield.names import fold
from tagfield.runtime.foreground import politely
from tagfield.store.columns import Columns

_NUMBER = re.compile(r"[0-9]+")
_RUN = 8192
"""Keys that are sorted in one call, during which no other thread runs."""
_FEW = 1 / 25
"""Up to this share of the pictures are quicker put in place than all are sorted."""


def reordered(order: Ints, moved: Ints, columns: Columns) -> Ints:
    """`order`, with the pictures that are new or have `moved` in their places."""
    key, order = partial(_key, columns), order[~np.isin(order, moved)]
    if len(moved) > _FEW * len(order):
        ids = np.append(order, moved)
        runs = [
            sorted(map(key, politely(ids[at : at + _RUN].tolist())))
            for at in range(0, len(ids), _RUN)
        ]
        return np.fromiter(map(_id, politely(heapq.merge(*runs))), np.int64, len(ids))
    keys, placed = sorted(map(key, politely(moved.tolist()))), order.data
    places = [bisect(placed, each, key=key) for each in politely(keys)]
    return np.insert(order, places, list(map(_id, keys)))


def _key(columns: Columns, picture: int) -> str:
    path = fold(columns.picture(picture).inner_path)
    return f"{_NUMBER.sub(lambda digits: digits[0].zfill(12), path)}\0{picture:012}"


def _id(key: str) -> int:
    return int(key[-12:])
