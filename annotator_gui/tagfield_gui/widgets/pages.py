"""Pages of which one is shown at a time."""

from PySide6.QtWidgets import QStackedWidget


class Pages(QStackedWidget):
    """They take the room that they are given.

    With a wrapping label on any page, Qt would otherwise work out the height of every page, also
    the hidden ones, whenever a text on one of them changes.
    """

    def hasHeightForWidth(self) -> bool:
        return False
