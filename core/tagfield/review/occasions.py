"""Reviewing by occasion: which keywords probably hold on its pictures, and a person's changes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.project import Project
from tagfield.store.records import Source, State

MOST_AT_ONCE = 240
"""A larger occasion is reviewed in parts, since nobody checks more pictures at one look."""
OFFERED = 10
"""One keyword for each number key."""

DOUBTS = 4
"""How many keywords a picture has room to name."""

_LIKELY = 0.5
_WORTH_OFFERING = 0.02


@dataclass(eq=False)
class Proposal:
    """One keyword on the pictures of an occasion. Each array is (pictures,)."""

    keyword: int
    probability: Floats
    stored: Ints
    """What is decided already, as values of `State`."""
    is_bulk: Bools
    on: Bools = field(init=False)
    judged: Bools = field(init=False)
    """Where off means "no", and not merely "not said"."""

    def __post_init__(self) -> None:
        self.probability = np.where(self.stored, self.stored > 0, self.probability)
        self.on = self.probability >= _LIKELY
        self.judged = self.on | (self.stored != State.UNKNOWN)

    def answer(self, at: int, state: State) -> None:
        """For one picture. Unknown leaves it as it is stored."""
        state = state or State(self.stored[at])
        self.on[at], self.judged[at] = state == State.CONFIRMED, state != State.UNKNOWN

    def flip_all(self) -> None:
        """To all, and from there to none. What was decided before changes only one by one."""
        undecided = self.stored == State.UNKNOWN
        self.set_all(not self.on[undecided].all())

    def set_all(self, on: bool) -> None:
        undecided = self.stored == State.UNKNOWN
        self.on[undecided] = on

    def changes(self) -> tuple[Bools, Bools]:
        """Where to confirm, and where to reject."""
        confirm = self.on & ((self.stored != State.CONFIRMED) | self.is_bulk)
        return confirm, ~self.on & self.judged & (self.stored != State.REJECTED)


@dataclass
class OccasionSheet:
    pictures: list[int]
    proposals: list[Proposal]
    doubts: list[list[Proposal]] = field(init=False)
    """For each picture, the keywords on which it may be an exception. They never change, so that
    none moves from under the mouse."""

    def __post_init__(self) -> None:
        self.doubts = [_doubts(self.proposals, at) for at in range(len(self.pictures))]

    def add(self, project: Project, keyword: int) -> Proposal:
        """Turn a keyword on for all, whether it was offered or not."""
        proposal = next((each for each in self.proposals if each.keyword == keyword), None)
        if proposal is None:
            self.proposals += _proposals(project, self.pictures, [keyword])
            proposal = self.proposals[-1]
        proposal.set_all(True)
        return proposal

    def verdict(self, project: Project) -> dict[tuple[int, int], State]:
        """By picture and keyword. A parent that a child implies is not stored."""
        vocabulary, pictures = project.vocabulary, np.array(self.pictures)
        proposals = [each for each in self.proposals if each.keyword in vocabulary]
        implied = {
            (picture, above)
            for each in proposals
            for above in vocabulary.ancestors(each.keyword)
            for picture in pictures[each.on].tolist()
        }
        return {
            (picture, each.keyword): state
            for each in proposals
            for state, where in zip((State.CONFIRMED, State.REJECTED), each.changes(), strict=True)
            for picture in pictures[where].tolist()
            if (picture, each.keyword) not in implied
        }


def occasion_parts(project: Project, among: Ints | None = None) -> tuple[Ints, Ints]:
    """The pictures in order, all or those `among`, and the bounds of those to review at once."""
    occasions = project.occasions()
    order = occasions.order if among is None else occasions.order[np.isin(occasions.order, among)]
    numbers = occasions.number[order]
    places = np.arange(len(order)) - numbers.searchsorted(numbers)
    return order, np.append(np.flatnonzero(places % MOST_AT_ONCE == 0), len(order))


def propose_for_occasion(
    project: Project, pictures: Sequence[int], recent: Collection[int] = ()
) -> OccasionSheet:
    """The keywords that the pictures have or probably have, by the latest scores, surest first.

    `recent` keywords are offered whatever their scores, which know little of a new keyword.
    """
    vocabulary = project.vocabulary
    offerable = set(filter(vocabulary.is_suggestible, project.labels.modelled(project.catalog)))
    confirmed = {
        keyword
        for picture in pictures
        for keyword, decision in project.catalog.decisions_on(picture).items()
        if decision.state == State.CONFIRMED
    }
    proposals = _proposals(project, pictures, sorted(offerable | confirmed))
    used = [each for each in proposals if each.on.any()]
    implied = {above for p in used if p.on.all() for above in vocabulary.ancestors(p.keyword)}
    used = [each for each in used if each.keyword not in implied]

    def promise(each: Proposal) -> float:
        is_recent = each.keyword in recent and not each.stored.all()
        return float(each.probability.max()) + 5 * _WORTH_OFFERING * is_recent

    others = [p for p in proposals if not p.on.any() and promise(p) >= _WORTH_OFFERING]
    used.sort(key=lambda each: (-each.on.sum(), -each.probability.mean()))
    others.sort(key=promise, reverse=True)
    return OccasionSheet(list(pictures), used + others[: max(OFFERED - len(used), OFFERED // 2)])


def _doubts(proposals: list[Proposal], at: int) -> list[Proposal]:
    """What it is about to get and most others not, then what is least sure; in the list's order."""

    def sureness(each: Proposal) -> float:
        is_special = each.on[at] and 2 * each.on.sum() <= len(each.on)
        return -1 if is_special else abs(each.probability[at] - _LIKELY)

    undecided = sorted((each for each in proposals if not each.stored[at]), key=sureness)
    least_sure = [each for each in undecided[:DOUBTS] if sureness(each) < _LIKELY - _WORTH_OFFERING]
    return [each for each in proposals if each in least_sure]


def _proposals(project: Project, pictures: Sequence[int], keywords: list[int]) -> list[Proposal]:
    """`keywords` ascend."""
    catalog, sheet, ids = project.catalog, project.scores.sheet, np.array(pictures, np.int64)
    row_of = {keyword: row for row, keyword in enumerate(keywords)}
    shape = len(keywords), len(pictures)
    stored, is_bulk = np.zeros(shape, np.int8), np.zeros(shape, bool)
    chances = sheet.chances(ids, np.array(keywords, np.int64)).T.astype(float)
    for column, picture in enumerate(pictures):
        states = dict.fromkeys(catalog.covered(picture), State.REJECTED) | catalog.states(picture)
        for keyword in states.keys() & row_of.keys():
            stored[row_of[keyword], column] = states[keyword]
        for keyword, decision in catalog.decisions_on(picture).items():
            if decision.source == Source.BULK and keyword in row_of:
                is_bulk[row_of[keyword], column] = True
    return list(map(Proposal, keywords, chances, stored, is_bulk))
