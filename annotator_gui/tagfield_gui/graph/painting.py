"""Drawing a scene, in layers: glow, edges and nodes; then what is emphasised; then labels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from tagfield.arrays import Ints
from tagfield_gui.graph.edges import MOST_BOLD_STROKES, paint_strokes
from tagfield_gui.graph.geometry import Projection
from tagfield_gui.graph.glow import paint_glow
from tagfield_gui.graph.inks import faded, mixed
from tagfield_gui.graph.labels import Label, place_labels
from tagfield_gui.graph.scene import Badge, Scene, Strokes
from tagfield_gui.theme import theme
from tagfield_gui.widgets.painting import paint_mark


@dataclass(frozen=True, eq=False)
class Emphasis:
    """Some nodes, and the strokes that stand out with them."""

    nodes: tuple[int, ...]
    strokes: Strokes

    @classmethod
    def of(cls, scene: Scene, nodes: tuple[int, ...], most: int = MOST_BOLD_STROKES) -> "Emphasis":
        """One node with its edges, or several with the edges among them."""
        source, target = (
            np.isin(end, nodes) for end in (scene.strokes.source, scene.strokes.target)
        )
        joined = source | target if len(nodes) == 1 else source & target
        return cls(nodes, scene.strokes[np.flatnonzero(joined)[:most]])

    def reach(self, scene: Scene) -> list[int]:
        """Its nodes, and then those that its strokes lead to."""
        ends = np.concatenate([self.strokes.source, self.strokes.target])
        return list(dict.fromkeys([*self.nodes, *scene.lit[np.isin(scene.lit, ends)].tolist()]))


def paint_scene(painter: QPainter, view: Projection, chosen: Emphasis) -> list[Label]:
    """What is chosen stands out from a veil over the rest. Returns the labels that found room."""
    scene, sheet = view.scene, QRectF(0, 0, view.camera.width, view.camera.height)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(sheet, theme().colour("canvas"))
    _paint_ground(painter, view)
    named = reach = scene.lit.tolist()
    if chosen.nodes:
        painter.fillRect(sheet, faded(theme().colours.canvas, 0.72))
        reach = _paint_emphasis(painter, view, chosen, ring=2)
        named = list(dict.fromkeys([*reach, *named]))
    labels = place_labels(view, named, chosen.strokes if chosen.nodes else view.strokes)
    standing_out = {None, *reach}
    for label in labels:
        painter.setOpacity(1 if label.node in standing_out else 0.33)
        _paint_label(painter, label)
    painter.setOpacity(1)
    return labels


def paint_hover(
    painter: QPainter, view: Projection, hovered: Emphasis, labels: list[Label]
) -> None:
    """Over a painted scene. The `labels` of what lights up stay on top."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    reach = {None, *_paint_emphasis(painter, view, hovered, ring=1)}
    for label in labels:
        if label.node in reach:
            _paint_label(painter, label)


def _paint_ground(painter: QPainter, view: Projection) -> None:
    scene = view.scene
    if scene.whole and scene.names:
        paint_glow(painter, view)
    else:
        painter.setOpacity(0.12)
        _paint_nodes(painter, view, np.setdiff1d(np.arange(len(scene.names)), scene.lit))
        painter.setOpacity(1)
    paint_strokes(painter, view, view.strokes, 0.95 if scene.badges else 0.6)
    _paint_nodes(painter, view, scene.lit)


def _paint_emphasis(
    painter: QPainter, view: Projection, emphasis: Emphasis, ring: int
) -> list[int]:
    reach = emphasis.reach(view.scene)
    paint_strokes(painter, view, emphasis.strokes, 1)
    _paint_nodes(painter, view, np.array(reach, int))
    painter.setPen(QPen(theme().colour("text"), ring))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for node in emphasis.nodes if len(emphasis.nodes) <= 2 else ():
        radius = view.radii[node] + 2.5
        painter.drawEllipse(QPointF(*view.spots[node]), radius, radius)
    return reach


def _paint_nodes(painter: QPainter, view: Projection, nodes: Ints) -> None:
    nodes = nodes[view.camera.sees(view.spots[nodes], 40)][::-1]
    painter.setPen(Qt.PenStyle.NoPen)
    inks = {ink: QColor(ink) for ink in set(view.scene.inks.tolist())}
    columns = (array[nodes].tolist() for array in (view.spots, view.radii, view.scene.inks))
    for node, (x, y), radius, ink in zip(nodes.tolist(), *columns, strict=True):
        if badge := view.scene.badges.get(node):
            _paint_badge(
                painter, QRectF(x - radius, y - radius, 2 * radius, 2 * radius), badge, ink
            )
        else:
            painter.setBrush(inks[ink])
            painter.drawEllipse(QPointF(x, y), radius, radius)


def _paint_badge(painter: QPainter, box: QRectF, badge: Badge, ink: str) -> None:
    colours = theme().colours
    painter.save()
    if badge.ringed:
        painter.setPen(QPen(QColor(colours.warning), 2, Qt.PenStyle.DotLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box.adjusted(-5, -5, 5, 5))
    painter.setPen(QPen(QColor(ink), 1.5))
    painter.setBrush(mixed(ink, "#000000", 0.12) if badge.on else QColor(colours.canvas))
    painter.drawEllipse(box)
    font = QFont(painter.font())
    font.setPixelSize(12)
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.setPen(QColor(colours.canvas if badge.on else colours.muted))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, badge.text)
    if badge.mark:
        paint_mark(painter, QRectF(box.right() - 11, box.top() - 2, 14, 14), badge.mark)
    painter.restore()


def _paint_label(painter: QPainter, label: Label) -> None:
    colours, is_caption = theme().colours, label.node is None
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(colours.canvas, 0.92 if is_caption else 0.7))
    painter.drawRoundedRect(label.box, 5, 5)
    painter.setFont(label.font)
    painter.setPen(mixed(label.ink, colours.text, 0.1 if is_caption else 0.62))
    painter.drawText(label.box, Qt.AlignmentFlag.AlignCenter, label.text)
