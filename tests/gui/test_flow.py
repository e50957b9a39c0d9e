import random

import pytest
from PySide6.QtCore import QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate

from tagfield_gui.gallery.flow import Flow

COUNT, COLUMNS, CELL = 43, 5, QSize(60, 50)
Key, Modifier = Qt.Key, Qt.KeyboardModifier


class Sized(QStyledItemDelegate):
    def sizeHint(self, option, index):
        return CELL


class Shaded(Flow):
    def paintEvent(self, event):
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), Qt.GlobalColor.white)
            for row in self.rows_between(event.rect().top(), event.rect().bottom()):
                index = self.index_of(row)
                marks = self.selectionModel().isSelected(index), index == self.currentIndex()
                painter.fillRect(self.visualRect(index), QColor(5 * row, *(99 * m for m in marks)))


@pytest.fixture
def views(qtbot):
    ours, qts = Shaded(), QListView(flow=QListView.Flow.LeftToRight, isWrapping=True)
    ours.set_cells(COLUMNS, CELL)
    ours.set_count(COUNT)
    qts.setModel(QStringListModel([""] * COUNT, qts))
    qts.setItemDelegate(Sized(qts))
    qts.setResizeMode(QListView.ResizeMode.Adjust)
    qts.setSelectionMode(ours.selectionMode())
    qts.setVerticalScrollMode(ours.verticalScrollMode())
    qts.setVerticalScrollBarPolicy(ours.verticalScrollBarPolicy())
    qts.setEditTriggers(ours.editTriggers())
    for view in (ours, qts):
        qtbot.addWidget(view)
        view.resize(COLUMNS * CELL.width() + 40, 220)
        view.show()
        qtbot.waitExposed(view)
        view.setCurrentIndex(view.model().index(0, 0))
    return ours, qts


def state(view):
    rows = sorted(index.row() for index in view.selectionModel().selectedIndexes())
    return rows, view.currentIndex().row(), view.visualRect(view.currentIndex())


@pytest.mark.parametrize("seed", range(3))
def test_clicks_and_keys_do_what_they_do_in_qts_own_layout(views, qtbot, seed):
    rng, (ours, qts) = random.Random(seed), views
    for step in range(60):
        modifier = rng.choice(
            [Modifier.NoModifier, Modifier.ShiftModifier, Modifier.ControlModifier]
        )
        row = rng.choice(ours.rows_between(30, 150))
        key = rng.choice([Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End])
        is_over_a_gap = ours.currentIndex().row() + COLUMNS >= COUNT and key == Key.Key_Down
        for view in views:
            if step % 2 and not is_over_a_gap:
                qtbot.keyClick(view, key, modifier)
            else:
                point = view.visualRect(view.model().index(row, 0)).center()
                qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, point)
        assert state(ours) == state(qts)


def test_pages_keep_the_column_and_the_last_line_is_reached_from_any(views, qtbot):
    ours, rows = views[0], []
    ours.setCurrentIndex(ours.index_of(4))
    for key in (Key.Key_PageDown, Key.Key_PageUp, *[Key.Key_PageDown] * 2, Key.Key_Down):
        qtbot.keyClick(ours, key)
        rows.append(ours.currentIndex().row())
    assert rows == [24, 4, 24, 42, 42]
    ours.selectAll()
    assert state(ours)[0] == list(range(COUNT))


def test_the_screen_is_what_a_whole_repaint_would_give(views, qtbot):
    ours, rng = views[0], random.Random(0)
    views[1].hide()
    bar, keys = ours.verticalScrollBar(), [Key.Key_Up, Key.Key_Down, Key.Key_PageDown, Key.Key_Home]
    moves = [
        lambda: bar.setValue(rng.randrange(bar.maximum() + 1)),
        lambda: bar.setValue(bar.value() + rng.randrange(-20, 20)),
        lambda: qtbot.keyClick(ours, rng.choice(keys), rng.choice(list(Modifier)[:3])),
        lambda: ours.set_count(rng.randrange(30, COUNT)),
        lambda: ours.set_cells(rng.randrange(3, COLUMNS + 1), CELL),
    ]
    for _ in range(40):
        rng.choice(moves)()
        qtbot.wait(1)
        on_screen = ours.screen().grabWindow(ours.winId()).toImage()
        ours.viewport().repaint()
        assert on_screen == ours.screen().grabWindow(ours.winId()).toImage()
    assert on_screen.pixelColor(10, 10) != QColor("white")
