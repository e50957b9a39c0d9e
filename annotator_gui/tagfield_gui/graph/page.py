"""The graph's page: a bar of controls, the canvas with its legend, and a card beside them."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QLineEdit,
    QMenu,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QWidget,
)

from tagfield.errors import TagfieldError
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.canvas import ZOOM_STEP, GraphCanvas
from tagfield_gui.graph.cards import CARD_WIDTH
from tagfield_gui.graph.exporting import FORMATS, export_graph
from tagfield_gui.graph.legend import Legend
from tagfield_gui.graph.map_mode import MapMode
from tagfield_gui.graph.map_scene import past
from tagfield_gui.graph.picture_mode import PictureMode
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import action, icon_button
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.layouts import horizontal, is_low, is_narrow
from tagfield_gui.widgets.neighbours import NeighbourStrips
from tagfield_gui.widgets.pages import Pages


class GraphPage(QWidget):
    """It hands the canvas, and what the person does on it, to one mode at a time."""

    def __init__(self, opened: OpenProject, atlas: Atlas, parent: QWidget) -> None:
        super().__init__(parent)
        self._opened, self.atlas = opened, atlas
        self.canvas, self.legend = GraphCanvas(opened), Legend()
        self.neighbours = NeighbourStrips(opened, side_by_side=True)
        self.map = MapMode(opened, self.canvas, atlas)
        self._controls, self.cards = Pages(), QStackedWidget()
        self.cards.setFixedWidth(CARD_WIDTH)
        self._mount(self.map)
        grid = QGridLayout(self)
        grid.setSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self._bar(), 0, 0, 1, 2)
        grid.addWidget(self.canvas, 1, 0)
        grid.addWidget(self._foot(), 2, 0)
        self._below = QWidget()
        horizontal(self._below, spacing=0).addWidget(self.neighbours)
        grid.addWidget(self._below, 3, 0, 1, 2)
        grid.addWidget(self.cards, 1, 1, 2, 1)
        grid.setRowStretch(1, 1)
        self._connect()

    @cached_property
    def picture(self) -> PictureMode:
        """Made when first wanted, so that the map appears without holding up the window."""
        mode = PictureMode(self._opened, self.canvas, self.atlas, self.neighbours)
        self._mount(mode)
        self.setTabOrder(self.modes, mode.earlier)
        self.setTabOrder(mode.earlier, mode.later)
        return mode

    @property
    def shows_picture(self) -> bool:
        return self.modes.currentIndex() == 1

    @property
    def mode(self) -> MapMode | PictureMode:
        return self.picture if self.shows_picture else self.map

    def show_atlas(self, atlas: Atlas, reframe: bool) -> None:
        is_first, self.atlas = self.atlas is atlas, atlas
        self.mode.show(atlas, reframe or is_first)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_picture()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The inspector shows the same neighbours, so they are the first to give way."""
        self._below.setHidden(is_low(self))

    def _mount(self, mode: MapMode | PictureMode) -> None:
        self._controls.addWidget(mode.controls)
        self.cards.addWidget(mode.card)

    def _bar(self) -> QFrame:
        self.modes = QTabBar(expanding=False, usesScrollButtons=False)
        self.modes.setAccessibleName("What the graph shows")
        self.modes.addTab("All keywords")
        self.modes.addTab("This picture")
        self.search = KeywordField(self._opened, "Find…", creates=False)
        self.search.setAccessibleName("Find a keyword")
        self.search.addAction(
            theme().icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition
        )
        self.search.setMinimumWidth(80)
        self.search.setMaximumWidth(220)
        self.menu = QMenu(self)
        for suffix, name in FORMATS.items():
            self.menu.addAction(action(self, f"Export as {name}…", partial(self._export, suffix)))
        export = icon_button("export-variant", "Export the graph", lambda: None)
        export.setMenu(self.menu)
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.card_switch = icon_button("dock-right", "Show the card", self._switch_card)
        self.card_switch.setCheckable(True)
        self.card_switch.setChecked(True)
        bar = QFrame()
        bar.setProperty("role", "bar")
        row = horizontal(bar, spacing=6, margins=(4, 0, 6, 0))
        row.addWidget(self.modes)
        row.addWidget(self._controls, 3)
        row.addWidget(self.search, 1)
        row.addWidget(export)
        row.addWidget(self.card_switch)
        return bar

    def _foot(self) -> QFrame:
        canvas, foot = self.canvas, QFrame()
        foot.setProperty("role", "canvas")
        row = horizontal(foot, spacing=0, margins=(0, 2, 4, 2))
        row.addWidget(self.legend, 1)
        for button in (
            icon_button("minus", "Zoom out (-)", lambda: canvas.zoom(1 / ZOOM_STEP)),
            icon_button("plus", "Zoom in (+)", lambda: canvas.zoom(ZOOM_STEP)),
            icon_button("fit-to-screen-outline", "Fit all (0)", canvas.frame),
        ):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(button)
        return foot

    def _connect(self) -> None:
        canvas, opened = self.canvas, self._opened
        canvas.describe = lambda nodes: self.mode.describe(nodes)
        canvas.presented.connect(lambda: self.legend.set_keys(canvas.scene.keys))
        canvas.picked.connect(self._pick)
        canvas.activated.connect(lambda node: self.mode.activate(node))
        canvas.moved.connect(lambda node: self.mode.drop(node))
        canvas.escaped.connect(lambda: self.mode.escape())
        canvas.stepped.connect(self._step)
        self.modes.currentChanged.connect(self._switch_mode)
        self.search.entered.connect(lambda text: self._look_up(text, self.mode.find))
        self.map.relation_typed.connect(lambda text: self._look_up(text, self.map.relate))
        self.search.left.connect(canvas.setFocus)
        opened.focus.keyword_changed.connect(self._follow_keyword)
        opened.focus.selection_changed.connect(self._follow_picture)
        opened.scores_changed.connect(self._follow_picture)
        theme().changed.connect(self._recolour)

    def _pick(self, nodes: tuple[int, ...]) -> None:
        self.mode.pick(tuple(nodes))
        if len(nodes) == 1:
            self._opened.focus.set_keyword(int(self.atlas.graph.keywords[nodes[0]]))

    def _step(self, by: int) -> None:
        if self.shows_picture:
            self.picture.step(by)

    def _look_up(self, text: str, then: Callable[[int], None]) -> None:
        try:
            keyword = self._opened.project.vocabulary.require(text)
        except TagfieldError as error:
            self._opened.notify(str(error))
            return
        if (node := self.atlas.graph.nodes.get(keyword)) is None:
            self._opened.notify(f"“{text}” is not among the keywords that the graph holds.")
        else:
            then(node)
            self.canvas.setFocus()

    def _follow_keyword(self) -> None:
        node = self.atlas.graph.nodes.get(self._opened.focus.keyword or 0)
        if self.isVisible() and node is not None:
            self.mode.find(node)

    def _follow_picture(self) -> None:
        if self.isVisible() and self.shows_picture:
            self.picture.ask()

    def _switch_mode(self, index: int) -> None:
        self.picture.leave()
        self._controls.setCurrentIndex(index)
        self.cards.setCurrentIndex(index)
        if is_narrow(self):  # The inspector is about to take the card's room, or to give it back.
            self.card_switch.setChecked(not self.shows_picture)
            self._switch_card()
        self.mode.show(self.atlas, reframe=True)

    def _switch_card(self) -> None:
        self.cards.setVisible(self.card_switch.isChecked())

    def _recolour(self) -> None:
        self.mode.show(self.atlas)

    def _export(self, suffix: str) -> None:
        links = self.atlas.links.where(past(self.atlas, self.map.controls.threshold))
        export_graph(self._opened, self.canvas, self.atlas, links, suffix)
