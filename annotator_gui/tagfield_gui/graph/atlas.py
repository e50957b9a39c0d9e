"""All that the graph view needs of a project, gathered off the window's thread."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.graph import (
    LONER,
    ConceptGraph,
    GraphEdges,
    Layout,
    Measure,
    Synonyms,
    concept_graph,
    graph_layout,
    likely_synonyms,
    weigh,
)
from tagfield.project import Project


@dataclass(frozen=True, eq=False)
class Atlas:
    graph: ConceptGraph
    layout: Layout
    links: GraphEdges
    support: Ints
    """(edges,) How many pictures have both ends."""
    synonyms: list[Synonyms]
    problem: str
    """Why there are no links under the chosen measure, or empty."""

    @cached_property
    def by_use(self) -> Ints:
        """The nodes, the most used first."""
        return np.argsort(-self.graph.counts, kind="stable")

    @cached_property
    def sizes(self) -> Floats:
        counts = self.graph.counts
        return 0.27 + 1.3 * np.sqrt(counts / max(counts.max(initial=0), 20))

    @cached_property
    def communities(self) -> dict[int, tuple[int, ...]]:
        """The nodes of each, the most used first. The loners come last."""
        of = self.layout.communities[self.by_use]
        numbers = sorted(set(of.tolist()), key=lambda number: (number == LONER, number))
        return {number: tuple(self.by_use[of == number].tolist()) for number in numbers}

    def community_name(self, community: int) -> str:
        if community == LONER:
            return "No edges yet"
        return ", ".join(self.graph.names[node] for node in self.communities[community][:3])


def survey(project: Project, measure: Measure, afresh: bool = False) -> Atlas:
    graph, problem = concept_graph(project), ""
    layout = graph_layout(project, graph, afresh)
    try:
        links = weigh(project, graph, measure)
    except TagfieldError as error:
        nothing = np.empty(0, np.int64)
        links, problem = GraphEdges(measure, nothing, nothing, np.empty(0)), str(error)
    support = graph.both(links.source, links.target)
    return Atlas(graph, layout, links, support, likely_synonyms(project, graph), problem)
