import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagfield import times
from tagfield.errors import TagfieldError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1962", "1962"),
        ("1962/7", "1962-07"),
        ("1962:07:14 15:30:00\0", "1962-07-14T15:30:00"),
        ("1962-07-14 9:05", "1962-07-14T09:05:00"),
        ("2024-05-17T14:03:09.050Z", "2024-05-17T14:03:09.05+00:00"),
        ("2024-05-17T14:03:00-0530", "2024-05-17T14:03:00-05:30"),
        *((text, "") for text in ("", "0000:00:00 00:00:00", "2023-02-29", "14.7.1962", "soon")),
    ],
)
def test_a_time_keeps_the_precision_that_it_was_written_with(text, expected):
    assert times.normalised(text) == expected


@pytest.mark.parametrize(
    ("time", "shift", "expected"),
    [
        ("1962", "+2y", "1964"),
        ("1962", "1 month", "1962-02"),
        ("2024-03-31", "-1mo", "2024-02-29"),
        ("2024-01-01T00:30:00.5+02:00", "-1h30m", "2023-12-31T23:00:00.5+02:00"),
        ("2024-01-02T22:00:00", "-1 day +2 hours", "2024-01-02T00:00:00"),
    ],
)
def test_shifting(time, shift, expected):
    assert times.shifted(time, times.parse_shift(shift)) == expected


@pytest.mark.parametrize("shift", ["", "2", "2 fortnights", "1h and so on", "99999y", "999999999w"])
def test_a_bad_shift_is_refused(shift):
    with pytest.raises(TagfieldError, match="shift"):
        times.shifted("2024", times.parse_shift(shift))


@given(st.datetimes())
def test_any_moment_is_written_and_read_back(moment):
    time = times.normalised(moment.isoformat())
    assert (times.start_of(time), times.normalised(time)) == (moment, time)
    assert str(moment.year) in times.readable(time)
