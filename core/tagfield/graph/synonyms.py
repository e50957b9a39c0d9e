"""Pairs of keywords that may mean the same, by their spelling and by how they are used."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from tagfield.arrays import Bools, Floats
from tagfield.graph.concepts import ConceptGraph
from tagfield.names import fold
from tagfield.project import Project
from tagfield.search.decided import where_any, where_decided
from tagfield.store.records import Picture, State
from tagfield.store.series import series_of
from tagfield.times import DAY

_LEAST_PICTURES = 5
_INSEPARABLE = 0.85
"""The share of each keyword's pictures that have the other."""
_SAME_COMPANY = 0.9
"""The cosine between two keywords' profiles of neighbours."""
_LEAST_COMPANY = 3
_LEAST_SHOOTS = 3
"""Or all that the collection has. One trip can fall into two."""
_SHOOT_SECONDS = 14 * DAY
_SHOOT_NUMBERS = 200

_Found = Iterator[tuple[int, int, str]]


@dataclass(frozen=True)
class Synonyms:
    rarer: int
    commoner: int
    """Both are keyword ids; this is the one to keep."""
    reason: str


def likely_synonyms(project: Project, graph: ConceptGraph) -> list[Synonyms]:
    """The surest first, without the pairs that a person has related or told apart already."""
    keywords = graph.keywords.tolist()
    settled = {frozenset(pair) for pair in project.catalog.distinct_pairs()}
    settled |= {frozenset((rule.keyword, rule.other)) for rule in graph.rules}
    found = []
    by_use = _on_several_shoots(project, graph, [*_inseparable(graph), *_interchangeable(graph)])
    for *nodes, reason in (*_spelled_alike(graph), *by_use):
        rarer, commoner = (keywords[n] for n in sorted(nodes, key=lambda n: (graph.counts[n], -n)))
        if (pair := frozenset((rarer, commoner))) not in settled and not graph.related(*nodes):
            settled.add(pair)
            found.append(Synonyms(rarer, commoner, reason))
    return found


def tell_apart(project: Project, pair: Synonyms) -> None:
    """Remember that two keywords are not the same."""
    first, second = (project.vocabulary.label(k) for k in (pair.rarer, pair.commoner))
    with project.edit(f"“{first}” and “{second}” are not synonyms") as edit:
        edit.tell_apart(pair.rarer, pair.commoner)


def _on_several_shoots(
    project: Project, graph: ConceptGraph, pairs: list[tuple[int, int, str]]
) -> _Found:
    """One shoot with both "India" and "tiger" on every picture is one meeting, not a habit."""
    if not pairs:
        return
    clock = project.captures().clock

    def shoots(flags: Bools) -> int:
        """Any three will do, and in a random order they are soon found."""
        seen = set()
        for picture in map(int, np.random.default_rng(0).permutation(np.flatnonzero(flags))):
            seen.add(_shoot(project.pictures[picture], clock[picture : picture + 1]))
            if len(seen) == _LEAST_SHOOTS:
                break
        return len(seen)

    @cache
    def shoots_of(keyword: int) -> int:
        return shoots(where_decided(project, keyword, State.CONFIRMED))

    wanted = shoots(where_any(project, State.CONFIRMED))
    for *nodes, reason in pairs:
        if min(map(shoots_of, graph.keywords[nodes].tolist())) >= wanted:
            yield nodes[0], nodes[1], reason


def _shoot(picture: Picture, clock: Floats) -> object:
    """Its fortnight or, for a picture without a time, its stretch of a folder."""
    if np.isfinite(clock).any():
        return clock[0] // _SHOOT_SECONDS
    return picture.directory, max(series_of(picture.file_name)[1], 0) // _SHOOT_NUMBERS


def _spelled_alike(graph: ConceptGraph) -> _Found:
    first: dict[str, int] = {}
    stems = [_bare(name) for name in graph.names]
    for node, stem in enumerate(stems):
        if stem and first.setdefault(stem, node) != node:
            yield first[stem], node, "They are spelled almost alike."
    for node, stem in enumerate(stems):
        for plural in (stem + "s", stem + "es", re.sub("y$", "ies", stem)):
            if len(stem) > 2 and plural != stem and plural in first:
                yield first[plural], node, "One looks like the plural of the other."


def _bare(name: str) -> str:
    """Without case, accents, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(name)))


def _inseparable(graph: ConceptGraph) -> _Found:
    pairs = sparse.triu(graph.together).tocoo()
    larger = np.maximum(graph.counts[pairs.row], graph.counts[pairs.col])
    close = np.flatnonzero((pairs.data >= _INSEPARABLE * larger) & (pairs.data >= _LEAST_PICTURES))
    for at in close[np.argsort(-pairs.data[close], kind="stable")]:
        reason = f"They nearly always go together: {pairs.data[at]:,} pictures have both."
        yield pairs.row[at], pairs.col[at], reason


def _interchangeable(graph: ConceptGraph) -> _Found:
    """Two people who each use their own word never use both, but add the same other keywords."""
    varied = np.diff(graph.together.indptr) >= _LEAST_COMPANY
    nodes = np.flatnonzero(varied & (graph.counts >= _LEAST_PICTURES))
    together = graph.together[nodes].astype(np.float32).toarray()
    # A common neighbour, such as the sky, says little.
    profiles = np.sqrt(together) * np.log((1 + graph.pictures) / (1 + graph.counts), dtype="f")
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True).clip(min=1e-9)
    likeness = np.triu(profiles @ profiles.T, 1) * (together[:, nodes] == 0)
    for a, b in sorted(np.argwhere(likeness >= _SAME_COMPANY), key=lambda at: -likeness[*at]):
        yield nodes[a], nodes[b], "They never meet, but go with the same other keywords."
