"""Box layouts with their spacing and margins given in one place, and when room is short."""

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

Margins = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Box = TypeVar("Box", bound=QBoxLayout)

_LOW, _NARROW = 560, 900
"""A laptop's screen at twice the scale is under both; 1024 x 700 is over both."""


def is_low(widget: QWidget) -> bool:
    """Asks the window, whose size does not hang on what is hidden to make room."""
    return widget.window().height() < _LOW


def is_narrow(widget: QWidget) -> bool:
    return widget.window().width() < _NARROW


def horizontal(
    parent: QWidget | None = None, *, spacing: int, margins: Margins = (0, 0, 0, 0)
) -> QHBoxLayout:
    return _fitted(QHBoxLayout(), parent, spacing, margins)


def vertical(
    parent: QWidget | None = None, *, spacing: int, margins: Margins = (0, 0, 0, 0)
) -> QVBoxLayout:
    return _fitted(QVBoxLayout(), parent, spacing, margins)


def with_side_column(
    parent: QWidget, pictures: QWidget, column: tuple[QWidget, QWidget, QWidget], width: int
) -> None:
    """`pictures` beside a field, a list and a hint. The list takes the spare height."""
    grid = QGridLayout(parent)
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(8)
    grid.setContentsMargins(0, 0, 4, 0)
    grid.addWidget(pictures, 0, 0, len(column), 1)
    for row, part in enumerate(column):
        part.setFixedWidth(width)
        grid.addWidget(part, row, 1)
    grid.setColumnStretch(0, 1)
    grid.setRowStretch(1, 1)


def _fitted(box: Box, parent: QWidget | None, spacing: int, margins: Margins) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    if parent is not None:
        parent.setLayout(box)
    return box
