"""A message across the top of the window that stays until it is dismissed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from tagfield_gui.widgets.controls import button, icon_button, label
from tagfield_gui.widgets.layouts import horizontal


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = button("", self._accept, "primary")
        self._then: Callable[[], object] | None = None
        row = horizontal(self, spacing=10, margins=(14, 6, 8, 6))
        row.addWidget(self.message, 1)
        row.addWidget(self.offer)
        row.addWidget(icon_button("close", "Dismiss", self.hide))
        self.hide()

    def say(self, message: str, offer: str = "", then: Callable[[], object] | None = None) -> None:
        self.message.setText(message)
        self.offer.setText(offer)
        self.offer.setVisible(bool(offer))
        self._then = then
        self.show()

    def _accept(self) -> None:
        self.hide()
        if self._then:
            self._then()
