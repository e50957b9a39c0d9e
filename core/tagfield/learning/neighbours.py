"""In words: the other pictures that speak for a keyword, and what a keyword goes by."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagfield.models.context.channels import CHANNELS, KINDS, MENTION, of_kind
from tagfield.models.context.context import Carry, Context, PictureEdge
from tagfield.models.field import Field
from tagfield.models.predictor import Predictor
from tagfield.models.surroundings import FOLDER, PLACE, SEQUENCE, TIME
from tagfield.project import Project
from tagfield.times import DAY, HOUR
from tagfield.wording import counted

LOOKS = "looks"

_PARTS_OF_DAY = ("night",) * 5 + ("morning",) * 7 + ("afternoon",) * 6 + ("evening",) * 6
_APART = (
    (2 * DAY, "taken within two days"),
    (7 * DAY, "taken within a week"),
    (31 * DAY, "taken within a month"),
    (np.inf, "taken months apart"),
)
_SAME_PLACE = 0.005
"""Degrees: some five hundred metres."""
_SOURCES = {MENTION: "captions and names", SEQUENCE: "file order"}
_SPANS = {
    TIME: (
        (HOUR / 3, "minutes"),
        (3 * HOUR, "hours"),
        (DAY, "about a day"),
        (3 * DAY, "a few days"),
        (9 * DAY, "about a week"),
        (25 * DAY, "weeks"),
        (90 * DAY, "months"),
    ),
    PLACE: ((0.2, "a few streets"), (5, "a few kilometres"), (100, "a region")),
}
_LEAST_SHARE = 0.15


@dataclass(frozen=True)
class Neighbours:
    """The pictures on one side of the question."""

    on: bool
    edges: list[PictureEdge]
    """Largest first."""
    words: str
    """Such as “confirmed on 6 pictures from the same afternoon”."""

    @property
    def value(self) -> float:
        return sum(edge.value for edge in self.edges)


@dataclass(frozen=True)
class GoesBy:
    shares: dict[str, float]
    """Of what sets a keyword's pictures apart: `LOOKS` and the kinds of context, largest first."""
    words: str


def context_of(field: Field) -> Context | None:
    context: Context | None = getattr(field, "context", None)
    return context


def picture_edges(model: Predictor, picture: int, keyword: int) -> list[PictureEdge]:
    """Largest first; none with context off."""
    context = context_of(model.field)
    return context.edges(model.evidence, picture, keyword) if context else []


def neighbours_in_words(
    project: Project, picture: int, edges: Sequence[PictureEdge]
) -> list[Neighbours]:
    """Those that have the keyword, then those that do not, where there are any."""
    sides = ((on, [edge for edge in edges if edge.on == on]) for on in (True, False))
    return [
        Neighbours(
            on, own, f"{'confirmed' if on else 'ruled out'} on {_where(project, picture, own)}"
        )
        for on, own in sides
        if own
    ]


def goes_by(field: Field, keyword: int) -> GoesBy | None:
    """None with context off, and for a keyword with too few examples to tell."""
    context = context_of(field)
    if context is None or not (carry := context.carry(keyword)).lifts.any():
        return None
    lifts = zip((LOOKS, *KINDS), (carry.lifts / carry.lifts.sum()).tolist(), strict=True)
    shares = dict(sorted((each for each in lifts if each[1] > 0), key=lambda each: -each[1]))
    main = [kind for kind, share in shares.items() if share >= _LEAST_SHARE]
    named = [f"{_SOURCES.get(kind, kind)} ({shares[kind]:.0%})" for kind in main]
    words = f"Goes by {' and '.join(filter(None, [', '.join(named[:-1]), named[-1]]))}."
    if spans := [_span(carry, kind) for kind in main if kind in _SPANS]:
        words += f" It carries over {' and '.join(spans)}."
    return GoesBy(shares, words)


def _where(project: Project, picture: int, edges: list[PictureEdge]) -> str:
    """The pictures that say most in words, and a count of the rest."""
    phrases = [_phrase(project, picture, edge) for edge in edges]
    weights = Counter[str]()
    for phrase, edge in zip(phrases, edges, strict=True):
        weights[phrase] += round(1000 * abs(edge.value))
    ((foremost, _),) = weights.most_common(1)
    count = phrases.count(foremost)
    rest = f", and {len(edges) - count:,} more" if count < len(edges) else ""
    return f"{counted(count, 'picture')} {foremost}{rest}"


def _phrase(project: Project, picture: int, edge: PictureEdge) -> str:
    captures, pair = project.captures(), [picture, edge.picture]
    kind = max(edge.parts, key=lambda kind: abs(edge.parts[kind]))
    days, seconds = np.divmod(captures.clock[pair], DAY)
    if TIME in edge.parts and days[0] == days[1]:
        own, other = (_PARTS_OF_DAY[int(hour)] for hour in seconds // HOUR)
        # A date that was set by hand has no time of day.
        return f"from the same {own if own == other and seconds.any() else 'day'}"
    if kind == TIME:
        gap = np.ptp(captures.seconds[pair])
        return next((words for most, words in _APART if gap <= most), _APART[-1][1])
    if kind == PLACE:
        near = np.ptp(captures.positions[pair], axis=0).max() < _SAME_PLACE
        return "from the same place" if near else "from the same area"
    return "in the same folder" if kind == FOLDER else "numbered close to it"


def _span(carry: Carry, kind: str) -> str:
    """The longest over which a lone confirmation keeps a quarter of the chance that it adds."""
    gaps, words = zip(*_SPANS[kind], strict=True)
    reach = np.array([channel.reach for channel in CHANNELS[of_kind(kind)]])
    strengths = 1 / (1 + (np.array([0, *gaps])[:, None] / reach) ** 2)
    said = np.log1p(strengths / carry.share) @ carry.reach.weights[of_kind(kind)]
    odds = carry.share / (1 - carry.share) * np.exp(said + carry.reach.shift)
    close, *further = odds / (1 + odds) - carry.share
    return str(words[max(sum(1 for added in further if added >= close / 4) - 1, 0)])
