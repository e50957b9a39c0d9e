"""What a person has said of keywords in general, and what follows from it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.field import Potentials

Pairs = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Rules:
    """By keyword id."""

    implies: Pairs = ()
    excludes: tuple[tuple[int, ...], ...] = ()
    """Groups of any size, of which at most one keyword holds on a picture."""
    muted: Pairs = ()
    """No learned edge joins these."""
    parents: Pairs = ()
    """Each child with its parent."""
    never_suggested: tuple[int, ...] = ()

    def around(self, keywords: Ints) -> Ints:
        """`keywords` and all that a chain of rules or parents ties them to, ascending."""
        return np.array(sorted(_reached(keywords.tolist(), self._ties)), np.int64)

    @cached_property
    def _ties(self) -> Mapping[int, list[int]]:
        pairs = [*self.implies, *self.parents, *((g[0], k) for g in self.excludes for k in g[1:])]
        return _by_first([*pairs, *((second, first) for first, second in pairs)])


@dataclass(frozen=True)
class Logic:
    """The rules and the hierarchy among some keywords, as arrays."""

    bound: Ints
    """The columns of the keywords that they touch. All below are positions among these."""
    entails: Ints
    """(2, pairs) If the first holds then so does the second, by any chain."""
    requires: Ints
    """(2, pairs) The first implies the second by a rule of its own."""
    rivals: tuple[Ints, ...]

    @classmethod
    def of(cls, rules: Rules, keywords: Ints) -> "Logic":
        """`keywords` ascend. What is said of any other keyword is left out."""
        present = set(keywords.tolist())
        implies = [pair for pair in rules.implies if present.issuperset(pair)]
        above = _by_first([*implies, *(p for p in rules.parents if present.issuperset(p))])
        entails = [(k, other) for k in above for other in sorted(_reached([k], above) - {k})]
        groups = [sorted(present.intersection(group)) for group in rules.excludes]
        groups = [group for group in groups if len(group) > 1]
        bound = np.array(sorted({k for each in (*entails, *groups) for k in each}), np.int64)

        def positions(pairs: list[tuple[int, int]]) -> Ints:
            return bound.searchsorted(np.array(pairs, np.int64).reshape(-1, 2).T)

        rivals = tuple(bound.searchsorted(group) for group in groups)
        return cls(keywords.searchsorted(bound), positions(entails), positions(implies), rivals)


def without_muted(potentials: Potentials, rules: Rules, keywords: Ints) -> Potentials:
    """Drop the edges that are muted, or whose neighbour is no longer among `keywords`."""
    kinds = {}
    for name, edges in potentials.edges.items():
        keep = np.isin(edges.neighbour, keywords)
        for pair in rules.muted:
            keep &= ~(np.isin(edges.site, pair) & np.isin(edges.neighbour, pair))
        kinds[name] = edges.where(keep)
    return replace(potentials, edges=kinds)


def _by_first(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    seconds = defaultdict(list)
    for first, second in pairs:
        seconds[first].append(second)
    return dict(seconds)


def _reached(starts: Iterable[int], steps: Mapping[int, list[int]]) -> set[int]:
    reached, frontier = set[int](), set(starts)
    while frontier:
        reached |= frontier
        frontier = {other for keyword in frontier for other in steps.get(keyword, ())} - reached
    return reached
