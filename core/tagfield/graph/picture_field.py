"""The part of the field that matters on one picture, sweep by sweep, with keywords flipped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tagfield.learning.explaining import Sweep, trace
from tagfield.learning.inference import predictor
from tagfield.learning.neighbours import Neighbours, neighbours_in_words, picture_edges
from tagfield.project import Project

_MOST_ON = 10
_CONTENDERS = 7
"""Keywords that are off join those that are on, the most probable first, up to this many."""
_VOICES = 3
"""How many more are shown for the strength of their edges into those."""
_LEAST_VOICE = 0.02
_MOST_EFFECTS = 5
_LEAST_EFFECT = 0.02


@dataclass(frozen=True)
class PictureField:
    picture: int
    keywords: list[int]
    """Those worth showing, the same in every sweep."""
    sweeps: list[Sweep]
    """Each with only the edges among `keywords`; its scores still count every edge."""
    effects: dict[int, tuple[float, float]]
    """The probabilities, without the flips and with them, of the keywords that they moved most."""
    neighbours: dict[int, list[Neighbours]]
    """For those of `keywords` that have edges to other pictures."""

    def from_pictures(self, keyword: int) -> float:
        """What those edges add to a keyword's score."""
        return sum(side.value for side in self.neighbours.get(keyword, ()))


def field_of_picture(
    project: Project,
    picture: int,
    flips: Mapping[int, bool],
    wanted: Sequence[int] = (),
    untagged: bool = False,
) -> PictureField:
    """`wanted` keywords are shown whatever their score. Nothing is stored."""
    sweeps = trace(project, picture, flips, untagged)
    plain = trace(project, picture, None, untagged) if flips else sweeps
    if not np.array_equal(plain[-1].keywords, sweeps[-1].keywords):
        plain = sweeps
    effects = _effects(plain[-1], sweeps[-1], flips)
    asked = [keyword for keyword in (*flips, *wanted) if keyword in sweeps[-1].keywords]
    keywords = list(dict.fromkeys([*_foremost(plain), *asked, *effects]))
    shown = set(keywords)
    sweeps = [
        replace(sweep, edges=[e for e in sweep.edges if e.site in shown and e.neighbour in shown])
        for sweep in sweeps
    ]
    model = predictor(project)
    edges = {k: picture_edges(model, picture, k) for k in keywords if k in model.keywords}
    neighbours = {k: neighbours_in_words(project, picture, own) for k, own in edges.items() if own}
    return PictureField(picture, keywords, sweeps, effects, neighbours)


def _foremost(sweeps: list[Sweep]) -> list[int]:
    last, ever_on = sweeps[-1], np.any([sweep.on for sweep in sweeps], axis=0)
    count = np.clip(ever_on.sum() + 2, _CONTENDERS, _MOST_ON + 2)
    leading = last.keywords[np.lexsort((-last.probability, ~ever_on))[:count]].tolist()
    heard = (e for e in last.edges if e.site in leading and abs(e.value) >= _LEAST_VOICE)
    voices = dict.fromkeys(edge.neighbour for edge in heard if edge.neighbour not in leading)
    return leading + list(voices)[:_VOICES]


def _effects(
    before: Sweep, after: Sweep, flips: Mapping[int, bool]
) -> dict[int, tuple[float, float]]:
    moved = np.abs(after.probability - before.probability) + (after.on != before.on)
    moved[np.isin(after.keywords, list(flips))] = 0
    most = np.argsort(-moved, kind="stable")[:_MOST_EFFECTS]
    return {
        int(after.keywords[at]): (float(before.probability[at]), float(after.probability[at]))
        for at in most[moved[most] >= _LEAST_EFFECT]
    }
