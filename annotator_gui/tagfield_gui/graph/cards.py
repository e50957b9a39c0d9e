"""The parts that the cards beside the graph are made of."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tagfield.graph import Showcase, showcase
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import label, tooltip
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.strip import ThumbnailStrip

CARD_WIDTH = 250
_ACROSS = 3


class Card(QScrollArea):
    """A column that scrolls, and never grows wider than its place."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._column = vertical(content, spacing=6, margins=(12, 10, 10, 10))
        self._column.addStretch()
        self.setWidget(content)

    def add(self, *parts: QWidget | QLayout | int) -> None:
        """A number is a gap."""
        for part in parts:
            at = self._column.count() - 1
            if isinstance(part, int):
                self._column.insertSpacing(at, part)
            elif isinstance(part, QLayout):
                self._column.insertLayout(at, part)
            else:
                self._column.insertWidget(at, part)


class CardRow(NamedTuple):
    value: object
    cells: tuple[str, ...]
    ink: str = ""
    hint: str = ""


class Rows(QTreeWidget):
    """A short table without scroll bars. A click or Enter chooses a row."""

    chosen = Signal(object)

    def __init__(self, name: str, *headings: str) -> None:
        super().__init__()
        self.rows: list[CardRow] = []
        self.setAccessibleName(name)
        self.setProperty("role", "flat")
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(24)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        _align_figures(self.headerItem())
        self.itemClicked.connect(self._choose)

    def fill(self, rows: Sequence[CardRow], current: object = None) -> None:
        if list(rows) != self.rows:
            self.rows = list(rows)
            self.clear()
            self.addTopLevelItems([_item(row) for row in rows])
            height = len(rows) * max(self.sizeHintForRow(0), 0)
            self.setFixedHeight(self.header().sizeHint().height() + height + 2)
        self.setVisible(bool(rows))
        for at, row in enumerate(rows):
            if item := self.topLevelItem(at):
                item.setSelected(row.value == current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.currentItem()):
            self._choose(item)
        else:
            super().keyPressEvent(event)

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit(self.rows[self.indexOfTopLevelItem(item)].value)


class BestPictures(QWidget):
    """The pictures that show some keywords best. A click opens one."""

    def __init__(self, opened: OpenProject, lines: int) -> None:
        super().__init__()
        self.strips = [ThumbnailStrip(opened, "Best pictures", 68) for _ in range(lines)]
        self._note = label("None is confirmed yet. These are suggested:", "muted", wrap=True)
        self._keywords: tuple[int, ...] = ()
        self._question = opened.latest(self, self._show)
        column = vertical(self, spacing=4)
        column.addWidget(self._note)
        for strip in self.strips:
            column.addWidget(strip)
            strip.activated.connect(opened.show_picture)

    def show_keywords(self, *keywords: int) -> None:
        if keywords != self._keywords:
            self._keywords = keywords
            self._note.hide()
            for strip in self.strips:
                strip.set_pictures([])
        self._question.ask(lambda project: showcase(project, *keywords))

    def _show(self, found: Showcase) -> None:
        self._note.setVisible(bool(found.pictures) and not found.confirmed)
        for at, strip in enumerate(self.strips):
            strip.set_pictures(found.pictures[at * _ACROSS : (at + 1) * _ACROSS])
            strip.setVisible(bool(strip.pictures))


def title() -> QLabel:
    made = label("", "subject", wrap=True)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return made


def side_by_side(*widgets: QWidget) -> QHBoxLayout:
    """The first takes the spare room."""
    row = horizontal(spacing=4)
    for at, widget in enumerate(widgets):
        row.addWidget(widget, int(at == 0))
    return row


def _item(row: CardRow) -> QTreeWidgetItem:
    item = QTreeWidgetItem(row.cells)
    _align_figures(item)
    for column in range(len(row.cells)):
        item.setToolTip(column, tooltip(row.hint or row.cells[0]))
    if row.ink:
        item.setIcon(0, _dot(row.ink))
    return item


def _align_figures(item: QTreeWidgetItem) -> None:
    for column in range(1, item.columnCount()):
        item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


def _dot(ink: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ink))
        painter.drawEllipse(6, 6, 20, 20)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
