"""Asking whether a file is the picture whose name it took."""

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QWidget

from tagfield.editing import keywords_on
from tagfield.indexing import Question, answer
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import button, label
from tagfield_gui.widgets.dialog import Dialog
from tagfield_gui.widgets.strip import ThumbnailStrip

_SIDE = 260


class DoubtsDialog(Dialog):
    """One question after another. Those that are left wait for the next time."""

    def __init__(self, opened: OpenProject, questions: list[Question], parent: QWidget) -> None:
        super().__init__("Is this the same picture?", parent, QDialogButtonBox.StandardButton.Close)
        self._opened, self._questions = opened, list(questions)
        self.name, self.waiting = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self.pair = ThumbnailStrip(opened, "Before and now", _SIDE)
        self.pair.setMinimumWidth(2 * _SIDE + 4)
        self.for_all = QCheckBox()
        self.same = button("The same: keep its keywords", lambda: self._answer(True), "primary")
        self.different = button("Another picture", lambda: self._answer(False))
        for part in (self.name, self.pair, self.waiting, self.for_all):
            self.body.addWidget(part)
        for each in (self.different, self.same):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        self._show()

    def _show(self) -> None:
        picture, former = self._questions[0]
        keywords = ", ".join(keywords_on(self._opened.project, former.id))
        self.name.setText(f"{picture.path} has been replaced")
        self.pair.set_pictures([former.id, picture.id], ["Before", "Now"])
        self.waiting.setText(f"Waiting with the one from before: {keywords or 'your decisions'}")
        self.for_all.setText(f"Give this answer for all {len(self._questions):,} files in doubt")
        self.for_all.setVisible(len(self._questions) > 1)

    def _answer(self, same: bool) -> None:
        count = len(self._questions) if self.for_all.isChecked() else 1
        answered, self._questions = self._questions[:count], self._questions[count:]
        self._opened.edit(lambda project: answer(project, answered, same=same))
        if self._questions:
            self._show()
        else:
            self.accept()
