"""Beside the map while no keyword is chosen: its communities, and likely synonyms."""

import numpy as np
from PySide6.QtCore import Signal

from tagfield.wording import counted
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.cards import Card, CardRow, Rows, title
from tagfield_gui.graph.geometry import MOST_STROKES
from tagfield_gui.graph.inks import community_inks
from tagfield_gui.widgets.controls import button, label

_MOST_COMMUNITIES = 40
_MOST_SYNONYMS = 20


class OverviewCard(Card):
    rearranged = Signal()

    def __init__(self) -> None:
        super().__init__("Overview of the graph")
        self.heading, self.summary = title(), label("", "muted", wrap=True)
        self.communities = Rows("Communities", "Community", "Size")
        self.synonyms = Rows("Likely synonyms", "Likely synonyms")
        self.arrange = button("Arrange afresh", self.rearranged.emit)
        self.arrange.setToolTip("Find new communities and places, also for nodes that you dragged")
        self.add(self.heading, self.summary, self.communities, self.synonyms, 4, self.arrange)

    def show_atlas(self, atlas: Atlas, edges_shown: int, chosen: tuple[int, ...]) -> None:
        graph, communities = atlas.graph, atlas.communities
        self.heading.setText(counted(len(graph.names), "keyword"))
        self.summary.setText(_summary(atlas, edges_shown))
        inks = community_inks(np.array(list(communities), int))
        rows = [
            CardRow(nodes, (atlas.community_name(number), f"{len(nodes):,}"), ink)
            for (number, nodes), ink in zip(communities.items(), inks.tolist(), strict=True)
        ]
        self.communities.fill(rows[:_MOST_COMMUNITIES], chosen)
        pairs = {(graph.nodes[p.rarer], graph.nodes[p.commoner]): p.reason for p in atlas.synonyms}
        rows = [
            CardRow((a, b), (f"{graph.names[a]} ≈ {graph.names[b]}",), hint=reason)
            for (a, b), reason in pairs.items()
        ]
        self.synonyms.fill(rows[:_MOST_SYNONYMS])


def _summary(atlas: Atlas, shown: int) -> str:
    edges = len(atlas.links.value)
    if atlas.problem:
        return atlas.problem
    if not atlas.graph.together.nnz:
        return "Confirm two keywords on one picture, and an edge will join them here."
    text = f"{shown:,} of {counted(edges, 'edge')} pass the slider"
    if shown > MOST_STROKES:
        text += f"; the strongest {MOST_STROKES:,} in view are drawn"
    if atlas.graph.left_out:
        text += f". The {atlas.graph.left_out:,} least used keywords are left out"
    return f"{text}. Click a keyword or an edge; scroll to zoom."
