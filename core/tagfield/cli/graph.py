"""`graph`."""

from pathlib import Path

import click
import numpy as np

from tagfield.cli.console import emit, print_result, print_table, progress_bar, warn
from tagfield.cli.options import PATH, NumberRange, on_project
from tagfield.errors import TagfieldError
from tagfield.exchange.destinations import destination
from tagfield.graph.concepts import ConceptGraph, concept_graph
from tagfield.graph.export import edge_facts, write_graphml
from tagfield.graph.layout import graph_layout
from tagfield.graph.links import GraphEdges, Measure, weigh
from tagfield.graph.synonyms import likely_synonyms
from tagfield.project import Project
from tagfield.wording import counted


@click.command()
@on_project
@click.option(
    "--edges",
    "measure",
    type=click.Choice(Measure, case_sensitive=False),
    default=Measure.CONDITIONAL,
    help="What weighs an edge.",
)
@click.option(
    "--threshold",
    type=NumberRange(0),
    help="The least probability or strength, or the greatest NGD.",
)
@click.option("--keyword", metavar="K", help="Only its edges.")
@click.option("--synonyms", is_flag=True, help="List likely synonyms, not edges.")
@click.option("--output", "-o", type=PATH, metavar="FILE", help="Write GraphML.")
def graph(
    folder: Path,
    measure: Measure,
    threshold: float | None,
    keyword: str | None,
    synonyms: bool,
    output: Path | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """List the concept graph's edges, strongest first, or write it as GraphML."""
    if output and synonyms:
        raise TagfieldError("--synonyms prints a list; -o writes the graph. Give one of them.")
    if output and output.suffix.lower() not in (".graphml", ".xml"):
        raise TagfieldError("-o writes a .graphml file. PNG and SVG are exported from the window.")
    with Project(folder, directory) as project:
        found = concept_graph(project)
        if found.left_out:
            warn(f"The {found.left_out:,} least used keywords are left out.")
        centre = None if keyword is None else project.vocabulary.require(keyword)
        if synonyms:
            _print_synonyms(project, found, centre, as_json)
            return
        with progress_bar() as progress:
            links = weigh(project, found, measure, progress)
        if threshold is not None:
            links = links.past(threshold)
        if centre is not None:
            ends = found.keywords[np.stack([links.source, links.target])]
            links = links.where((ends == centre).any(axis=0))
        if output:
            write_graphml(destination(project, output), found, graph_layout(project, found), links)
            _print_written(output, len(found.keywords), len(links.value), as_json)
        else:
            _print_edges(project, found, links, as_json)


def _print_written(output: Path, keywords: int, edges: int, as_json: bool) -> None:
    text = f"Wrote {counted(keywords, 'keyword')} and {counted(edges, 'edge')} to {output}."
    print_result({"output": str(output), "keywords": keywords, "edges": edges}, text, as_json)


def _print_edges(project: Project, found: ConceptGraph, links: GraphEdges, as_json: bool) -> None:
    paths = [project.vocabulary.path(keyword) for keyword in found.keywords.tolist()]
    edges = list(zip(links.source, links.target, edge_facts(found, links), strict=True))
    if as_json:
        for source, target, facts in edges:
            emit({"source": paths[source], "target": paths[target], **facts})
    elif not edges:
        print("There are no such edges. An edge joins keywords that are confirmed on one picture.")
    else:
        figures = ["conditional", "ngd"]
        if links.measure == Measure.LEARNED:
            figures.append("learned")
        rows = (
            [paths[source], paths[target], facts["pictures"]]
            + [f"{facts.get(name, np.inf):.2f}" for name in figures]
            for source, target, facts in edges
        )
        print_table(["source", "target", "pictures", *figures], rows)


def _print_synonyms(
    project: Project, found: ConceptGraph, centre: int | None, as_json: bool
) -> None:
    headings, path = ("keyword", "into", "reason"), project.vocabulary.path
    rows = [
        (path(pair.rarer), path(pair.commoner), pair.reason)
        for pair in likely_synonyms(project, found)
        if centre in (None, pair.rarer, pair.commoner)
    ]
    if as_json:
        for row in rows:
            emit(dict(zip(headings, row, strict=True)))
    elif rows:
        print_table(headings, rows)
    else:
        print("No two keywords look like synonyms.")
