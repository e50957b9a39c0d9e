"""Where a collection stands, and which keywords bear on some of its pictures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tagfield.features.kinds import Kind
from tagfield.learning.suggesting import folded_parents, latest_on
from tagfield.project import Project
from tagfield.runtime.parallel import core_count
from tagfield.search.finding import search
from tagfield.store.records import Source, State, Status

UNTAGGED = "is:untagged"
TO_REVIEW = "is:suggested -is:done"

_SCORED = 300
"""Of more pictures than this, an even sample gives the probabilities."""
_TOP = 20
_WELL_TAGGED = 500
"""With this many pictures done, examples say most of what words would."""


@dataclass(frozen=True)
class Counts:
    pictures: int
    untagged: int
    to_review: int
    problems: int


@dataclass(frozen=True)
class Tally:
    """How one keyword stands on some pictures."""

    keyword: int
    confirmed: int = 0
    rejected: int = 0
    in_bulk: int = 0
    """How many of the confirmations were accepted in bulk."""
    probability: float = 0.0
    """The mean over the pictures."""
    suggested: bool = False
    """On at least half of them."""


def counts(project: Project) -> Counts:
    everything, untagged, to_review = (len(search(project, q)) for q in ("", UNTAGGED, TO_REVIEW))
    return Counts(everything, untagged, to_review, project.present().problems)


def problems(project: Project) -> dict[str, str]:
    """The cause for each picture that cannot be shown, by path."""
    return {
        picture.path: picture.problem or "The file is gone. Its keywords are kept until it is back."
        for picture in project.pictures.having(Status.UNREADABLE, Status.MISSING)
    }


def recommended_features(project: Project) -> str:
    return "dinov2" if len(project.catalog.done) >= _WELL_TAGGED else "siglip2"


def reading_seconds(project: Project, kind: Kind) -> float:
    """A rough guide to how long this machine takes to describe every picture."""
    return kind.seconds_per_picture * len(project.pictures) / core_count()


def tallies(project: Project, pictures: Sequence[int]) -> list[Tally]:
    """The keywords decided on any of `pictures`, the commonest first; then the likeliest others.

    A suggestion stands for its undecided parents.
    """
    confirmed, rejected, in_bulk = Counter[int](), Counter[int](), Counter[int]()
    for (keyword, state, source), count in project.catalog.decisions.tally(pictures).items():
        (confirmed if state == State.CONFIRMED else rejected)[keyword] += count
        in_bulk[keyword] += count * (source == Source.BULK)

    sample = pictures[:: 1 + len(pictures) // _SCORED]
    probability: dict[int, float] = {}
    suggested = Counter[int]()
    for picture in sample:
        for keyword, chance, marked in latest_on(project, picture, _TOP):
            probability[keyword] = probability.get(keyword, 0) + chance / len(sample)
            suggested[keyword] += marked

    mostly = {keyword for keyword, count in suggested.items() if 2 * count >= len(sample)}
    likely = probability.keys() - folded_parents(project, mostly)
    found = (
        Tally(k, confirmed[k], rejected[k], in_bulk[k], probability.get(k, 0), k in mostly)
        for k in confirmed.keys() | rejected.keys() | likely
    )
    return sorted(found, key=lambda t: (-t.confirmed, -t.rejected, -t.probability, t.keyword))
