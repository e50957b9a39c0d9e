"""What went wrong, floating over the window so that nothing moves, until the person goes on."""

import time

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import icon_button, label
from tagfield_gui.widgets.layouts import horizontal

_WIDTH, _ABOVE_FOOT = 560, 44
_SECONDS_TO_NOTICE = 3
"""Keys pressed sooner were on their way before it appeared."""


class Complaint(QFrame):
    """No timer takes it away, since a long task may fail while nobody is looking."""

    def __init__(self, opened: OpenProject, over: QWidget) -> None:
        super().__init__(over)
        self._over, self._since = over, 0.0
        self.setProperty("role", "complaint")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        row = horizontal(self, spacing=10, margins=(14, 8, 8, 8))
        row.addWidget(self.message, 1)
        row.addWidget(icon_button("close", "Dismiss", self.hide))
        self.hide()
        opened.complained.connect(self.say)
        opened.history_changed.connect(self.hide)

    def say(self, message: str) -> None:
        self.message.setText(message)
        self._since = time.monotonic()
        self._place()
        self.show()
        self.raise_()

    def showEvent(self, event: QShowEvent) -> None:
        if application := QApplication.instance():
            application.installEventFilter(self)

    def hideEvent(self, event: QHideEvent) -> None:
        if application := QApplication.instance():
            application.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self._over:
            self._place()
        elif event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            is_noticed = time.monotonic() > self._since + _SECONDS_TO_NOTICE
            if is_noticed and not self.underMouse():
                self.hide()
        return False

    def _place(self) -> None:
        height = self.heightForWidth(_WIDTH)
        left, top = (self._over.width() - _WIDTH) // 2, self._over.height() - height - _ABOVE_FOOT
        self.setGeometry(left, top, _WIDTH, height)
