"""The concept graph, driven by the pointer and the keys."""

import threading
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QFileDialog, QLabel, QWidget

from tagfield.editing.keywords import add_rule
from tagfield.editing.merging import remove
from tagfield.editing.tagging import tag
from tagfield.graph.concepts import concept_graph
from tagfield.graph.layout import graph_layout
from tagfield.store.records import Picture, Rule, RuleKind
from tagfield_gui.graph import frame, surface
from tagfield_gui.graph.painting import paint_scene
from tagfield_gui.graph.view import GraphView

Key, Held, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, view, opened, qtbot, settle):
        self.view, self.opened, self._qtbot, self._settle = view, opened, qtbot, settle

    def __getattr__(self, name):
        return getattr(self.view.page, name)

    def rest(self):
        self._settle(self.opened)
        self._qtbot.waitUntil(lambda: self.canvas.view is self.canvas._goal)
        self.canvas.repaint()
        self._settle(self.opened)

    def keyword(self, name):
        return self.opened.project.vocabulary.require(name)

    def node(self, name):
        return self.atlas.graph.names.index(name)

    def names(self, nodes):
        return {self.atlas.graph.names[node] for node in nodes}

    def spot(self, name):
        return QPointF(*self.canvas.view.spots[self.node(name)]).toPoint()

    def edges(self):
        names, strokes = self.atlas.graph.names, self.canvas.scene.strokes
        ends = zip(strokes.source, strokes.target, strict=True)
        return {(names[a], names[b]): at for at, (a, b) in enumerate(ends)}

    def click(self, target, held=Held.NoModifier, at=None):
        """A keyword's node by name, or a widget."""
        widget, at = (self.canvas, self.spot(target)) if isinstance(target, str) else (target, at)
        self._qtbot.mouseClick(widget, LEFT, held, at or QPoint(9, widget.height() // 2))
        self.rest()

    def click_row(self, rows, text):
        item = rows.findItems(text, Qt.MatchFlag.MatchContains)[0]
        self.click(rows.viewport(), at=rows.visualItemRect(item).center())

    def drag(self, start, by):
        self._qtbot.mousePress(self.canvas, LEFT, pos=start)
        self._qtbot.mouseMove(self.canvas, start + by)
        self._qtbot.mouseRelease(self.canvas, LEFT, pos=start + by)
        self.rest()

    def edit(self, work):
        self.opened.edit(work)
        self.rest()

    def open_picture(self, name):
        self.opened.focus.select([self.opened.project.picture(name).id])
        self.click(self.modes, at=self.modes.tabRect(1).center())

    def on(self):
        return self.names(node for node, badge in self.canvas.scene.badges.items() if badge.on)


@pytest.fixture
def graph(qtbot, opened, settle, monkeypatch):
    monkeypatch.setattr(surface, "_GLIDE_MILLISECONDS", 1)
    qtbot.addWidget(view := GraphView(opened))
    view.resize(720, 620)
    with qtbot.waitActive(view):
        view.show()
        view.activateWindow()
    view.setFocus()
    settle(opened)
    driver = Driver(view, opened, qtbot, settle)
    if view.page:
        driver.rest()
    return driver


@pytest.mark.parametrize("folder", ["bare"], indirect=True)
def test_it_says_what_to_do_and_then_works_without_features(graph, press):
    assert graph.view.empty.isVisible() and graph.view.empty.button.isVisible()
    (picture,) = graph.opened.project.pictures.save([Picture(0, "sea/sea-0.png")])
    graph.edit(lambda project: tag(project, [picture.id], confirm=["<b>R&D</b>", "sea"]))
    assert graph.edges().keys() == {("<b>R&D</b>", "sea"), ("sea", "<b>R&D</b>")}
    graph.click("<b>R&D</b>")
    assert graph.map.node.heading.text() == "<b>R&D</b>"
    assert {each.textFormat() for each in graph.cards.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }
    graph.map.controls.measures.setFocus()
    press(Key.Key_End)
    assert "until the model has been trained" in graph.atlas.problem
    graph.open_picture("sea/sea-0.png")
    assert "no features" in graph.picture.card.note.text()


def test_a_node_shows_its_pictures_quality_and_neighbours(graph):
    graph.click("sand")
    card, project = graph.map.node, graph.opened.project
    assert graph.opened.focus.keyword == graph.keyword("sand")
    assert card.count.text() == "Confirmed on 7 pictures"
    assert {project.pictures[p].path[:5] for p in card.best.strips[0].pictures} == {"beach"}
    assert "of 7 unseen examples" in card.figures.text()
    assert {row.cells for row in card.neighbours.rows} == {
        ("sky", "7", "100%"),
        ("sun", "7", "100%"),
    }
    graph.click(card.show_all)
    assert len(graph.opened.focus.pictures) == 7


def test_an_edge_shows_its_counts_and_can_be_muted(graph):
    stroke = graph.canvas.scene.strokes[[graph.edges()["grass", "sky"]]]
    graph.click(graph.canvas, at=QPointF(*graph.canvas.view.along(stroke, [0.5])[0, 0]).toPoint())
    card, catalog = graph.map.edge, graph.opened.project.catalog
    assert [row.cells for row in card.ends.rows] == [("grass", "7", "100%"), ("sky", "21", "33%")]
    assert f"NGD {np.log(3) / np.log(4):.2f}" in card.facts.text()
    graph.click(card.show_all)
    assert len(graph.opened.focus.pictures) == 7
    graph.click(card.rules[3])
    assert catalog.rules() == [Rule(RuleKind.MUTED, graph.keyword("grass"), graph.keyword("sky"))]
    assert ("sky", "grass") not in graph.edges()
    graph.click(card.rules[3])
    assert catalog.rules() == []


def test_keywords_that_never_met_can_be_given_a_rule(graph, press):
    sun, moon, catalog = graph.keyword("sun"), graph.keyword("moon"), graph.opened.project.catalog
    graph.click("sun")
    graph.map.node.relate.setFocus()
    press("moon", Key.Key_Return)
    graph.click(graph.map.edge.rules[2])
    assert catalog.rules() == [Rule(RuleKind.EXCLUDES, sun, moon)]
    graph.click("moon")
    graph.click("sun", Held.ShiftModifier)
    assert graph.map.edge.rules[2].isChecked()
    graph.click(graph.map.edge.rules[0])
    assert catalog.rules() == [Rule(RuleKind.IMPLIES, moon, sun)]
    assert [box.isChecked() for box in graph.map.edge.rules] == [True, False, False, False]


def test_the_measure_and_the_slider_choose_the_edges(graph, press):
    assert len(graph.edges()) == 12
    graph.map.controls.slider.setFocus()
    press(*[Key.Key_PageUp] * 5)
    assert graph.map.controls.reading.text() == "≥ 50%"
    assert len(graph.edges()) == 8 and ("sky", "sand") not in graph.edges()
    graph.map.controls.measures.setFocus()
    press(Key.Key_Down)
    assert len(graph.edges()) == 6 and not graph.canvas.scene.strokes.arrow.any()
    press(Key.Key_Down)
    assert graph.atlas.links.measure == "learned" and not graph.atlas.problem


def test_search_arrows_and_focus_need_no_pointer(graph, press):
    press(Key.Key_Right)
    assert graph.names(graph.canvas.chosen.nodes) == {"sky"}
    graph.search.setFocus()
    press("SAND", Key.Key_Return, Key.Key_Return)
    graph.rest()
    assert graph.names(graph.canvas.scene.lit) == {"sand", "sky", "sun"}
    press(Key.Key_Escape)
    assert graph.canvas.scene.whole and graph.map.overview.isVisible()


def test_find_completes_the_middle_of_a_name_and_offers_no_new_keyword(graph, press):
    graph.search.setFocus()
    press("rass", Key.Key_Return)
    assert graph.names(graph.canvas.chosen.nodes) == {"grass"}


def test_the_window_goes_on_while_a_frame_is_painted_and_then_catches_up(graph, monkeypatch):
    begun, may_end, painted = threading.Event(), threading.Event(), []

    def paint_slowly(painter, view, chosen):
        painted.append(view)
        begun.set()
        assert may_end.wait(10)
        return paint_scene(painter, view, chosen)

    monkeypatch.setattr(frame, "paint_scene", paint_slowly)
    for _ in range(5):
        graph.canvas.look(graph.canvas.view.camera.panned(np.array([4, 0])))
        graph.canvas.repaint()
        assert begun.wait(10)
    assert graph.canvas.labels == []
    may_end.set()
    graph.rest()
    assert painted[1:] == [graph.canvas.view] and graph.canvas.labels


def test_a_dragged_node_stays_put_through_retraining_and_is_stored(graph, press):
    project, start = graph.opened.project, graph.spot("moon")
    graph.drag(start, QPoint(-30, 25))
    assert graph.spot("moon") == start + QPoint(-30, 25)
    graph.click("sun")
    before = graph.spot("sun")
    press(Key.Key_Up, held=Held.ShiftModifier)
    assert graph.spot("sun").y() < before.y()
    positions = graph.canvas.scene.positions.copy()
    graph.edit(lambda p: tag(p, [p.picture("sea/sea-8.png").id], confirm=["moon", "water"]))
    np.testing.assert_array_equal(graph.canvas.scene.positions, positions)
    np.testing.assert_array_equal(
        graph_layout(project, concept_graph(project)).positions, positions
    )
    press(Key.Key_Escape)
    graph.click(graph.map.overview.arrange)
    assert not np.array_equal(graph.canvas.scene.positions, positions)


def test_pan_zoom_and_hover(graph, press, qtbot, qapp):
    fitted, sky = graph.canvas.view.camera, graph.spot("sky")
    qtbot.mouseMove(graph.canvas, sky)
    assert graph.canvas.describe(graph.canvas.hovered.nodes) == "sky: 21 pictures"
    none, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(sky, sky, QPoint(), QPoint(0, 240), none, Held.NoModifier, phase, False)
    qapp.sendEvent(graph.canvas, turn)
    assert graph.canvas.view.camera.scale > fitted.scale
    assert (graph.spot("sky") - sky).manhattanLength() <= 1
    graph.drag(QPoint(3, 3), QPoint(40, 10))
    assert (graph.spot("sky") - sky - QPoint(40, 10)).manhattanLength() <= 1
    press("0")
    graph.rest()
    assert graph.canvas.view.camera == fitted


def test_labels_never_overlap_and_more_appear_with_zoom(graph, press):
    def crowd(project):
        with project.edit("Many keywords") as edit:
            for number in range(240):
                edit.keyword(f"keyword number {number}")

    graph.opened.learning.set_live(False)
    graph.edit(crowd)
    shares = []
    for _ in range(2):
        view, labels = graph.canvas.view, graph.canvas.labels
        assert not any(a.box.intersects(b.box) for a, b in combinations(labels, 2))
        shares.append(len(labels) / view.camera.sees(view.spots).sum())
        press("+++")
        graph.rest()
    assert 0 < 2 * shares[0] < shares[1]


@pytest.fixture
def one_shoot_suffices(monkeypatch):
    """Each of the folder's scenes is a single shoot."""
    monkeypatch.setattr("tagfield.graph.synonyms._LEAST_SHOOTS", 1)


def test_synonyms_are_merged_or_told_apart(one_shoot_suffices, graph):
    project, offered = graph.opened.project, graph.map.overview.synonyms
    graph.click_row(offered, "moon")
    graph.click(graph.map.edge.different)
    assert len(graph.atlas.synonyms) == 1
    graph.click(graph.canvas, at=QPoint(2, 2))
    graph.click_row(offered, "sun")
    graph.click(graph.map.edge.merge)
    assert project.vocabulary.aliases(graph.keyword("sand")) == ["sun"]
    assert graph.map.node.isVisible() and "sun" not in graph.atlas.graph.names


def test_a_community_is_chosen_from_the_legend(graph):
    graph.click_row(graph.map.overview.communities, "moon")
    assert graph.names(graph.canvas.chosen.nodes) == {"moon", "stars"}


def test_a_picture_is_stepped_through_and_flipped_without_saving(graph, press):
    moon, water = graph.keyword("moon"), graph.keyword("water")
    graph.edit(lambda project: add_rule(project, RuleKind.IMPLIES, moon, water))
    revision = graph.opened.project.catalog.revision
    graph.open_picture("meadow/meadow-8.png")
    assert graph.on() == {"sky", "grass"} and graph.view.shows_picture
    graph.click("moon")
    press(",,,,")
    assert graph.on() == set() and not graph.picture.earlier.isEnabled()
    press(Key.Key_Return)
    graph.rest()
    assert {"moon", "water"} <= graph.on()
    assert graph.canvas.scene.strokes.caption[graph.edges()["moon", "water"]] == "your rule"
    assert graph.picture.card.effects.rows[0].cells[0] == "water"
    graph.click(graph.picture.card.restore)
    assert graph.on() == {"sky", "grass"}
    assert graph.opened.project.catalog.revision == revision


def test_picture_mode_follows_the_selection_and_the_vocabulary(graph):
    graph.open_picture("meadow/meadow-9.png")
    graph.click(graph.picture.card.next)
    assert graph.on() == {"moon", "stars"} and "decided" in graph.picture.card.note.text()
    graph.click(graph.picture.card.untagged)
    assert not any(badge.mark for badge in graph.canvas.scene.badges.values())
    graph.click("moon")
    graph.edit(lambda project: remove(project, [graph.keyword("moon")]))
    assert "moon" not in graph.names(graph.canvas.scene.lit)


def test_exports(graph, tmp_path, monkeypatch, press):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "map"), ""))
    graph.edit(lambda project: tag(project, [1], confirm=["<R&D>\x07"]))
    for choice in graph.menu.actions():
        graph.menu.popup(QPoint())
        graph.click(graph.menu, at=graph.menu.actionGeometry(choice).center())
    with Image.open(tmp_path / "map.png") as image:
        assert image.width >= 1600 and len(image.getcolors(1 << 20)) > 100
    words = " ".join(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    assert "<R&D>" in words and "sky" in words
    assert len(nx.read_graphml(tmp_path / "map.graphml").edges) == len(graph.edges())


def test_tab_goes_along_the_bar_and_then_to_the_canvas_and_the_card(graph, press, qapp):
    graph.modes.setFocus()
    visited = []
    for _ in range(7):
        press(Key.Key_Tab)
        visited.append(qapp.focusWidget().accessibleName())
    assert visited[:3] == ["What weighs an edge", "Edge threshold", "Find a keyword"]
    assert visited[-2:] == ["Concept graph", "Communities"]


def test_a_hidden_graph_waits_and_every_control_has_a_name(graph):
    before = graph.atlas
    graph.view.hide()
    graph.edit(lambda project: tag(project, [1], confirm=["shell"]))
    assert graph.atlas is before
    graph.view.show()
    graph.rest()
    assert "shell" in graph.atlas.graph.names and graph.view.minimumSizeHint().width() < 600
    tabbed = (
        w for w in graph.view.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus
    )
    assert [w for w in tabbed if w.isVisible() and not (w.accessibleName() or w.text())] == []
