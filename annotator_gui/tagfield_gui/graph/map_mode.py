"""The graph of the whole vocabulary: what is chosen, what is in focus, and which edges show."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from tagfield.graph import place_node
from tagfield.wording import counted
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.canvas import GraphCanvas
from tagfield_gui.graph.edge_card import EdgeCard
from tagfield_gui.graph.edge_controls import EdgeControls
from tagfield_gui.graph.map_scene import map_scene, neighbourhood_scene, past
from tagfield_gui.graph.node_card import NodeCard
from tagfield_gui.graph.overview_card import OverviewCard
from tagfield_gui.open_project import OpenProject

_READABLE_SCALE = 17


class MapMode(QObject):
    outdated = Signal()
    """The atlas should be surveyed again."""
    relation_typed = Signal(str)
    """The name of a keyword to `relate` the chosen one to."""

    def __init__(self, opened: OpenProject, canvas: GraphCanvas, atlas: Atlas) -> None:
        super().__init__(canvas)
        self._opened, self._canvas, self._atlas = opened, canvas, atlas
        self._chosen: tuple[int, ...] = ()
        self._centre: int | None = None
        """Both hold keywords, which outlast an atlas."""
        self._community: tuple[int, ...] = ()
        self.card, self.overview = QStackedWidget(), OverviewCard()
        self.card.addWidget(self.overview)
        self.overview.synonyms.chosen.connect(self._visit)
        self.overview.communities.chosen.connect(self._show_community)
        self.controls = EdgeControls()
        self.controls.measures.currentIndexChanged.connect(self.outdated)
        self.controls.slid.connect(self._slid)

    @cached_property
    def node(self) -> NodeCard:
        """Made when first wanted, like `edge`: making every card at once holds up the window."""
        card = NodeCard(self._opened)
        card.neighbours.chosen.connect(self._visit)
        card.closed.connect(self._close)
        card.focus_toggled.connect(lambda: self.activate(self._nodes[0]))
        card.relate.entered.connect(self.relation_typed)
        card.relate.left.connect(self._canvas.setFocus)
        self.card.addWidget(card)
        return card

    @cached_property
    def edge(self) -> EdgeCard:
        card = EdgeCard(self._opened)
        card.ends.chosen.connect(self._visit)
        card.closed.connect(self.escape)
        card.told_apart.connect(self.outdated)
        self.card.addWidget(card)
        return card

    def show(self, atlas: Atlas, reframe: bool = False) -> None:
        self._atlas, nodes = atlas, atlas.graph.nodes
        self._chosen = tuple(keyword for keyword in self._chosen if keyword in nodes)
        reframe |= self._centre is not None and self._centre not in nodes
        self._centre, self._community = self._centre if self._centre in nodes else None, ()
        self.controls.follow(atlas)
        self._draw(reframe)
        self._show_card()

    def pick(self, nodes: tuple[int, ...]) -> None:
        self._chosen, self._community = tuple(self._atlas.graph.keywords[list(nodes)].tolist()), ()
        if not np.isin(nodes, self._canvas.scene.lit).all():
            self._centre = None
            self._draw(reframe=True)
        self._canvas.choose(self._emphasised)
        self._show_card()

    def find(self, node: int) -> None:
        if self._nodes != (node,):
            self.pick((node,))
            self._canvas.reveal(node, _READABLE_SCALE if self._centre is None else 0)

    def relate(self, node: int) -> None:
        if self._nodes and self._nodes[0] != node:
            self._visit((self._nodes[0], node))

    def activate(self, node: int) -> None:
        keyword = int(self._atlas.graph.keywords[node])
        self._chosen, self._centre = (keyword,), None if keyword == self._centre else keyword
        self._draw(reframe=True)
        self._show_card()

    def escape(self) -> None:
        if len(self._chosen) == 2:
            self.pick(self._nodes[:1])
        else:
            self._close()

    def drop(self, node: int) -> None:
        if self._centre is None:
            graph, position = self._atlas.graph, self._canvas.scene.positions[node]
            self._atlas.layout.positions[node] = position
            self._opened.edit(lambda project: place_node(project, graph, node, position))

    def describe(self, nodes: tuple[int, ...]) -> str:
        graph = self._atlas.graph
        if len(nodes) == 1:
            return f"{graph.names[nodes[0]]}: {counted(int(graph.counts[nodes[0]]), 'picture')}"
        a, b = (graph.names[node] for node in nodes)
        return f"{a} and {b}: {counted(graph.pair(*nodes).both, 'picture')} with both"

    @property
    def _nodes(self) -> tuple[int, ...]:
        return tuple(self._atlas.graph.nodes[keyword] for keyword in self._chosen)

    @property
    def _emphasised(self) -> tuple[int, ...]:
        return self._community or self._nodes

    def _slid(self) -> None:
        self._draw()
        if not self._chosen:
            self._show_card()

    def _draw(self, reframe: bool = False) -> None:
        atlas, threshold = self._atlas, self.controls.threshold
        if self._centre is None:
            scene = map_scene(atlas, threshold)
        else:
            scene = neighbourhood_scene(atlas, threshold, atlas.graph.nodes[self._centre])
        self._canvas.present(scene, self._emphasised, reframe)

    def _show_card(self) -> None:
        atlas, had_focus = self._atlas, self.card.isAncestorOf(self.card.window().focusWidget())
        card: QWidget = self.overview
        match self._nodes:
            case (node,):
                card = self.node
                self.node.show_node(atlas, node, self._chosen == (self._centre,))
            case (first, second):
                card = self.edge
                self.edge.show_edge(atlas, first, second)
            case _:
                shown = past(atlas, self.controls.threshold).sum()
                self.overview.show_atlas(atlas, shown, self._community)
        if self.card.currentWidget() is not card:
            self.card.setCurrentWidget(card)
            if had_focus:
                self._canvas.setFocus()

    def _visit(self, nodes: tuple[int, ...]) -> None:
        self.pick(nodes)
        view = self._canvas.view
        if not view.camera.sees(view.spots[list(nodes)]).all():
            self._canvas.frame(np.array(nodes))

    def _show_community(self, nodes: tuple[int, ...]) -> None:
        self._centre, self._community = None, () if nodes == self._community else nodes
        self._draw()
        self._canvas.frame(np.array(nodes) if self._community else None)
        self._show_card()

    def _close(self) -> None:
        reframe = self._centre is not None or bool(self._community)
        self._chosen, self._centre, self._community = (), None, ()
        self._draw(reframe)
        self._show_card()
