"""The scenes of the whole vocabulary: the map, and one keyword's neighbourhood."""

from dataclasses import replace

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.graph import Measure, around
from tagfield.store.records import RuleKind
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.inks import community_inks
from tagfield_gui.graph.scene import Key, Scene, Strokes
from tagfield_gui.theme import theme
from tagfield_gui.widgets.wording import signed

_EDGE_KEYS = {
    Measure.CONDITIONAL: ("arrow", "often comes with"),
    Measure.NGD: ("line", "close by NGD"),
    Measure.LEARNED: ("arrow", "raises the score of"),
}
_WELL_SUPPORTED = 40
"""An edge with fewer pictures than this is drawn fainter."""
_MOST_EDGES = 20_000
"""In a scene, which is made at each step of the slider. Far fewer are ever drawn at once."""
_NEIGHBOURS = (8, 18)
"""The least and the most that a neighbourhood shows."""
_RING = 16


def map_scene(atlas: Atlas, threshold: float) -> Scene:
    return _scene(atlas, atlas.by_use, past(atlas, threshold))


def neighbourhood_scene(atlas: Atlas, threshold: float, centre: int) -> Scene:
    """The neighbours stand in a ring, each on the side where it lies on the map."""
    links, strong = atlas.links, past(atlas, threshold)
    touching = (links.source == centre) | (links.target == centre)
    edges = np.flatnonzero(touching)
    edges = edges[np.lexsort((-atlas.support[edges], ~strong[edges]))]
    others = links.source[edges] + links.target[edges] - centre
    count = np.clip(len(set(others[strong[edges]].tolist())), *_NEIGHBOURS)
    ring = np.array(list(dict.fromkeys(others.tolist()))[:count], np.int64)
    lit = np.concatenate([[centre], ring])
    inside = np.isin(links.source, lit) & np.isin(links.target, lit)
    # A neighbour that has no strong edge to the centre keeps its strongest.
    strongest = np.zeros(len(strong), bool)
    strongest[edges[np.unique(others, return_index=True)[1]]] = True
    scene = _scene(atlas, lit, inside & (strong | strongest), captions=touching)
    positions = scene.positions.copy()
    positions[ring] = around(positions[centre], positions[ring], _RING)
    sizes = scene.sizes.copy()
    sizes[lit] += 0.25
    return replace(scene, positions=positions, sizes=sizes)


def past(atlas: Atlas, threshold: float) -> Bools:
    """(edges,) Which reach the strength `threshold`."""
    return atlas.links.strength >= threshold - 1e-6


def value_text(measure: Measure, value: float) -> str:
    if measure == Measure.LEARNED:
        return signed(value)
    return f"{value:.2f}" if measure == Measure.NGD else f"{value:.0%}"


def _scene(atlas: Atlas, lit: Ints, shown: Bools, captions: Bools | None = None) -> Scene:
    inks, colours = community_inks(atlas.layout.communities), theme().colours
    ruled = _stated_strokes(atlas, inks)
    ruled = ruled[np.isin(ruled.source, lit) & np.isin(ruled.target, lit)]
    strokes = ruled + _link_strokes(atlas, inks, np.flatnonzero(shown & ~_muted(atlas)), captions)
    glyph, meaning = _EDGE_KEYS[atlas.links.measure]
    keys = [
        Key("sizes", colours.muted, "size: pictures"),
        Key("dot", community_inks(np.zeros(1, int))[0], "colour: community"),
        Key(glyph, colours.muted, meaning),
    ]
    if (atlas.links.value[shown] < 0).any():
        keys.append(Key("arrow", colours.negative, "lowers it"))
    stated = {rule.kind for rule in atlas.graph.rules}
    keys += [Key("dashes", _rule_ink(kind), str(kind)) for kind in RuleKind if kind in stated]
    if atlas.graph.parents:
        keys.append(Key("dashes", community_inks(np.zeros(1, int))[0], "parent and child"))
    return Scene(atlas.layout.positions, atlas.sizes, inks, atlas.graph.names, lit, strokes, keys)


def _link_strokes(atlas: Atlas, inks: np.ndarray, edges: Ints, captions: Bools | None) -> Strokes:
    links, communities = atlas.links, atlas.layout.communities
    support = np.clip(np.log1p(atlas.support[edges]) / np.log1p(_WELL_SUPPORTED), 0.15, 1)
    weight = np.sqrt(links.strength[edges]) * support
    if captions is None:
        within = communities[links.source[edges]] == communities[links.target[edges]]
        weight *= np.where(within, 1, 0.55)
    heaviest = np.argsort(-weight, kind="stable")[:_MOST_EDGES]
    edges, weight = edges[heaviest], weight[heaviest]
    source, target, value = links.source[edges], links.target[edges], links.value[edges]
    texts = np.full(len(edges), "", object)
    if captions is not None:
        texts[captions[edges]] = [value_text(links.measure, v) for v in value[captions[edges]]]
    ink = np.where(value < 0, theme().colours.negative, inks[source])
    solid, arrows = np.zeros(len(edges), bool), np.full(len(edges), links.directed)
    return Strokes(source, target, weight, ink, solid, arrows, texts)


def _stated_strokes(atlas: Atlas, inks: np.ndarray) -> Strokes:
    """The person's rules and hierarchy."""
    nodes = atlas.graph.nodes
    rules = (
        (nodes[keyword], nodes[other], 1, _rule_ink(kind), True, kind == RuleKind.IMPLIES, "")
        for kind, keyword, other in atlas.graph.rules
    )
    parents = ((a, b, 0.45, inks[a], True, False, "") for a, b in atlas.graph.parents.items())
    return Strokes.of(*rules, *parents)


def _rule_ink(kind: RuleKind) -> str:
    token = {RuleKind.IMPLIES: "positive", RuleKind.EXCLUDES: "negative", RuleKind.MUTED: "muted"}
    return theme().colour(token[kind]).name()


def _muted(atlas: Atlas) -> Bools:
    graph, links = atlas.graph, atlas.links
    muted = np.zeros(len(links.value), bool)
    for kind, *keywords in graph.rules:
        if kind == RuleKind.MUTED:
            ends = [graph.nodes[keyword] for keyword in keywords]
            muted |= np.isin(links.source, ends) & np.isin(links.target, ends)
    return muted
