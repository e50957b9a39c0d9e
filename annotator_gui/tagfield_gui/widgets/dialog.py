"""The frame that the window's dialogs share."""

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QRadioButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.layouts import vertical

_Button = QDialogButtonBox.StandardButton
_FRAME = QMargins(4, 32, 4, 4)
"""About what a window manager adds, which cannot be asked before the window shows."""
_SCROLL_BAR = 16


class Dialog(QDialog):
    """Fill `body`, then call `open` or `show`. It deletes itself when it closes."""

    def __init__(
        self, title: str, parent: QWidget, buttons: _Button = _Button.Ok | _Button.Cancel
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._page = QWidget()
        self.body = vertical(self._page, spacing=10)
        self.heading = label(title, "title", wrap=True)
        self.heading.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.buttons = QDialogButtonBox(buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        if ok := self.buttons.button(_Button.Ok):
            ok.setProperty("role", "primary")
        self._column = vertical(self, spacing=10, margins=(20, 16, 20, 16))
        self._column.addWidget(self.heading)
        self._column.addWidget(self._page, 1)
        self._column.addSpacing(4)
        self._column.addWidget(self.buttons)

    def setVisible(self, visible: bool) -> None:
        if visible and not self.isVisible():
            self._fit_screen()
        super().setVisible(visible)

    def _fit_screen(self) -> None:
        """On a screen that is too low the body scrolls, so that the buttons stay in reach."""
        room = self.screen().availableSize().shrunkBy(_FRAME)
        self.ensurePolished()
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.resize(self.sizeHint())
            if self.hasHeightForWidth():  # The hint wraps the texts as if it were narrower.
                spare = 2 * self.fontMetrics().lineSpacing()
                needed = self.heightForWidth(self.width()) + spare
                self.resize(self.width(), min(self.height(), needed))
        wanted = self.size().expandedTo(QSize(0, self.heightForWidth(self.width())))
        if self._column.minimumHeightForWidth(wanted.width()) > room.height():
            scroll, focused = QScrollArea(widgetResizable=True), self.focusWidget()
            scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._column.replaceWidget(self._page, scroll)
            scroll.setWidget(self._page)
            wanted += QSize(_SCROLL_BAR, 0)
            if focused:
                focused.setFocus()
        self.resize(wanted.boundedTo(room))


class RadioGroup(QWidget):
    """Radio buttons, each with a few lines of explanation under it."""

    def __init__(self) -> None:
        super().__init__()
        self.options: dict[str, QRadioButton] = {}
        self.group = QButtonGroup(self)
        self._column = vertical(self, spacing=2)

    @property
    def value(self) -> str:
        return next(value for value, option in self.options.items() if option.isChecked())

    def add(self, value: str, title: str, explanation: str) -> None:
        option = self.options[value] = QRadioButton(title)
        option.setAccessibleDescription(explanation)
        self.group.addButton(option)
        words = label(explanation, "muted", wrap=True)
        words.setContentsMargins(23, 0, 0, 8)
        self._column.addWidget(option)
        self._column.addWidget(words)
