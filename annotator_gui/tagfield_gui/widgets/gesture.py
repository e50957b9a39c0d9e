"""A dialog that leads to one gesture, and stays open to say why if that is refused."""

from collections.abc import Callable
from typing import Any, TypeVar

import shiboken6
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import button, label
from tagfield_gui.widgets.dialog import Dialog

T = TypeVar("T")


class GestureDialog(Dialog):
    """A subclass fills `body` and writes `proceed`, which `primary` calls."""

    def __init__(self, opened: OpenProject, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(title, parent, QDialogButtonBox.StandardButton.NoButton)
        self.opened = opened
        self.setMinimumWidth(440)
        self.advice, self.error = label("", "muted", wrap=True), label("", "error", wrap=True)
        self.error.hide()
        self.primary = button(verb, self.proceed, "primary")
        self.cancel = QPushButton("Cancel")
        self.buttons.accepted.disconnect(self.accept)
        self.buttons.addButton(self.primary, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self.body.addWidget(self.advice)
        self.primary.setDefault(True)

    def open(self) -> None:
        """The buttons were made before the body, but come after it in the tab order."""
        self.body.addWidget(self.error)
        self.setTabOrder(self.previousInFocusChain() or self, self.primary)
        self.setTabOrder(self.primary, self.cancel)
        super().open()

    def proceed(self) -> None:
        raise NotImplementedError

    def store(
        self, work: Callable[[Project], T], then: Callable[[T], object] | None = None
    ) -> None:
        def stored(result: T) -> None:
            if shiboken6.isValid(self):
                self.accept()
            if then:
                then(result)

        self.primary.setEnabled(False)
        self.opened.edit(work, stored, self.refuse)

    def refuse(self, error: TagfieldError) -> None:
        if not shiboken6.isValid(self):
            self.opened.complain(str(error))
            return
        self.say_error(str(error))
        self.primary.setEnabled(True)

    def say_error(self, message: str) -> None:
        self.error.setText(message)
        self.error.setVisible(bool(message))


def while_open(dialog: QDialog, receive: Callable[[Any], object]) -> Callable[[Any], None]:
    """For an answer from the background, which may come after the dialog is gone."""

    def guarded(answer: Any) -> None:
        if shiboken6.isValid(dialog):
            receive(answer)

    return guarded
