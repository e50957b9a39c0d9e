"""Iterated conditional modes (Xiang 2010, eq. 23 to 25)."""

from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Potentials
from tagfield.runtime.compiled import compiled

MAX_SWEEPS = 24


@dataclass(frozen=True)
class _Spread:
    """Potentials arranged so that flipping a keyword touches only the sites that listen to it."""

    base: Floats
    """(pictures, sites) The score with every neighbour off."""
    lift: Floats
    """(pictures, edges) What an edge adds when its neighbour turns on."""
    site: Ints
    by_neighbour: Ints
    starts: Ints
    visits: Ints
    """(pictures, sites) The order of a sweep."""


def icm(potentials: Potentials, known: Ints) -> tuple[Bools, Floats]:
    """The states and scores (pictures, keywords) at which no undecided site wants to change.

    Sites start off and are visited strongest first; those that `known` marks +1 or -1 never move.
    Edges are not symmetric, so sweeps can cycle: then the state of lowest energy (eq. 7) is kept.
    """
    spread = _spread(potentials)
    edges = spread.site, spread.by_neighbour, spread.starts
    return _settle_all(spread.base, spread.lift, *edges, spread.visits, known)


def icm_sweeps(potentials: Potentials, known: Ints) -> Bools:
    """(steps, keywords) The first picture's states at the start, and after each sweep."""
    spread = _spread(potentials)
    trail = np.empty((MAX_SWEEPS + 1, known.shape[1]), bool)
    score = np.empty(known.shape[1], np.float32)
    edges = spread.site, spread.by_neighbour, spread.starts
    last = _settle(spread.base[0], spread.lift[0], *edges, spread.visits[0], known[0], trail, score)
    return trail[: last + 1]


def _spread(potentials: Potentials) -> _Spread:
    keywords, kinds = potentials.keywords, potentials.edges.values()
    base = np.ascontiguousarray(potentials.site_score, np.float32)
    visits = np.ascontiguousarray(np.argsort(-base, axis=1))
    none = np.empty(0, np.int64)
    site = keywords.searchsorted(np.concatenate([none, *(edges.site for edges in kinds)]))
    neighbour = keywords.searchsorted(np.concatenate([none, *(edges.neighbour for edges in kinds)]))
    lift = np.empty((len(base), len(site)), np.float32)
    start = 0
    for edges in kinds:
        span = slice(start, start := start + len(edges.site))
        np.subtract(edges.on, edges.off, out=lift[:, span])
        base += edges.totals(edges.off, keywords)
    by_neighbour = np.argsort(neighbour, kind="stable")
    starts = neighbour[by_neighbour].searchsorted(np.arange(len(keywords) + 1))
    return _Spread(base, lift, site, by_neighbour, starts, visits)


@compiled()
def _settle_all(
    base: Floats,
    lift: Floats,
    site: Ints,
    by_neighbour: Ints,
    starts: Ints,
    visits: Ints,
    known: Ints,
) -> tuple[Bools, Floats]:
    on, score = np.empty(base.shape, np.bool_), np.empty_like(base)
    trail = np.empty((MAX_SWEEPS + 1, base.shape[1]), np.bool_)
    for p in range(len(base)):
        last = _settle(
            base[p], lift[p], site, by_neighbour, starts, visits[p], known[p], trail, score[p]
        )
        for k in range(base.shape[1]):
            on[p, k] = trail[last, k]
    return on, score


@compiled()
def _settle(
    base: Floats,
    lift: Floats,
    site: Ints,
    by_neighbour: Ints,
    starts: Ints,
    visits: Ints,
    known: Ints,
    trail: Bools,
    score: Floats,
) -> int:
    """One picture. Fills `trail` and `score`, and returns the row of `trail` that is the answer."""
    on = np.zeros(len(base), np.bool_)

    def turn(k: int, wanted: bool) -> None:
        if on[k] != wanted:
            on[k] = wanted
            for edge in by_neighbour[starts[k] : starts[k + 1]]:
                score[site[edge]] += lift[edge] if wanted else -lift[edge]

    for k in range(len(base)):
        score[k] = base[k]
    for k in range(len(base)):
        turn(k, known[k] > 0)
        trail[0, k] = on[k]
    best, lowest = 0, np.inf
    for sweep in range(1, MAX_SWEEPS + 1):
        for k in visits:
            if known[k] == 0:
                turn(k, score[k] >= 0)
        energy, moved = 0.0, False
        for k in range(len(base)):
            trail[sweep, k] = on[k]
            moved |= on[k] != trail[sweep - 1, k]
            energy -= score[k] if on[k] else -score[k]
        if not moved:
            return sweep - 1
        if energy < lowest:
            best, lowest = sweep, energy
    for k in range(len(base)):
        turn(k, trail[best, k])
    return best
