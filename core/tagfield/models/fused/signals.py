"""The potentials before they are weighted, on a block of pictures."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Edges, Potentials
from tagfield.runtime.compiled import compiled

OFFSET = "offset"
"""The name of the signal that is 1 everywhere."""


def part_of(signal: str) -> str:
    """The part that an explanation shows it under."""
    return signal.split()[0]


def edge_signal(kind: str, decided: bool, on: bool) -> str:
    """An SVM edge is symmetric (Xiang 2010, eq. 6), so it has one weight for on and off."""
    state = "" if kind == "svm" else " on" if on else " off"
    return f"edge {kind} {'decided' if decided else 'guessed'}{state}"


@dataclass(frozen=True)
class Signals:
    keywords: Ints
    sites: Mapping[str, Floats]
    """Each (pictures, keywords)."""
    sources: Mapping[str, str]
    """For each of `sites`, its field of `Parts`."""
    presence: Mapping[str, Floats]
    """By source: (keywords,)."""
    edges: Mapping[str, Edges]

    def site_parts(self, coefficients: Mapping[str, Floats]) -> dict[str, Floats]:
        """The weighted signals, summed by part. Each coefficient is (keywords,)."""
        parts: dict[str, Floats] = {}
        for name, signal in self.sites.items():
            parts[part_of(name)] = parts.get(part_of(name), 0) + signal * coefficients[name]
        return parts

    def weighted_edges(
        self, coefficients: Mapping[str, Floats], decided: Bools, among: Ints
    ) -> dict[str, Edges]:
        """`decided` is (pictures, among): a neighbour counts for more if a person set it."""
        weighted = {}
        for kind, edges in self.edges.items():
            site = self.keywords.searchsorted(edges.site)
            neighbour, values = among.searchsorted(edges.neighbour), []
            for on, signal in ((True, edges.on), (False, edges.off)):
                if_decided = coefficients[edge_signal(kind, True, on)][site]
                if_guessed = coefficients[edge_signal(kind, False, on)][site]
                values.append(
                    _weighted(_plain(signal), decided, neighbour, if_decided, if_guessed)
                    if decided.any()
                    else signal * if_guessed
                )
            weighted[kind] = Edges(edges.site, edges.neighbour, *values)
        return weighted

    def potentials(self, coefficients: Mapping[str, Floats], decided: Bools) -> Potentials:
        """For inference alone, on signals of every keyword."""
        sites = self.site_parts(coefficients) | {OFFSET: coefficients[OFFSET][None]}
        total = {"all": sum(sites.values(), np.zeros(1, np.float32))}
        edges = self.weighted_edges(coefficients, decided, self.keywords)
        return Potentials(self.keywords, total, edges)

    def edge_sums(self, on: Bools, decided: Bools) -> dict[str, Floats]:
        """Each (pictures, keywords): the edges of one weight, summed given these states."""
        sums: dict[str, Floats] = {}
        state = (2 * decided + on).astype(np.int8)
        for kind, edges in self.edges.items():
            site, neighbour = map(self.keywords.searchsorted, (edges.site, edges.neighbour))
            by_state = _sums_by_state(_plain(edges.on), _plain(edges.off), site, neighbour, state)
            for total, case in zip(by_state, product((False, True), repeat=2), strict=True):
                name = edge_signal(kind, *case)
                sums[name] = sums.get(name, 0) + total
        return sums


def _plain(values: Floats) -> Floats:
    return np.ascontiguousarray(values, np.float32)


# In both loops, an edge's values have a row for each picture, or one for them all.


@compiled()
def _weighted(
    signal: Floats, decided: Bools, neighbour: Ints, if_decided: Floats, if_guessed: Floats
) -> Floats:
    weighted = np.empty((len(decided), len(neighbour)), np.float32)
    for picture in range(len(decided)):
        own, is_decided = signal[picture % len(signal)], decided[picture]
        for edge in range(len(neighbour)):
            weight = if_decided[edge] if is_decided[neighbour[edge]] else if_guessed[edge]
            weighted[picture, edge] = own[edge] * weight
    return weighted


@compiled()
def _sums_by_state(on: Floats, off: Floats, site: Ints, neighbour: Ints, state: Ints) -> Floats:
    """(4, pictures, keywords) By the neighbour's state: 2 if it is decided, plus 1 if it is on."""
    sums = np.zeros((4, state.shape[0], state.shape[1]), np.float32)
    for picture in range(len(state)):
        if_on, if_off = on[picture % len(on)], off[picture % len(off)]
        for edge in range(len(site)):
            code = state[picture, neighbour[edge]]
            sums[code, picture, site[edge]] += if_on[edge] if code & 1 else if_off[edge]
    return sums
