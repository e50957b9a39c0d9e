"""When, where and among what the pictures were taken, as lines along which neighbours are found."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.models.globe import points_in_space
from tagfield.row_sets import distinct
from tagfield.stamps import mixed, scramble

TIME, PLACE, FOLDER, SEQUENCE = LINES = "time", "place", "folder", "sequence"


@dataclass(frozen=True, eq=False)
class Line:
    """Pictures in an order that keeps near ones together."""

    order: Ints
    """The rows that are on the line."""
    group: Ints
    """(pictures,) No edge leaves a group."""
    points: Floats
    """(pictures, axes) A gap is the distance between two of these."""

    @cached_property
    def rank(self) -> Ints:
        """(pictures,) The position in `order`, or -1."""
        rank = np.full(len(self.group), -1, np.int64)
        rank[self.order] = np.arange(len(self.order))
        return rank

    @cached_property
    def along(self) -> Floats:
        """(on the line,) The first axis, in order."""
        return self.points[self.order, 0]


@dataclass(frozen=True, eq=False)
class Mentions:
    """Each (pictures, keyword ids): where a keyword or one of its aliases is written."""

    described: Sparse
    """In the title or the caption."""
    named: Sparse
    """In the name of the file or of a folder above it."""

    def on(self, rows: Ints, keywords: Ints) -> Floats:
        """(2, rows, keywords)"""
        found = np.zeros((2, len(rows), len(keywords)), np.float32)
        for out, matrix in zip(found, (self.described, self.named), strict=True):
            if matrix.nnz:
                out[:] = matrix[rows][:, keywords].toarray() > 0
        return found

    def of(self, keyword: int) -> Ints:
        """The rows that mention a keyword."""
        matrix = self._by_keyword
        return matrix.indices[matrix.indptr[keyword] : matrix.indptr[keyword + 1]]

    @cached_property
    def stamps(self) -> Ints:
        """(keyword ids,)"""
        stamps = np.zeros(self.named.shape[1], np.uint64)
        for source, matrix in enumerate((self.described.tocoo(), self.named.tocoo())):
            np.add.at(stamps, matrix.col, scramble(2 * matrix.row + source))
        return stamps

    @cached_property
    def _by_keyword(self) -> Sparse:
        return (self.described + self.named).tocsc()


@dataclass(frozen=True, eq=False)
class Surroundings:
    lines: Mapping[str, Line]
    """By kind. A kind that tells no pictures apart, such as one date for all, has none."""
    stamps: Ints
    """(pictures,) Changes when a picture moves on any line."""
    mentions: Mentions | None = None

    @classmethod
    def of(
        cls,
        count: int,
        seconds: Floats | None = None,
        positions: Floats | None = None,
        folders: Ints | None = None,
        series: Ints | None = None,
        numbers: Floats | None = None,
    ) -> Self:
        """Each is by picture, with NaN for unknown; `positions` are latitude and longitude.

        `folders` and `series` are codes from 0. The names of a series differ in `numbers`.
        """
        one, unknown = np.zeros(count, np.int64), np.full(count, np.nan)
        folders = one if folders is None else folders
        series = one if series is None else series
        numbers = unknown if numbers is None else numbers
        by_name = np.lexsort((numbers, series, folders))
        lines = {
            TIME: _time_line(unknown if seconds is None else seconds, by_name),
            PLACE: None if positions is None else _place_line(positions),
            FOLDER: _folder_line(folders, by_name),
            SEQUENCE: _sequence_line(mixed(folders, series).view(np.int64), numbers, by_name),
        }
        drawn = {kind: line for kind, line in lines.items() if line is not None}
        stamps = mixed(one, series)
        for line in drawn.values():
            stamps = mixed(stamps, line.group, *line.points.view(np.int64).T)
        return cls(drawn, stamps)

    def stamp(self, keyword: int) -> int:
        """Changes when any picture moves, or comes to mention the keyword."""
        return (self._all_stamps ^ int(self.mentions.stamps[keyword] if self.mentions else 0)) >> 2

    @cached_property
    def _all_stamps(self) -> int:
        return int(self.stamps.sum())


def _time_line(seconds: Floats, by_name: Ints) -> Line | None:
    dated = by_name[~np.isnan(seconds[by_name])]
    order = dated[np.argsort(seconds[dated], kind="stable")]
    if not len(order) or seconds[order[0]] == seconds[order[-1]]:
        return None
    return Line(order, np.zeros(len(seconds), np.int64), seconds[:, None].astype(float))


def _place_line(positions: Floats) -> Line | None:
    """The leaves of a k-d tree in turn, which is a path that leaves each cluster only once."""
    points = points_in_space(positions)
    # (0, 0) is a receiver without a fix.
    placed = np.flatnonzero(np.isfinite(positions).all(axis=1) & positions.any(axis=1))
    if not len(placed) or not np.ptp(points[placed], axis=0).any():
        return None
    tree = scipy.spatial.KDTree(points[placed], leafsize=4, balanced_tree=False)
    return Line(placed[tree.indices], np.zeros(len(points), np.int64), points)


def _folder_line(folders: Ints, by_name: Ints) -> Line | None:
    if len(distinct(folders[folders >= 0])) < 2:
        return None
    return Line(by_name, folders.astype(np.int64), np.zeros((len(folders), 1)))


def _sequence_line(groups: Ints, numbers: Floats, by_name: Ints) -> Line | None:
    """Gaps are in usual steps, so that every thirtieth frame of a film is still a sequence."""
    order = by_name[~np.isnan(numbers[by_name])]
    steps = np.diff(numbers[order])[np.diff(groups[order]) == 0]
    if not (steps > 0).any():
        return None
    # A power of two stays the same as pictures are added, and with it the others' stamps.
    usual = 2 ** np.round(np.log2(np.median(steps[steps > 0])))
    return Line(order, groups, numbers[:, None] / usual)
