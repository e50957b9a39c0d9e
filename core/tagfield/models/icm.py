"""Iterated conditional modes (Xiang 2010, eq. 23 to 25)."""

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Edges, Potentials
from tagfield.runtime.compiled import compiled

MAX_SWEEPS = 24

_Kind = tuple[Floats, Floats, Ints, Ints, Ints]
"""`Edges`, arranged so that flipping a keyword touches only the sites that listen to it: on, off,
each edge's site, the edges in order of neighbour, and where each neighbour's start among those."""
_NO_EDGES = Edges(*np.empty((2, 0), np.int64), *np.empty((2, 1, 0), np.float32))


def icm(potentials: Potentials, known: Ints) -> tuple[Bools, Floats]:
    """The states and scores (pictures, keywords) at which no undecided site wants to change.

    Sites start off and are visited strongest first; those that `known` marks +1 or -1 never move.
    Edges are not symmetric, so sweeps can cycle: then the state of lowest energy (eq. 7) is kept.
    """
    strength, score, kinds = _arranged(potentials)
    return _settle_all(strength, score, kinds, np.ascontiguousarray(known)), score


def icm_sweeps(potentials: Potentials, known: Ints) -> Bools:
    """(steps, keywords) The first picture's states at the start, and after each sweep."""
    strength, score, kinds = _arranged(potentials)
    trail = np.empty((MAX_SWEEPS + 1, known.shape[1]), bool)
    last = _settle(strength[0], score[0], kinds, 0, np.ascontiguousarray(known[0]), trail)
    return trail[: last + 1]


def _arranged(potentials: Potentials) -> tuple[Floats, Floats, tuple[_Kind, ...]]:
    """The sites' own scores, those with every neighbour off, and the edges."""
    keywords, kinds = potentials.keywords, []
    strength = np.ascontiguousarray(potentials.site_score, np.float32)
    score = strength.copy()
    for edges in potentials.edges.values() or [_NO_EDGES]:
        score += edges.totals(edges.off, keywords)
        on, off = (np.require(each, np.float32, ["C", "W"]) for each in (edges.on, edges.off))
        neighbour = keywords.searchsorted(edges.neighbour)
        order = np.argsort(neighbour.astype(np.min_scalar_type(len(keywords))), kind="stable")
        starts = neighbour[order].searchsorted(np.arange(len(keywords) + 1))
        kinds.append((on, off, keywords.searchsorted(edges.site), order, starts))
    return strength, score, tuple(kinds)


@compiled()
def _settle_all(strength: Floats, score: Floats, kinds: tuple[_Kind, ...], known: Ints) -> Bools:
    on = np.empty(score.shape, np.bool_)
    trail = np.empty((MAX_SWEEPS + 1, score.shape[1]), np.bool_)
    for p in range(len(score)):
        last = _settle(strength[p], score[p], kinds, p, known[p], trail)
        for k in range(score.shape[1]):
            on[p, k] = trail[last, k]
    return on


@compiled()
def _settle(
    strength: Floats,
    score: Floats,
    kinds: tuple[_Kind, ...],
    picture: int,
    known: Ints,
    trail: Bools,
) -> int:
    """One picture. Moves `score`, fills `trail`, and returns its row that is the answer."""
    on = np.zeros(len(score), np.bool_)
    for k in range(len(score)):
        if known[k] > 0:
            _flip(k, on, score, kinds, picture)
        trail[0, k] = on[k]
    best, lowest = 0, np.inf
    for sweep in range(1, MAX_SWEEPS + 1):
        visited = _next_to_flip(strength, score, on, known, -1)
        if visited < 0:
            return sweep - 1
        while visited >= 0:
            _flip(visited, on, score, kinds, picture)
            visited = _next_to_flip(strength, score, on, known, visited)
        energy = 0.0
        for k in range(len(score)):
            trail[sweep, k] = on[k]
            energy -= score[k] if on[k] else -score[k]
        if energy < lowest:
            best, lowest = sweep, energy
    for k in range(len(score)):
        if on[k] != trail[best, k]:
            _flip(k, on, score, kinds, picture)
    return best


@compiled()
def _next_to_flip(strength: Floats, score: Floats, on: Bools, known: Ints, visited: int) -> int:
    """The strongest site after `visited` that wants to, or -1. Too few do to sort them all."""
    found = -1
    for k in range(len(score)):
        if (score[k] >= 0) != on[k] and known[k] == 0:
            is_later = visited < 0 or (-strength[k], k) > (-strength[visited], visited)
            if is_later and (found < 0 or strength[k] > strength[found]):
                found = k
    return found


@compiled()
def _flip(k: int, on: Bools, score: Floats, kinds: tuple[_Kind, ...], picture: int) -> None:
    on[k] = not on[k]
    for ons, offs, site, order, starts in kinds:
        if_on, if_off = ons[picture % len(ons)], offs[picture % len(offs)]
        for edge in order[starts[k] : starts[k + 1]]:
            lift = if_on[edge] - if_off[edge]
            score[site[edge]] += lift if on[k] else -lift
