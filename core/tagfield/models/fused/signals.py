"""The potentials before they are weighted, on a block of pictures."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Edges, Potentials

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
            is_decided = decided[:, among.searchsorted(edges.neighbour)] if decided.any() else False
            values = []
            for on, signal in ((True, edges.on), (False, edges.off)):
                if_decided = coefficients[edge_signal(kind, True, on)][site]
                if_guessed = coefficients[edge_signal(kind, False, on)][site]
                values.append(signal * np.where(is_decided, if_decided, if_guessed))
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
        for kind, edges in self.edges.items():
            neighbour = self.keywords.searchsorted(edges.neighbour)
            state = (2 * decided + on).astype(np.int8)[:, neighbour]
            for code, (is_decided, is_on) in enumerate(product((False, True), repeat=2)):
                name = edge_signal(kind, is_decided, is_on)
                total = sums.setdefault(name, np.zeros(on.shape, np.float32))
                if decided.any() or not is_decided:
                    terms = (edges.on if is_on else edges.off) * (state == code)
                    total += edges.totals(terms, self.keywords)
        return sums
