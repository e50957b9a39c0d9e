"""The Review view: a bar of modes above the one that is at work."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QFrame

from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.accepting import ThresholdDialog
from tagfield_gui.review.actions import MODES
from tagfield_gui.review.by_keyword import ByKeyword
from tagfield_gui.review.by_occasion import ByOccasion
from tagfield_gui.review.by_picture import ByPicture
from tagfield_gui.review.disagreements import Disagreements
from tagfield_gui.review.duplicates import Duplicates
from tagfield_gui.review.page import Page
from tagfield_gui.review.suspects import Suspects
from tagfield_gui.widgets.controls import button
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.pages import Pages

_PAGES = {
    "picture": ByPicture,
    "keyword": ByKeyword,
    "occasion": ByOccasion,
    "suspects": Suspects,
    "duplicates": Duplicates,
    "disagreements": Disagreements,
}


class ReviewView(QFrame):
    """A mode is made when it is first shown, and works only while it is."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self.setProperty("role", "canvas")
        self._opened, self.mode = opened, "picture"
        self._pages: dict[str, Page] = {}
        self.switches = {
            mode: button(title, partial(self.show_mode, mode), "switch")
            for mode, (title, _) in MODES.items()
        }
        self.accept = button(
            "Accept all…", lambda: ThresholdDialog(opened, self).open(), icon="check-all"
        )
        bar, group = horizontal(spacing=2, margins=(14, 8, 14, 0)), QButtonGroup(self)
        for switch in self.switches.values():
            switch.setCheckable(True)
            # On a small screen they give up their padding.
            switch.setMinimumWidth(switch.fontMetrics().horizontalAdvance(switch.text()) + 14)
            group.addButton(switch)
            bar.addWidget(switch)
        self.accept.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        bar.addStretch(1)
        bar.addWidget(self.accept)
        self._stack = Pages()
        column = vertical(self, spacing=0)
        column.addLayout(bar)
        column.addWidget(self._stack, 1)

    def page(self, mode: str) -> Page:
        if mode not in self._pages:
            self._pages[mode] = _PAGES[mode](self._opened)
            self._stack.addWidget(self._pages[mode])
        return self._pages[mode]

    def show_mode(self, mode: str) -> None:
        self.mode, page = mode, self.page(mode)
        self.switches[mode].setChecked(True)
        self._stack.setCurrentWidget(page)
        if self.isVisible():
            page.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._pages:
            self.show_mode(self.mode)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.page(self.mode).setFocus()
