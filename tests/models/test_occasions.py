"""Grouping by gaps in time and place, or by folder."""

from datetime import UTC, datetime

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagfield.models.occasions import PAUSE, group_occasions
from tagfield.times import DAY, HOUR

NAN = float("nan")
PARIS, LOUVRE, LYON, NOWHERE = (48.86, 2.35), (48.861, 2.336), (45.76, 4.84), (NAN, NAN)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


NOON = at("2024-05-07T12:00:01")


def grouped(seconds, folders=None, positions=None, clock=None):
    count, seconds = len(seconds), np.array(seconds, float)
    found = group_occasions(
        np.arange(count),
        np.array(folders or [0] * count, int),
        seconds,
        seconds if clock is None else np.array(clock),
        np.array(positions or [NOWHERE] * count, float).reshape(count, 2),
    )
    return [found.pictures(number).tolist() for number in range(len(found))]


@given(st.lists(st.integers(0, 20 * 60), min_size=2, max_size=25, unique=True))
def test_a_pause_and_nothing_else_ends_an_occasion(minutes):
    seconds, expected, last = [NOON + 60 * minute for minute in minutes], [], -np.inf
    for time, picture in sorted(zip(seconds, range(len(seconds)), strict=True)):
        if time - last > PAUSE:
            expected.append([])
        expected[-1].append(picture)
        last = time
    assert grouped(seconds, folders=list(range(len(seconds)))) == expected


def test_no_pictures_and_one_picture():
    assert (grouped([]), grouped([NAN]), grouped([NOON])) == ([], [[0]], [[0]])


def test_pictures_without_a_time_go_by_folder_after_the_others():
    seconds = [NAN, NOON + DAY, NAN, NAN, NOON]
    assert grouped(seconds, [7, 7, 7, 2, 2]) == [[4], [1], [0, 2], [3]]


def test_a_party_goes_on_past_midnight_but_a_trap_starts_a_new_day():
    assert len(grouped(NOON + HOUR * np.arange(8, 18))) == 1
    assert list(map(len, grouped(NOON + HOUR * np.arange(64)))) == [16, 24, 24]


def test_cameras_in_two_zones_meet_by_the_instant():
    assert grouped([NOON, NOON + 60], clock=[NOON, NOON + 60 + 9 * HOUR]) == [[0, 1]]


def test_a_journey_ends_an_occasion_and_a_walk_does_not():
    positions = [NOWHERE, PARIS, (0, 0), LOUVRE, NOWHERE, LYON, NOWHERE]
    assert grouped(NOON + HOUR * np.arange(7), None, positions) == [[0, 1, 2, 3, 4], [5, 6]]


def test_two_people_in_two_places_at_once_have_an_occasion_each():
    positions = [PARIS, LYON, LOUVRE, LYON, LYON, PARIS, LYON]
    seconds = NOON + np.append(60 * np.arange(6), DAY)
    assert grouped(seconds, None, positions) == [[0, 2, 5], [1, 3, 4], [6]]


def test_a_stuck_clock_is_not_believed():
    assert grouped([NOON] * 4, [0, 0, 1, 1]) == [[0, 1], [2, 3]]
    found = grouped([NOON] * 40 + [NOON + 60], [0] * 20 + [1] * 21)
    assert found == [[40], list(range(20)), list(range(20, 40))]


def test_a_clock_that_was_never_set_or_was_reset_joins_no_folders():
    unset = [0, 0, at("2000-01-01T00:03"), at("2000-01-01T00:04"), NOON]
    assert grouped(unset, [0, 1, 2, 3, 3]) == [[4], [0], [1], [2], [3]]
    assert grouped(at("2015-01-01T00:01") + np.arange(4), [0, 1, 0, 1]) == [[0, 2], [1, 3]]


def test_scans_with_only_a_year_or_a_day_go_by_that_and_their_folder():
    seconds = [at("1980-01-01")] * 2 + [at("1962-07-14")] * 40 + [at("1980-01-01")]
    assert grouped(seconds, [0] * 42 + [1]) == [list(range(2, 42)), [0, 1], [42]]
