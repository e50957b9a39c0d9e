"""A read-only table that words only the rows in view, however many there are."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from tagfield_gui.widgets.controls import tooltip
from tagfield_gui.widgets.listing import Index

Wording = Callable[[Any], Sequence[str]]

_FEW = 60
"""Up to so many rows are measured, so that long ones can wrap."""


class RowTable(QTableView):
    def __init__(
        self, name: str, headings: Sequence[str], rows: Sequence[Any], word: Wording
    ) -> None:
        super().__init__(showGrid=False, wordWrap=len(rows) <= _FEW)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setModel(_TableRows(self, headings, rows, word))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 10)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        if self.wordWrap():
            self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setVisible(len(headings) > 1)


class _TableRows(QAbstractTableModel):
    def __init__(
        self, table: QTableView, headings: Sequence[str], rows: Sequence[Any], word: Wording
    ) -> None:
        super().__init__(table)
        self._headings, self._rows, self._word = headings, rows, word

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_heading = orientation == Qt.Orientation.Horizontal
        return (
            self._headings[section] if is_heading and role == Qt.ItemDataRole.DisplayRole else None
        )

    def data(self, index: Index, role: int = 0) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._word(self._rows[index.row()])[index.column()]
        return text if role == Qt.ItemDataRole.DisplayRole else tooltip(text)
