"""The concept graph's edges, weighed in one of three ways."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from scipy import sparse

from tagfield.arrays import Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.graph.concepts import ConceptGraph
from tagfield.learning.evidence import gather_evidence
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.row_sets import distinct
from tagfield.runtime.parallel import blocks

_EXAMPLES_AVERAGED = 8
_SITES_AT_ONCE = 32


class Measure(StrEnum):
    CONDITIONAL = "conditional"
    NGD = "ngd"
    LEARNED = "learned"


@dataclass(frozen=True, eq=False)
class GraphEdges:
    """The edges under one measure, strongest first. Each array is (edges,)."""

    measure: Measure
    source: Ints
    target: Ints
    value: Floats
    """P(target | source), the NGD, or what the source being on adds to the target's score."""

    @property
    def directed(self) -> bool:
        return self.measure != Measure.NGD

    @cached_property
    def strength(self) -> Floats:
        """From 0 to 1, whatever the measure."""
        if self.measure == Measure.NGD:
            return (1 - self.value).clip(0, 1)
        if self.measure == Measure.LEARNED and len(self.value):
            return np.sqrt(np.abs(self.value) / np.abs(self.value).max())
        return self.value

    def value_at(self, strength: float) -> float:
        if self.measure == Measure.LEARNED:
            return strength**2 * float(np.abs(self.value).max(initial=0))
        return 1 - strength if self.measure == Measure.NGD else strength

    def where(self, keep: np.ndarray) -> "GraphEdges":
        return GraphEdges(self.measure, self.source[keep], self.target[keep], self.value[keep])

    def past(self, threshold: float) -> "GraphEdges":
        """Those with an NGD of at most `threshold`, or any other value of at least that size."""
        size = np.abs(self.value)
        return self.where(size <= threshold if self.measure == Measure.NGD else size >= threshold)


def weigh(
    project: Project, graph: ConceptGraph, measure: Measure, progress: Progress = silent
) -> GraphEdges:
    if measure == Measure.LEARNED:
        links = _learned(project, graph, progress)
    else:
        pairs = (sparse.triu(graph.together) if measure == Measure.NGD else graph.together).tocoo()
        source, target = pairs.row.astype(np.int64), pairs.col.astype(np.int64)
        shares = pairs.data / graph.counts[source]
        value = graph.ngd(source, target) if measure == Measure.NGD else shares
        links = GraphEdges(measure, source, target, value)
    return links.where(np.lexsort((-graph.counts[links.source], -links.strength)))


def _learned(project: Project, graph: ConceptGraph, progress: Progress) -> GraphEdges:
    """An edge can depend on the picture, so this is its mean over examples of its site."""
    if not project.settings.features or (trained := project.trainer.trained) is None:
        raise TagfieldError("There are no learned edges until the model has been trained.")
    evidence = gather_evidence(project, progress)
    labels, size = evidence.labels, len(graph.keywords)
    examples = {k: labels.positives(k)[:_EXAMPLES_AVERAGED] for k in labels.keywords.tolist()}
    taught = np.array([k for k, rows in examples.items() if len(rows) and k in graph.nodes], int)
    lifts = sparse.csr_array((size, size))
    for done, sites in enumerate(blocks(taught, _SITES_AT_ONCE)):
        progress("Weighing edges", done * _SITES_AT_ONCE, len(taught))
        rows = distinct(np.concatenate([examples[site] for site in sites.tolist()]))
        own = labels.taught(rows, sites) > 0
        for edges in trained.field.potentials(evidence, rows, sites).edges.values():
            edges = edges.where(np.isin(edges.neighbour, graph.keywords))
            weights = own[:, sites.searchsorted(edges.site)]
            lift = ((edges.on - edges.off) * weights).sum(axis=0) / weights.sum(axis=0)
            ends = graph.keywords.searchsorted([edges.neighbour, edges.site])
            lifts += sparse.csr_array((lift, tuple(ends)), shape=lifts.shape)
    found = lifts.tocoo()
    return GraphEdges(Measure.LEARNED, found.row, found.col, found.data).where(found.data != 0)
