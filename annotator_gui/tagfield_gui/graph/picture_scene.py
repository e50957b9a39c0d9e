"""The scene of one picture: site scores in the nodes, and what each edge adds or takes away."""

from collections.abc import Collection, Mapping

import numpy as np

from tagfield.arrays import Floats
from tagfield.graph import spread
from tagfield.learning import EdgeTerm, Sweep
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.inks import community_inks
from tagfield_gui.graph.scene import Badge, Key, Scene, Strokes
from tagfield_gui.theme import theme
from tagfield_gui.widgets.painting import Mark
from tagfield_gui.widgets.wording import chance, signed

_LEAST_DRAWN = 0.005
_STRONGEST = 13
_FULL_WEIGHT = 0.5
"""The least contribution that is drawn at full width."""


def staged(atlas: Atlas, nodes: list[int], standing: Mapping[int, Floats]) -> Floats:
    """The map, with `nodes` moved apart far enough to read the edges between them.

    Those that are `standing` somewhere already move no further than they must.
    """
    positions = atlas.layout.positions.copy()
    extent = max(np.ptp(positions, axis=0).max(), 20)
    middle = positions[nodes].mean(axis=0)
    starts = [standing.get(node, middle + 0.6 * (positions[node] - middle)) for node in nodes]
    positions[nodes] = spread(np.array(starts), 0.95 * extent / np.sqrt(max(len(nodes), 9)))
    return positions


def picture_scene(
    atlas: Atlas,
    positions: Floats,
    nodes: list[int],
    sweep: Sweep,
    flipped: Collection[int],
    chosen: int | None,
) -> Scene:
    """`flipped` and `chosen` are keywords."""
    graph, colours = atlas.graph, theme().colours
    names, badges = list(graph.names), {}
    for node in nodes:
        keyword = int(graph.keywords[node])
        at, supposed = sweep.keywords.searchsorted(keyword), keyword in flipped
        mark = {1: Mark.CONFIRMED, -1: Mark.REJECTED}.get(0 if supposed else sweep.known[at])
        badges[node] = Badge(signed(sweep.site_score[at], 1), bool(sweep.on[at]), mark, supposed)
        names[node] += ", flipped" if supposed else f" {chance(sweep.probability[at])}"
    keys = [
        Key("dot", colours.muted, "likely (on)"),
        Key("ring", colours.muted, "unlikely (off)"),
        Key("arrow", colours.positive, "adds"),
        Key("arrow", colours.negative, "takes away"),
        Key("dashes", colours.muted, "by being off"),
        Key("figure", colours.muted, "the picture itself (site score)"),
    ]
    if flipped:
        keys.append(Key("ring", colours.warning, "flipped, not saved"))
    inks, lit = community_inks(atlas.layout.communities), np.array(nodes, np.int64)
    return Scene(
        positions, 0.6 * atlas.sizes, inks, names, lit, _strokes(atlas, sweep, chosen), keys, badges
    )


def _strokes(atlas: Atlas, sweep: Sweep, chosen: int | None) -> Strokes:
    """The strongest edges, and all that bear on the chosen keyword."""
    nodes, colours = atlas.graph.nodes, theme().colours
    edges = [e for e in sweep.edges if e.site in nodes and e.neighbour in nodes]
    edges = sorted(
        (e for e in edges if abs(e.value) >= _LEAST_DRAWN), key=lambda e: -_interest(sweep, e)
    )
    learned = (abs(edge.value) for edge in edges if not edge.imposed)
    full = max([_FULL_WEIGHT, *learned])
    return Strokes.of(
        *(
            (
                nodes[edge.neighbour],
                nodes[edge.site],
                min(abs(edge.value) / full, 1) ** 0.7,
                colours.positive if edge.value > 0 else colours.negative,
                not edge.on,
                True,
                edge.imposed or signed(edge.value),
            )
            for rank, edge in enumerate(edges)
            if rank < _STRONGEST or edge.site == chosen
        )
    )


def _interest(sweep: Sweep, edge: EdgeTerm) -> float:
    """It matters little that one unlikely keyword holds back another."""
    likely = float(sweep.probability[sweep.keywords.searchsorted(edge.site)])
    return abs(edge.value) * (edge.on + likely)
