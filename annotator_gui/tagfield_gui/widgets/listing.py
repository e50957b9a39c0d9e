"""What lists share, and a plain one with a second column for a count, a time or a cause."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex
from PySide6.QtWidgets import QHeaderView, QTreeWidget

Index = QModelIndex | QPersistentModelIndex
"""What Qt hands to a model or a delegate."""


class TwoColumns(QTreeWidget):
    """The first column takes the room, unless it is given a width."""

    def __init__(self, name: str, first_width: int = 0) -> None:
        super().__init__(columnCount=2)
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        if first_width:
            self.setColumnWidth(0, first_width)
        else:
            self.header().setStretchLastSection(False)
            self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
