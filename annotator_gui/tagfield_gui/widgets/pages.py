"""Pages of which one is shown at a time."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QStackedWidget


class Pages(QStackedWidget):
    """They take the room that they are given.

    With a wrapping label on any page, Qt would otherwise work out the height of every page, also
    the hidden ones, whenever a text on one of them changes.
    """

    def __init__(self) -> None:
        super().__init__()
        self.currentChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        """A hidden page must not keep the window from shrinking."""
        return page.minimumSizeHint() if (page := self.currentWidget()) else QSize()

    def hasHeightForWidth(self) -> bool:
        return False
