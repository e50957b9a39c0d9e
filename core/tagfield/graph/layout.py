"""The concept graph's layout, remembered so that it looks tomorrow as it does today."""

import threading
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tagfield.arrays import Bools, Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.graph.arrangement import LONER, Layout, affinities, arrange
from tagfield.graph.concepts import ConceptGraph
from tagfield.project import Project
from tagfield.store.snapshots import load_snapshot, save_snapshot

_FILE = "graph-layout.safetensors"
"""Beside the cache and not in it, since it holds the nodes that a person has dragged."""
_WRITING = threading.Lock()


@dataclass(frozen=True)
class _Places:
    """Of the keywords that have had an edge or were dragged."""

    keywords: Ints
    layout: Layout
    dragged: Bools


def graph_layout(project: Project, graph: ConceptGraph, afresh: bool = False) -> Layout:
    """The remembered layout with newcomers fitted in, or `afresh` a new one.

    When the newcomers outnumber the rest, all but the dragged nodes are arranged again.
    """
    ties = _ties(graph)
    with _WRITING:
        before, dragged = _recalled(project, graph, forget=afresh)
        newcomers = (np.diff(ties.indptr) > 0) & (before.communities == LONER)
        if newcomers.sum() > (before.communities != LONER).sum():
            positions = np.where(dragged[:, None], before.positions, np.nan)
            before = Layout(positions, np.full(len(dragged), LONER))
        layout = arrange(ties, graph.counts, before)
        if afresh or newcomers.any():
            with suppress(TagfieldError, OSError):  # The graph is of use even if it is forgotten.
                _remember(project, graph, layout, dragged)
    return layout


def place_node(project: Project, graph: ConceptGraph, node: int, position: Floats) -> None:
    """Remember where a person has dragged a node."""
    with _WRITING:
        layout, dragged = _recalled(project, graph)
        layout.positions[node], dragged[node] = position, True
        _remember(project, graph, layout, dragged)


def _ties(graph: ConceptGraph) -> sparse.csr_array:
    """A child also stays near its parent, though no edge joins them."""
    ends = np.array(list(graph.parents.items()), np.int64).reshape(-1, 2).T
    family = sparse.csr_array((np.full(ends.shape[1], 0.5), tuple(ends)), graph.together.shape)
    return affinities(graph.together, graph.counts) + family + family.T


def _recalled(project: Project, graph: ConceptGraph, forget: bool = False) -> tuple[Layout, Bools]:
    layout, dragged = Layout.blank(len(graph.keywords)), np.zeros(len(graph.keywords), bool)
    if not forget and (places := load_snapshot(project.directory / _FILE, _Places)):
        _, nodes, at = np.intersect1d(graph.keywords, places.keywords, return_indices=True)
        layout.positions[nodes] = places.layout.positions[at]
        layout.communities[nodes] = places.layout.communities[at]
        dragged[nodes] = places.dragged[at]
    return layout, dragged


def _remember(project: Project, graph: ConceptGraph, layout: Layout, dragged: Bools) -> None:
    kept = dragged | (layout.communities != LONER)
    settled = Layout(layout.positions[kept], layout.communities[kept])
    save_snapshot(project.directory / _FILE, _Places(graph.keywords[kept], settled, dragged[kept]))
