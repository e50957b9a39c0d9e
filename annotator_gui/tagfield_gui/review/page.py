"""What the modes of review share: a heading with tools, the work or why there is none, the keys."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStackedLayout,
    QToolButton,
    QWidget,
)

from tagfield.errors import TagfieldError
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.sheet import KEYS, SheetView
from tagfield_gui.review.tiles import Tile
from tagfield_gui.review.trail import Trail
from tagfield_gui.review.zooming import SpotZoom
from tagfield_gui.widgets.controls import ElidedLabel, button, typed_text
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.keys import KeyLegend
from tagfield_gui.widgets.layouts import horizontal, vertical

Keys = Sequence[tuple[str, str]]


class Page(QWidget):
    """Enter presses the button that leads on, whether that is `primary` or the empty state's."""

    def __init__(self, opened: OpenProject, icon: str, work: QWidget, keys: Keys) -> None:
        super().__init__()
        self.opened = opened
        self.trail = Trail(opened, self)
        self.title, self.subtitle = ElidedLabel("title"), ElidedLabel("muted")
        self.primary = button("", self.submit, "primary", "keyboard-return")
        self.empty = EmptyState(icon)
        self.keyboard = work
        """What takes the keys while there is work."""
        self.primary.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._tools, self._buttons = horizontal(spacing=6), horizontal(spacing=6)
        self._work, self._working = work, QWidget()
        self._stack = QStackedLayout()
        self._lay_out(keys)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def is_working(self) -> bool:
        return self._stack.currentWidget() is self._working

    def submit(self) -> None:
        raise NotImplementedError

    def add_tools(self, *tools: QWidget, below: bool = False) -> None:
        """Beside the title, or beside `primary`. A click leaves the keyboard with the pictures."""
        for tool in tools:
            (self._buttons if below else self._tools).addWidget(tool)
            if not isinstance(tool, QLineEdit):
                tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def head(self, title: str, subtitle: str) -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)

    def show_work(self) -> None:
        self._raise(self._working)

    def explain(
        self, heading: str, advice: str, offer: str = "", then: Callable[[], object] | None = None
    ) -> None:
        self.empty.say(heading, advice, offer, then)
        self._raise(self.empty)

    def explain_failure(self, error: TagfieldError) -> None:
        if self.opened.project.settings.features:
            self.explain("Nothing to review just now", str(error))
        else:
            advice = "Review starts by itself as soon as the first pictures have been read."
            self.explain("No picture has been read yet", advice)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif not event.isAutoRepeat():
            leading = self.primary if self.is_working else self.empty.button
            if isinstance(focused := QApplication.focusWidget(), QPushButton | QToolButton):
                focused.click()
            elif leading.isVisible():
                leading.click()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Not a focus proxy, which would take a place in the tab order and send Tab in circles."""
        if self.is_working:
            self.keyboard.setFocus()

    def _raise(self, layer: QWidget) -> None:
        if layer is not (old := self._stack.currentWidget()):
            focused = QApplication.focusWidget()
            had_keyboard = focused is self or (focused and old and old.isAncestorOf(focused))
            self._stack.setCurrentWidget(layer)
            if had_keyboard:
                (self.keyboard if self.is_working else self).setFocus()

    def _lay_out(self, keys: Keys) -> None:
        words, top, bottom = vertical(spacing=2), horizontal(spacing=12), horizontal(spacing=12)
        for text in (self.title, self.subtitle):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        top.addWidget(self.title, 1)
        top.addLayout(self._tools)
        words.addLayout(top)
        words.addWidget(self.subtitle)
        bottom.addWidget(KeyLegend(keys), 1)
        bottom.addLayout(self._buttons)
        bottom.addWidget(self.primary)
        for row in (words, bottom):
            row.setContentsMargins(4, 0, 4, 0)
        working = vertical(self._working, spacing=6)
        working.addWidget(self._work, 1)
        working.addLayout(bottom)
        column = vertical(self, spacing=6, margins=(10, 8, 10, 8))
        column.addLayout(words)
        column.addLayout(self._stack, 1)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._working)


class SheetPage(Page):
    """The picture under the cursor is the selected one, so hotkeys and other views apply to it."""

    def __init__(self, opened: OpenProject, icon: str, name: str, keys: Keys) -> None:
        self.sheet = SheetView(opened, name)
        super().__init__(opened, icon, self.sheet, (*KEYS, *keys))
        self.sheet.cursor_moved.connect(self._select)
        self.sheet.answered.connect(self.tally)
        self.zoom: SpotZoom | None = None

    def offer_zoom(self) -> None:
        """For a page whose tiles name their keyword."""
        self.zoom = SpotZoom(self.opened, self.sheet)
        self.add_tools(self.zoom, below=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.zoom and typed_text(event).upper() == self.zoom.KEY:
            self.zoom.toggle()
        else:
            super().keyPressEvent(event)

    def tally(self) -> None:
        """Say on `primary` what it would do."""
        raise NotImplementedError

    def lay(self, tiles: Sequence[Tile], columns: int, rows: int) -> None:
        self.sheet.lay(tiles, columns, rows)
        if self.zoom:
            self.zoom.follow()
        self.primary.setEnabled(True)
        self.tally()
        self.show_work()

    def lock(self) -> None:
        if self.primary.hasFocus():
            self.sheet.setFocus()
        self.sheet.lock()
        self.primary.setEnabled(False)

    def showEvent(self, event: QShowEvent) -> None:
        self._select()

    def _select(self) -> None:
        if self.isVisible() and (tile := self.sheet.current):
            self.opened.focus.select([tile.picture])
