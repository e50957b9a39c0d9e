import random

import pytest
from PySide6.QtCore import QSize, QStringListModel, Qt
from PySide6.QtWidgets import QListView, QStyledItemDelegate

from tagfield_gui.gallery.flow import Flow

COUNT, COLUMNS, CELL = 43, 5, QSize(60, 50)
Key, Modifier = Qt.Key, Qt.KeyboardModifier


class Sized(QStyledItemDelegate):
    def sizeHint(self, option, index):
        return CELL


class Unpainted(Flow):
    def paintEvent(self, event):
        pass


@pytest.fixture
def views(qtbot):
    ours, qts = Unpainted(), QListView(flow=QListView.Flow.LeftToRight, isWrapping=True)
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
