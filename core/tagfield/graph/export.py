"""The concept graph as GraphML, for Gephi, Cytoscape, yEd and NetworkX."""

from pathlib import Path

from tagfield.formats.text import NOT_IN_XML
from tagfield.graph.arrangement import Layout
from tagfield.graph.concepts import ConceptGraph
from tagfield.graph.links import GraphEdges, Measure
from tagfield.runtime.atomic import replacing


def xml_safe(text: str) -> str:
    """XML cannot hold control characters, not even escaped."""
    return NOT_IN_XML.sub("\ufffd", text)


def edge_facts(graph: ConceptGraph, links: GraphEdges) -> list[dict[str, float]]:
    """For each edge: its pictures, P(target | source), its NGD, and any learned strength."""
    both = graph.both(links.source, links.target)
    columns = {
        "pictures": both,
        "conditional": both / graph.counts[links.source].clip(min=1),
        "ngd": graph.ngd(links.source, links.target),
    }
    if links.measure == Measure.LEARNED:
        columns["learned"] = links.value
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    # Keywords that never meet have an infinite NGD, which neither JSON nor GraphML can hold.
    return [
        {name: value for name, value in zip(columns, row, strict=True) if value != float("inf")}
        for row in rows
    ]


def write_graphml(path: Path, graph: ConceptGraph, layout: Layout, links: GraphEdges) -> None:
    """Nodes go by keyword id. A rule is an attribute of its edge, which is added if need be."""
    import networkx as nx  # Slow to import, and seldom needed.

    drawn = nx.DiGraph() if links.directed else nx.Graph()
    drawn.graph["measure"] = str(links.measure)
    keywords = graph.keywords.tolist()
    for node, (x, y) in enumerate(layout.positions.tolist()):
        drawn.add_node(
            keywords[node],
            label=xml_safe(graph.names[node]),
            pictures=int(graph.counts[node]),
            community=int(layout.communities[node]),
            x=x,
            y=y,
        )
    edges = zip(links.source, links.target, links.strength, edge_facts(graph, links), strict=True)
    for source, target, strength, facts in edges:
        drawn.add_edge(keywords[source], keywords[target], weight=float(strength), **facts)
    for rule in graph.rules:
        drawn.add_edge(rule.keyword, rule.other, rule=str(rule.kind))
    with replacing(path) as draft:
        nx.write_graphml_xml(drawn, draft, named_key_ids=True)
