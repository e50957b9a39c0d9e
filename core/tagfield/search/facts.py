"""Finding and ordering pictures by when, where and with what they were taken."""

import operator
import re
from collections.abc import Callable

import numpy as np

from tagfield import times
from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.models.globe import EARTH_RADIUS
from tagfield.names import fold
from tagfield.project import Project
from tagfield.search.query import COMPARISONS, TEXT_FIELDS, Condition
from tagfield.store.records import Picture

NEAR_KILOMETRES = 1.0
_COORDINATES = re.compile(r"([+-]?\d+(?:\.\d+)?),\s*([+-]?\d+(?:\.\d+)?)")

Test = Callable[[Picture], bool]


def picture_test(project: Project, term: Condition) -> Test:
    """For `date:`, `rating`, `has:` and the fields of text."""
    if term.field == "date":
        return _date_test(project, term)
    if term.field == "rating":
        return _rating_test(term)
    if term.field == "has":
        return _presence_test(project, fold(term.value))
    wanted = fold(term.value)
    # Programs disagree on which of the two a line of text belongs in.
    fields = ("caption", "title") if term.field == "caption" else (term.field,)
    return lambda picture: any(
        (text := getattr(picture, name)) and wanted in fold(text) for name in fields
    )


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
    pictures = list(project.pictures)
    key = np.full(project.pictures.id_limit, np.nan)
    if order == "rating":
        values = [-float(picture.rating) for picture in pictures]
    else:
        texts = [getattr(picture, order) for picture in pictures]
        ranks = {text: rank for rank, text in enumerate(sorted(set(texts) - {""}, key=fold))}
        values = [ranks.get(text, np.nan) for text in texts]
    key[[picture.id for picture in pictures]] = values
    return key


def _date_test(project: Project, term: Condition) -> Test:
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

    def test(picture: Picture) -> bool:
        taken = project.taken(picture)
        return bool(taken) and all(holds(taken[: len(end)], end) for holds, end in limits)

    return test


def _period(term: Condition, text: str) -> str:
    if not (time := times.normalised(text)):
        raise term.error(
            "Write a date like 2024, 2024-05 or 2024-05-17, or a range like 2019..2021"
        )
    is_a_minute = re.search(r"[T ]\d\d?:\d\d$", text)
    return time[: times.TO_THE_SECOND - len(":00") if is_a_minute else times.TO_THE_SECOND]


def _rating_test(term: Condition) -> Test:
    if not re.fullmatch(r"-1|[0-5]", term.value):
        raise term.error("A rating is from 0 to 5 stars, or -1 for rejected, as in rating>=3")
    holds, stars = COMPARISONS.get(term.comparison, operator.eq), int(term.value)
    return lambda picture: holds(picture.rating, stars)


def _presence_test(project: Project, fact: str) -> Test:
    if fact == "date":
        return lambda picture: bool(project.taken(picture))
    if fact == "place":
        return lambda picture: picture.latitude is not None
    assert fact in ("rating", *TEXT_FIELDS)
    return lambda picture: bool(getattr(picture, fact))
