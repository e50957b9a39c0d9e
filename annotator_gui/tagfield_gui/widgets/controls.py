"""Labels, buttons and actions that never take a person's text for markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QToolButton

from tagfield_gui.theme import theme

_ICON_INKS = {"primary": "on_accent", "link": "accent_text"}


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` is "title", "subject", "heading", "muted", "warning" or "error"."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line that gives way to its neighbours, and shows the whole of itself as a tooltip."""

    def __init__(self, role: str = "", *, is_path: bool = False) -> None:
        """A path loses its middle, since its end is what tells it from others."""
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._elide = Qt.TextElideMode.ElideMiddle if is_path else Qt.TextElideMode.ElideRight
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text) if text else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), self._elide, box.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment(), text)


def button(text: str, clicked: Callable[[], object], role: str = "", icon: str = "") -> QPushButton:
    """The one button of a view that leads on has the `role` "primary"; a "link" has no frame."""
    made = QPushButton(text)
    made.setProperty("role", role)
    if icon:
        made.setIcon(theme().icon(icon, _ICON_INKS.get(role, "text")))
        made.setIconSize(QSize(22, 16))  # Wider than the icon, which Qt sets hard against the text.
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(theme().icon(icon))
    made.setToolTip(tooltip(name))
    made.setAccessibleName(name)
    made.clicked.connect(lambda: clicked())
    return made


def action(
    parent: QObject, text: str, triggered: Callable[[], object], keys: str = "", icon: str = ""
) -> QAction:
    """`keys` are one or more shortcuts, separated by "; "."""
    made = QAction(text, parent)
    if keys:
        made.setShortcuts(QKeySequence.listFromString(keys))
    if icon:
        made.setIcon(theme().icon(icon))
    made.triggered.connect(lambda: triggered())
    return made


def follow_check(entry: QAction, switch: QToolButton) -> None:
    """Tick a menu's entry whenever the button that does the same is down."""
    entry.setCheckable(True)
    entry.setChecked(switch.isChecked())
    switch.toggled.connect(entry.setChecked)


def separator(parent: QObject) -> QAction:
    made = QAction(parent)
    made.setSeparator(True)
    return made


def typed_text(event: QKeyEvent) -> str:
    """What a key would write; nothing for a command. Ctrl with Alt is AltGr, which writes."""
    held = event.modifiers()
    control, alt = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
    is_command = bool(held & control) and not held & alt
    return event.text() if event.text().isprintable() and not is_command else ""


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is rich text, so plain text has to be escaped into it."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    """For menus, tabs and buttons, where `&` would mark a mnemonic."""
    return text.replace("&", "&&")
