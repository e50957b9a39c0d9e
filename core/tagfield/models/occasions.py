"""Grouping pictures into occasions: by gaps in time and place, or else by folder."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.globe import points_in_space
from tagfield.times import DAY, HOUR

PAUSE = 4 * HOUR
"""A longer one ends an occasion. A meal does not, and a night does."""
KILOMETRES = 25.0
"""So does a longer step between two pictures. A walk through a city does not."""

_DAWN = 4 * HOUR
"""Where a camera that never pauses, such as a trap, begins a new day."""
_LONGEST_BURST = 30
"""No camera takes more pictures in one instant."""
_CLOCK_ORIGINS = np.array(["1904", "1970", "1980", "2000"], "datetime64[s]").astype(float)
"""What QuickTime, Unix, FAT and most cameras count from when the clock was never set."""
_PARTIES = 4
"""How many people may be taking pictures in different places at once."""


@dataclass(frozen=True, eq=False)
class Occasions:
    """Numbered from 0: those with a date from the earliest on, then the others by name."""

    order: Ints
    """The pictures, occasion by occasion, and in each by time and name."""
    starts: Ints
    """(occasions + 1,) Where each begins in `order`."""
    clock: Floats
    """(picture ids,) The local time in seconds since 1970; NaN if it is unknown or not believed."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    def pictures(self, occasion: int) -> Ints:
        return self.order[self.starts[occasion] : self.starts[occasion + 1]]

    @cached_property
    def number(self) -> Ints:
        """(picture ids,) Each one's occasion, or -1."""
        number = np.full(len(self.clock), -1, np.int64)
        number[self.order] = np.repeat(np.arange(len(self)), np.diff(self.starts))
        return number

    def of(self, pictures: Ints) -> Ints:
        """Like `number`, and -1 for pictures that have come since."""
        return np.where(pictures < len(self.clock), self.number.take(pictures, mode="clip"), -1)


def group_occasions(
    pictures: Ints, folders: Ints, seconds: Floats, clock: Floats, positions: Floats
) -> Occasions:
    """`pictures` are ids in the order of their names, and the rest is by id, with NaN for unknown.

    `seconds` are instants, `clock` is local time, and `positions` are latitude and longitude.
    """
    believed = np.full(len(clock), np.nan)
    folders, seconds, clock = folders[pictures], seconds[pictures], clock[pictures]
    is_day_only = clock % DAY == 0
    is_false = is_false_time(seconds, clock)
    clock = np.where(is_false, np.nan, clock)
    believed[pictures] = clock

    timed = np.flatnonzero(~np.isnan(clock) & ~is_day_only)
    timed = timed[np.argsort(seconds[timed], kind="stable")]
    sessions = _sessions(seconds[timed], clock[timed])
    outing = np.full(len(pictures), -1)
    outing[timed] = _outings(sessions, positions[pictures[timed]])
    # A clock that lost its battery starts again on a 1 January, in the midst of its last such run.
    folders[timed[~_starts_a_year(sessions, clock[timed])]] = -1
    day = np.where(is_day_only & ~is_false, clock // DAY, np.inf)

    by_time = np.argsort(np.where(np.isnan(clock), np.inf, seconds), kind="stable")
    keys = outing[by_time], folders[by_time], day[by_time]
    grouped = np.lexsort(keys)
    is_first = np.any([_changes(key[grouped]) for key in keys], axis=0)
    earliest = np.empty(len(pictures), np.int64)
    earliest[grouped] = grouped[is_first][np.cumsum(is_first) - 1]
    order = np.argsort(earliest, kind="stable")
    starts = np.append(np.flatnonzero(_changes(earliest[order])), len(order))
    return Occasions(pictures[by_time[order]], starts, believed)


def is_false_time(seconds: Floats, clock: Floats) -> Bools:
    """Of a clock that was never set, or that stood still."""
    is_day_only = clock % DAY == 0
    is_false = _is_origin(clock) | (_is_stuck(seconds) & ~is_day_only)
    is_false &= ~is_day_only | (clock == 0)  # "1980" is what a person sets for a scan.
    return is_false


def _is_origin(clock: Floats) -> Bools:
    return np.isin(clock // DAY, _CLOCK_ORIGINS // DAY)


def _is_stuck(seconds: Floats) -> Bools:
    """Whether a time is that of more pictures than a burst has, or of all of them."""
    _, which, counts = np.unique(seconds, return_inverse=True, return_counts=True)
    is_stuck: Bools = (counts[which] > _LONGEST_BURST) | (len(counts) == 1 < len(seconds))
    return is_stuck


def _sessions(seconds: Floats, clock: Floats) -> Ints:
    """Numbers the runs without a pause, of times that are in order."""
    is_first = np.diff(seconds, prepend=-np.inf) > PAUSE
    run = np.cumsum(is_first) - 1
    lengths = seconds[np.roll(is_first, -1)] - seconds[is_first]
    return np.cumsum(is_first | (_changes((clock - _DAWN) // DAY) & (lengths[run] > DAY))) - 1


def _starts_a_year(sessions: Ints, clock: Floats) -> Bools:
    days = (clock[_changes(sessions)] // DAY).astype("datetime64[D]")
    starts: Bools = (days == days.astype("datetime64[Y]"))[sessions]
    return starts


def _outings(sessions: Ints, positions: Floats) -> Ints:
    """Cuts sessions at long steps, and joins each leg to an earlier one that ended nearby.

    A picture without a position stays with the one before. (0, 0) is a receiver without a fix.
    """
    placed = np.flatnonzero(np.isfinite(positions).all(axis=1) & positions.any(axis=1))
    points, session = points_in_space(positions[placed]), sessions[placed]

    def is_near(later: Ints, earlier: Ints) -> Bools:
        apart = np.linalg.norm(points[later] - points[earlier], axis=1)
        near: Bools = (apart <= KILOMETRES) & (session[later] == session[earlier])
        return near

    each = np.arange(len(placed))
    steps = each[~_changes(session) & ~is_near(each, each - 1)]
    if not len(steps):
        return sessions
    is_first = _changes(sessions)
    is_first[placed[steps]] = True
    legs = np.cumsum(is_first) - 1
    leg = legs[placed]
    firsts = np.flatnonzero(_changes(leg))
    lasts = np.append(firsts[1:], len(leg)) - 1
    later = np.concatenate([firsts[back:] for back in range(2, _PARTIES + 1)])
    earlier = np.concatenate([lasts[:-back] for back in range(2, _PARTIES + 1)])
    near = is_near(later, earlier)
    links = np.ones(near.sum()), (leg[later[near]], leg[earlier[near]])
    graph = scipy.sparse.coo_array(links, shape=(legs[-1] + 1,) * 2)
    outings: Ints = scipy.sparse.csgraph.connected_components(graph, directed=False)[1][legs]
    return outings


def _changes(values: np.ndarray) -> Bools:
    """Whether each differs from the one before. The first does."""
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return changes
