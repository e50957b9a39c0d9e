"""What occasions are called, and what they hold."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.occasions import Occasions as Occasions
from tagfield.project import Project
from tagfield.row_sets import distinct
from tagfield.store.records import State
from tagfield.times import readable


@dataclass(frozen=True)
class Occasion:
    """Pictures that were taken together, from `Collection.occasions`.

    >>> "heron.png" in pictures.occasions()[0].images
    True
    """

    title: str
    """Its day, or its folder if it has no date."""
    start: str | None
    end: str | None
    """The times of its first and last picture, in ISO 8601."""
    images: list[str]
    keywords: list[str]
    """Those that are confirmed on most of its pictures, the commonest first."""


def list_occasions(project: Project, among: Ints | None = None) -> Iterator[Occasion]:
    """All of them in order, or those that hold any of the pictures `among`."""
    occasions = project.occasions()
    numbers = range(len(occasions)) if among is None else distinct(occasions.of(among)).tolist()
    for number in numbers:
        pictures = [project.pictures[picture] for picture in occasions.pictures(number).tolist()]
        is_dated = not np.isnan(occasions.clock[pictures[0].id])
        start, end = (project.taken(pictures[at]) if is_dated else None for at in (0, -1))
        title, _ = occasion_heading(project, occasions, number)
        keywords = _usual_keywords(project, [picture.id for picture in pictures])
        yield Occasion(title, start, end, [picture.path for picture in pictures], keywords)


def occasion_heading(project: Project, occasions: Occasions, number: int) -> tuple[str, str]:
    """A title such as "Tue 7 May 2024", and what tells it from the day's others. Instant."""
    first, last = (project.pictures[picture] for picture in occasions.pictures(number)[[0, -1]])
    folder = first.directory.removesuffix(":")
    start, end = occasions.clock[[first.id, last.id]].tolist()
    if np.isnan([start, end]).any() or not (taken := project.taken(first)):
        return folder or project.folder.name, "no date"
    if "T" not in taken:
        return readable(taken), folder
    began, ended = local_time(start), local_time(end)
    hours = "–".join(dict.fromkeys(f"{moment:%H:%M}" for moment in (began, ended)))
    return f"{began:%a} {began.day} {began:%b %Y}", hours


def local_time(clock: float) -> datetime:
    """`fromtimestamp` would refuse times before 1970 on Windows."""
    return datetime(1970, 1, 1) + timedelta(seconds=clock)


def _usual_keywords(project: Project, pictures: list[int]) -> list[str]:
    counts = Counter(
        keyword
        for picture in pictures
        for keyword, decision in project.catalog.decisions_on(picture).items()
        if decision.state == State.CONFIRMED
    )
    usual = (keyword for keyword, count in counts.most_common() if 2 * count > len(pictures))
    return [project.vocabulary.path(keyword) for keyword in usual]
