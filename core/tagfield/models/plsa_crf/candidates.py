"""Choosing a picture's candidates, and from them its keywords (Tian 2017, algorithm 2)."""

from typing import NamedTuple

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Edges, Inference, Potentials
from tagfield.models.plsa_crf.crf import marginals

CANDIDATES = 10
SUGGESTED = 5
EDGE_KIND = "ngd"

_LEAST_SUGGESTED = 1e-4
"""Below this a keyword has no support at all, and is not used to fill up the five."""
_AHEAD = 1000.0
"""More than any score, for sorting one group of keywords before another."""


class Pairs(NamedTuple):
    """The edges of all pictures in one list: each array is (pairs,). Keywords are columns."""

    picture: Ints
    site: Ints
    neighbour: Ints
    potential: Floats

    def where(self, keep: Bools) -> "Pairs":
        picture, site, neighbour, potential = self
        return Pairs(picture[keep], site[keep], neighbour[keep], potential[keep])


def best(score: Floats, count: int) -> Ints:
    """(pictures, at most `count`) The columns of each picture's highest scores, highest first."""
    return np.argsort(-score, axis=1, kind="stable")[:, :count]


def edges_among(edges: Floats, columns: Ints) -> Floats:
    """(pictures, n, n) The part of `edges` (keywords, keywords) among `columns` (pictures, n)."""
    return edges[columns[:, :, None], columns[:, None]]


def candidate_pairs(sites: Floats, edges: Floats, known: Ints) -> Pairs:
    """The edges among each picture's confirmed keywords and its ten candidates.

    Confirmed keywords take no place among the ten, but help to choose them. Rejected ones get only
    the places that are left over, where their edges serve to explain them.
    """
    confirmed = known > 0
    standing = sites + confirmed.astype(np.float32) @ edges + _AHEAD * known
    places = CANDIDATES + confirmed.sum(axis=1, keepdims=True)
    columns = best(standing, int(places.max(initial=0)))
    inside = np.arange(columns.shape[1]) < places
    among = edges_among(edges, columns) * (inside[:, :, None] & inside[:, None])
    picture, first, second = np.nonzero(among)
    site, neighbour = columns[picture, first], columns[picture, second]
    return Pairs(picture, site, neighbour, among[picture, first, second])


def as_edges(pairs: Pairs, pictures: int, keywords: Ints, sites: Ints) -> Edges:
    """Those of `pairs` that lead to `sites`. An edge is zero on the pictures that lack it."""
    picture, site, neighbour, potential = pairs.where(np.isin(keywords, sites)[pairs.site])
    codes, edge = np.unique(site * len(keywords) + neighbour, return_inverse=True)
    on = np.zeros((pictures, len(codes)), np.float32)
    on[picture, edge] = potential
    site, neighbour = np.divmod(codes, max(len(keywords), 1))
    return Edges(keywords[site], keywords[neighbour], on, np.zeros((1, len(codes)), np.float32))


def annotate(potentials: Potentials, known: Ints, by_rank: bool) -> Inference:
    """Marginals for the candidates, and the site's own chance for the other keywords.

    The five most probable are on or, unless `by_rank`, those above one half (eq. 13).
    """
    probability = _probabilities(potentials, known)
    worthy = (known == 0) & (probability >= (_LEAST_SUGGESTED if by_rank else 0.5))
    leading = np.zeros_like(worthy)
    np.put_along_axis(leading, best(np.where(worthy, probability, -1), SUGGESTED), True, axis=1)
    on = (known > 0) | (worthy & leading)
    return Inference(on, potentials.score(on, potentials.keywords), probability)


def _probabilities(potentials: Potentials, known: Ints) -> Floats:
    """A decided keyword is no variable: its edges are part of the other keywords' sites."""
    pairs = _as_pairs(potentials)
    given = potentials.score(known > 0, potentials.keywords)
    free = (known[pairs.picture, pairs.site] == 0) & (known[pairs.picture, pairs.neighbour] == 0)
    picture, site, neighbour, potential = pairs.where(free)
    linked = np.zeros(known.shape, bool)
    linked[picture, site] = True
    columns = best(given + _AHEAD * linked, CANDIDATES)
    # The extra place collects any edge whose end is not among the ten.
    count = columns.shape[1]
    places = np.full(known.shape, count)
    np.put_along_axis(places, columns, np.arange(count), axis=1)
    edges = np.zeros((len(known), count + 1, count + 1), np.float32)
    edges[picture, places[picture, site], places[picture, neighbour]] = potential
    exact = marginals(np.take_along_axis(given, columns, axis=1), edges[:, :count, :count])
    probability: Floats = scipy.special.expit(given)
    np.put_along_axis(probability, columns, exact, axis=1)
    return probability


def _as_pairs(potentials: Potentials) -> Pairs:
    edges = potentials.edges[EDGE_KIND]
    picture, edge = np.nonzero(edges.on)
    site, neighbour = potentials.keywords.searchsorted([edges.site, edges.neighbour])
    return Pairs(picture, site[edge], neighbour[edge], edges.on[picture, edge])
