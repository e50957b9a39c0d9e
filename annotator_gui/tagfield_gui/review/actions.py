"""The Review menu."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.accepting import ThresholdDialog
from tagfield_gui.widgets.controls import action

MODES = {
    "picture": ("By picture", "Ctrl+R"),
    "keyword": ("By keyword", "Ctrl+Shift+R"),
    "occasion": ("By occasion", "Ctrl+Shift+O"),
    "suspects": ("Suspects", "Ctrl+Shift+S"),
    "duplicates": ("Near-duplicates", "Ctrl+Shift+D"),
    "disagreements": ("Disagreements", "Ctrl+Shift+X"),
}
"""Each with its title and its key."""


def actions(opened: OpenProject, parent: QWidget) -> list[QAction]:
    def accept() -> None:
        ThresholdDialog(opened, parent).open()

    modes = [
        action(parent, title, partial(opened.show_view, "review", mode), keys)
        for mode, (title, keys) in MODES.items()
    ]
    return [*modes, action(parent, "Accept all above…", accept, "Ctrl+Shift+A", "check-all")]
