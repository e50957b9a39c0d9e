"""Which pictures carry which decisions, as flags by picture id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.names import fold
from tagfield.project import Project
from tagfield.runtime.foreground import give_way
from tagfield.store.records import Source, State


def where_decided(project: Project, keyword: int, state: State) -> Bools:
    """Where a keyword is confirmed or rejected, directly, by the hierarchy or by a rival."""
    vocabulary, size = project.vocabulary, project.pictures.id_limit

    def confirmed(tops: Iterable[int]) -> Bools:
        below = (each for top in tops for each in (top, *vocabulary.descendants(top)))
        return _any_of(project, below, State.CONFIRMED, size)

    if state == State.CONFIRMED:
        return confirmed([keyword])
    line = vocabulary.line(keyword)
    rivals = confirmed(rival for each in line for rival in vocabulary.rivals(each))
    return (_any_of(project, line, state, size) | rivals) & ~confirmed([keyword])


def where_any(project: Project, kind: State | Source) -> Bools:
    """The pictures with at least one decision of this state, or from this source."""
    return project.catalog.decisions.flags(project.pictures.id_limit, kind)


def where_decided_by(project: Project, name: str) -> Bools:
    """With a decision or done mark of the author of this name, or else with these words in it."""
    catalog, wanted = project.catalog, re.compile(rf"(?<!\w){re.escape(fold(name))}(?!\w)")
    authors = {author for author in catalog.authors() if wanted.search(fold(author))}
    authors = {author for author in authors if fold(author) == fold(name)} or authors
    size = project.pictures.id_limit
    marks = catalog.done.codes(size)
    marked = catalog.done.book.where(lambda mark: mark[1] in authors)[marks]
    return catalog.decisions.flags(size, lambda decision: decision.author in authors) | marked


def confirmed_pictures(project: Project) -> Iterator[tuple[int, Ints]]:
    """Each keyword in use, and where it is confirmed, directly or through a child. Ascending."""
    branches, size = defaultdict(list), project.pictures.id_limit
    for keyword in project.catalog.decided_keywords():
        for level in project.vocabulary.line(keyword):
            branches[level].append(keyword)
    for keyword, used in branches.items():
        if len(used) == 1:
            pictures = _stored(project, used[0], State.CONFIRMED)
            yield keyword, pictures[: pictures.searchsorted(size)]
        else:
            yield keyword, np.flatnonzero(_any_of(project, used, State.CONFIRMED, size))


def keyword_counts(project: Project) -> dict[int, int]:
    """On how many pictures each keyword is confirmed, directly or through a child."""
    counts = {keyword: len(pictures) for keyword, pictures in confirmed_pictures(project)}
    return dict.fromkeys(project.vocabulary.ids(), 0) | counts


def _any_of(project: Project, keywords: Iterable[int], state: State, size: int) -> Bools:
    flags = np.zeros(size, bool)
    for keyword in set(keywords).intersection(project.catalog.decided_keywords()):
        pictures = _stored(project, keyword, state)
        flags[pictures[: pictures.searchsorted(size)]] = True
    return flags


def _stored(project: Project, keyword: int, state: State) -> Ints:
    give_way()
    return project.catalog.decisions.about(keyword, state)
