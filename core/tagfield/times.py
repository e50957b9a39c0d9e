"""Times of capture as ISO 8601 text, which is as precise as its source: `1962` or `1962-07` too."""

import calendar
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from math import nan
from typing import NamedTuple

from tagfield.errors import TagfieldError

HOUR, DAY = 3600, 86400
"""In seconds."""

_TIME = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)"
    r"(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?)?)?",
    re.ASCII,
)
_NO_DIGIT = re.compile(r"\D")
_SHIFT_PART = re.compile(r"\s*([+-]?)\s*(\d{1,9})\s*([a-z]+)\s*,?", re.ASCII)
_UNITS = {
    **dict.fromkeys(("y", "year", "years"), (12, 0)),
    **dict.fromkeys(("mo", "month", "months"), (1, 0)),
    **dict.fromkeys(("w", "week", "weeks"), (0, 7 * DAY)),
    **dict.fromkeys(("d", "day", "days"), (0, DAY)),
    **dict.fromkeys(("h", "hour", "hours"), (0, HOUR)),
    **dict.fromkeys(("m", "min", "minute", "minutes"), (0, 60)),
    **dict.fromkeys(("s", "second", "seconds"), (0, 1)),
}
PERIODS = (len("1962"), len("1962-07"), len("1962-07-14"))
TO_THE_SECOND = len("1962-07-14T15:30:00")


class Shift(NamedTuple):
    months: int = 0
    seconds: float = 0


class Reading(NamedTuple):
    """A time as numbers. NaN stands for unknown."""

    clock: float = nan
    """What the local clock showed, in seconds since 1970."""
    offset: float = nan
    """Of that clock from UTC, in seconds."""
    written: int = 0
    """Its `ordinal`."""


def normalised(text: str) -> str:
    """From ISO 8601 or EXIF's `1962:07:14 10:00:00`. Empty for what is no time, such as zeros."""
    match = _TIME.fullmatch(text.strip("\0 "))
    if not match:
        return ""
    year, month, day, hour, minute, second, fraction, zone = match.groups("")
    result = "-".join(part.zfill(2) for part in (year, month, day) if part)
    with suppress(ValueError):
        if hour:
            clock = f"{hour:0>2}:{minute}:{second or '00'}.{fraction or 0}{zone}"
            return _written(datetime.fromisoformat(f"{result}T{clock}"))
        return result if start_of(result) else ""
    return ""


def required(text: str) -> str:
    if time := normalised(text):
        return time
    raise TagfieldError(
        f"“{text}” is not a date. Write one like 1962, 1962-07, 1962-07-14 or 1962-07-14 15:30."
    )


def start_of(time: str) -> datetime:
    """The first moment of a normalised time. Raises `ValueError` for any other text."""
    return datetime.fromisoformat(time + "0000-01-01"[len(time) :])


def reading_of(time: str) -> Reading:
    try:
        moment = start_of(time)
    except ValueError:
        return Reading()
    offset, clock = moment.utcoffset(), moment.replace(tzinfo=UTC).timestamp()
    return Reading(clock, nan if offset is None else offset.total_seconds(), ordinal(time))


def ordinal(time: str) -> int:
    """Fourteen digits that sort as the text does: `1962-07` is 19620700000000.

    Hours count from 1, so that a day comes before its midnight.
    """
    digits = _NO_DIGIT.sub("", time[:TO_THE_SECOND])
    return int(digits.ljust(14, "0")) + 10_000 * (len(digits) > 8)


def readable(time: str) -> str:
    """Such as "14 July 1962, 15:30:00 +02:00"."""
    moment = start_of(time)
    day = [str(moment.day), calendar.month_name[moment.month], str(moment.year)]
    if len(time) in PERIODS:
        return " ".join(day[2 - PERIODS.index(len(time)) :])
    zone = time[-6:] if moment.tzinfo else ""
    return f"{' '.join(day)}, {moment:%H:%M:%S} {zone}".strip()


def parse_shift(text: str) -> Shift:
    """Such as `+2h`, `-1y 3d` or `-1 day +2 hours`. A sign holds until the next one."""
    parts, sign, months, seconds = _SHIFT_PART.findall(text.lower()), 1, 0, 0
    if not parts or _SHIFT_PART.sub("", text.lower()) or any(p[2] not in _UNITS for p in parts):
        raise TagfieldError(
            f"“{text}” is not a shift. Write one like +2h, -30m or +1y 3d, with y, mo, w, d, h, m "
            "and s."
        )
    for written, number, unit in parts:
        sign = {"+": 1, "-": -1}.get(written, sign)
        months += sign * int(number) * _UNITS[unit][0]
        seconds += sign * int(number) * _UNITS[unit][1]
    return Shift(months, seconds)


def shifted(time: str, shift: Shift) -> str:
    """A year, a month or a day stays one if it is moved by whole ones."""
    moment = start_of(time)
    year, month = divmod(12 * moment.year + moment.month - 1 + shift.months, 12)
    try:
        day = min(moment.day, calendar.monthrange(year, month + 1)[1])
        moment = moment.replace(year, month + 1, day) + timedelta(seconds=shift.seconds)
    except (ValueError, OverflowError) as error:
        raise TagfieldError("That shift leads outside the years 1 to 9999.") from error
    full = _written(moment)
    shorter = (full[:length] for length in PERIODS if length >= len(time))
    return next((each for each in shorter if start_of(each) == moment), full)


def _written(moment: datetime) -> str:
    return re.sub(r"(\.\d*?)0+(?=[+-]|$)", r"\1", moment.isoformat())
