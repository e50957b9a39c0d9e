"""Finding and ordering pictures by when, where and with what they were taken."""

import operator
import re

import numpy as np

from tagfield import times
from tagfield.arrays import Bools, Floats
from tagfield.errors import TagfieldError
from tagfield.models.globe import EARTH_RADIUS
from tagfield.names import fold
from tagfield.project import Project
from tagfield.search.query import COMPARISONS, Condition

NEAR_KILOMETRES = 1.0
_COORDINATES = re.compile(r"([+-]?\d+(?:\.\d+)?),\s*([+-]?\d+(?:\.\d+)?)")


def with_fact(project: Project, term: Condition) -> Bools:
    """(picture ids,) For `date:`, `rating`, `has:` and the fields of text."""
    columns, wanted = project.pictures.columns, fold(term.value)
    match term.field, wanted:
        case "date", _:
            return _dated(project, term)
        case "rating", _:
            return _rated(project, term)
        case "has", "date":
            return project.captures().written > 0
        case "has", "place":
            return ~np.isnan(project.captures().positions[:, 0])
        case "has", _:
            return np.asarray(columns[wanted] != 0)
    # Programs disagree on which of the two a line of text belongs in.
    fields = ("caption", "title") if term.field == "caption" else (term.field,)
    found = [columns.containing(name, wanted) for name in fields]
    return np.any(found, axis=0)


def kilometres_from(project: Project, place: str) -> Floats:
    """(picture ids,) From a picture or from `latitude,longitude`; NaN without a position."""
    positions = project.captures().positions
    if match := _COORDINATES.fullmatch(place):
        origin = np.array(match.groups(), float)
        if (np.abs(origin) > (90, 180)).any():
            raise TagfieldError("A latitude goes up to 90 degrees, and a longitude up to 180.")
    elif np.isnan(origin := positions[project.picture(place).id]).any():
        raise TagfieldError(f"“{place}” has no GPS position.")
    (north, east), (from_north, from_east) = np.radians(positions.T), np.radians(origin)
    across = np.cos(north) * np.cos(from_north) * np.sin((east - from_east) / 2) ** 2
    haversine = np.sin((north - from_north) / 2) ** 2 + across
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(np.sqrt(haversine.clip(0, 1))))


def order_key(project: Project, order: str) -> Floats:
    """(picture ids,) Lowest first. NaN, which sorts last, for a picture that lacks the fact."""
    if order == "date":
        return project.captures().seconds
    columns = project.pictures.columns
    if order == "rating":
        return -columns["rating"].astype(float)
    texts = sorted(columns.distinct(order, columns.listed) - {""}, key=fold)
    ranks = {text: rank for rank, text in enumerate(texts)}
    return columns.mapped(order, lambda text: ranks.get(text, np.nan), float)


def _dated(project: Project, term: Condition) -> Bools:
    """Compares as much of the local date as was typed, so that `2024` is all of that year."""
    first, dots, last = term.value.partition("..")
    ends = [(">=", first), ("<=", last if dots else first)]
    limits = [
        (COMPARISONS[sign], _period(term, text))
        for sign, text in ([(term.comparison, term.value)] if term.comparison else ends)
        if text
    ]
    if not limits or (len(limits) == 2 and limits[0][1][: len(limits[1][1])] > limits[1][1]):
        raise term.error("Write a range with the earlier date first, as in date:2019..2021")
    written = project.captures().written
    found = written > 0
    for holds, end in limits:
        untyped = 10 ** (14 - sum(map(str.isdigit, end)))
        found &= holds(written // untyped, times.ordinal(end) // untyped)
    return found


def _period(term: Condition, text: str) -> str:
    if not (time := times.normalised(text)):
        raise term.error(
            "Write a date like 2024, 2024-05 or 2024-05-17, or a range like 2019..2021"
        )
    is_a_minute = re.search(r"[T ]\d\d?:\d\d$", text)
    return time[: times.TO_THE_SECOND - len(":00") if is_a_minute else times.TO_THE_SECOND]


def _rated(project: Project, term: Condition) -> Bools:
    if not re.fullmatch(r"-1|[0-5]", term.value):
        raise term.error("A rating is from 0 to 5 stars, or -1 for rejected, as in rating>=3")
    holds, stars = COMPARISONS.get(term.comparison, operator.eq), int(term.value)
    return np.asarray(holds(project.pictures.columns["rating"], stars))
