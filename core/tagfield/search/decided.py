"""Which pictures carry which decisions."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tagfield.names import fold
from tagfield.project import Project
from tagfield.runtime.foreground import give_way
from tagfield.store.records import Source, State


def decided_pictures(project: Project, keyword: int, state: State) -> set[int]:
    """Where a keyword is confirmed or rejected, directly, by the hierarchy or by a rival."""
    vocabulary = project.vocabulary
    if state == State.CONFIRMED:
        return _any_of(project, [keyword, *vocabulary.descendants(keyword)], state)
    rejected = _any_of(project, vocabulary.line(keyword), state)
    for rival in (rival for each in vocabulary.line(keyword) for rival in vocabulary.rivals(each)):
        rejected |= decided_pictures(project, rival, State.CONFIRMED)
    return rejected - decided_pictures(project, keyword, State.CONFIRMED)


def pictures_with_any(project: Project, kind: State | Source) -> set[int]:
    """The pictures with at least one decision of this state, or from this source."""
    return _any_of(project, project.catalog.decided_keywords(), kind)


def pictures_decided_by(project: Project, name: str) -> set[int]:
    """With a decision or done mark of the author of this name, or else with these words in it."""
    catalog, wanted = project.catalog, re.compile(rf"(?<!\w){re.escape(fold(name))}(?!\w)")
    authors = {author for author in catalog.authors() if wanted.search(fold(author))}
    authors = {author for author in authors if fold(author) == fold(name)} or authors
    marks = ((picture, catalog.done_by(picture)) for picture in catalog.done.copy())
    pictures = {picture for picture, by in marks if by and by.author in authors}
    for keyword in catalog.decided_keywords():
        pictures.update(
            p for p, d in catalog.decisions_about(keyword).items() if d.author in authors
        )
    return pictures


def keyword_counts(project: Project) -> dict[int, int]:
    """On how many pictures each keyword is confirmed, directly or through a child."""
    vocabulary, branches = project.vocabulary, defaultdict(list)
    for keyword in project.catalog.decided_keywords():
        for level in vocabulary.line(keyword):
            branches[level].append(keyword)
    counts = {k: len(_any_of(project, used, State.CONFIRMED)) for k, used in branches.items()}
    return dict.fromkeys(vocabulary.ids(), 0) | counts


def _any_of(project: Project, keywords: Iterable[int], kind: State | Source) -> set[int]:
    pictures: set[int] = set()
    for keyword in keywords:  # In one call, the union would hold the interpreter's lock too long.
        give_way()
        pictures |= _stored(project, keyword, kind)
    return pictures


def _stored(project: Project, keyword: int, kind: State | Source) -> frozenset[int]:
    catalog, kept = project.catalog, project.decided
    revision = catalog.revision_of(keyword)
    if (entry := kept.get((keyword, kind))) is None or entry[0] != revision:
        decisions = catalog.decisions_about(keyword).items()
        entry = kept[keyword, kind] = (
            revision,
            frozenset(p for p, d in decisions if kind is d.state or kind is d.source),
        )
    return entry[1]
