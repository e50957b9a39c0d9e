"""A keyword's description, aliases and hotkey, and how it is suggested and written."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QKeySequenceEdit,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from tagfield.editing import update, with_several
from tagfield.project import Project
from tagfield_gui.open_project import OpenProject
from tagfield_gui.vocabulary.hotkeys import objection
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.gesture import GestureDialog
from tagfield_gui.widgets.layouts import vertical
from tagfield_gui.widgets.wording import short


class PropertiesDialog(GestureDialog):
    def __init__(self, opened: OpenProject, parent: QWidget, keyword: int) -> None:
        vocabulary = opened.project.vocabulary
        record = vocabulary[keyword]
        super().__init__(opened, parent, f"Properties of “{short(record.name, 40)}”", "Apply")
        self._keyword, self._window = keyword, parent.window()
        self.advice.setText("\n".join(filter(None, (vocabulary.path(keyword), record.uri))))
        self.advice.setVisible(record.parent is not None or bool(record.uri))
        self.description = QLineEdit(record.description)
        self.aliases = QPlainTextEdit("\n".join(vocabulary.aliases(keyword)), tabChangesFocus=True)
        self.aliases.setFixedHeight(76)
        self.hotkey = QKeySequenceEdit(QKeySequence(record.hotkey))
        self.hotkey.setMaximumSequenceLength(1)
        self.hotkey.setClearButtonEnabled(True)
        self.hotkey.keySequenceChanged.connect(self._check_hotkey)
        self.never = _box(
            "Never suggest it (for dates, credits and the like)", not record.suggestible
        )
        self.never_below = _box("Never suggest anything under it", not record.suggestible_below)
        self.one_of = _box("One of: a picture has at most one of its children", record.one_of)
        self.category = _box(
            "A category: not suggested, and not written as a flat keyword", record.category
        )
        self.private = _box(
            "Private: no sidecar or picture gets it, or anything under it", record.private
        )
        self._add(
            self.description,
            "Description",
            "Helps with an ambiguous name: for “jet”, “a military aircraft”.",
        )
        self._add(self.aliases, "Aliases", "Other names for it, one on each line.")
        self._add(self.hotkey, "Hotkey", "Puts it on the selected pictures, or takes it off.")
        boxes = vertical(spacing=4)
        for box in (self.never, self.never_below, self.one_of, self.category, self.private):
            boxes.addWidget(box)
        self.body.addLayout(boxes)
        for box in (self.never_below, self.one_of):
            box.setVisible(vocabulary.has_children(keyword) or box.isChecked())
        self.description.setFocus()

    def proceed(self) -> None:
        change = partial(
            update,
            keyword=self._keyword,
            description=self.description.text(),
            hotkey=self.hotkey.keySequence().toString(),
            suggestible=not self.never.isChecked(),
            suggestible_below=not self.never_below.isChecked(),
            one_of=self.one_of.isChecked(),
            category=self.category.isChecked(),
            private=self.private.isChecked(),
            aliases=[line for line in self.aliases.toPlainText().splitlines() if line.strip()],
        )
        opened, keyword = self.opened, self._keyword

        def apply(project: Project) -> list[int]:
            was_group = project.vocabulary[keyword].one_of
            change(project)
            return [] if was_group else with_several(project, keyword)

        def show(pictures: list[int]) -> None:
            if pictures:
                name = opened.project.vocabulary[keyword].name
                opened.show_pictures(pictures, f"More than one “{name}”: confirm the right one")

        self.store(apply, show)

    def _add(self, field: QWidget, name: str, purpose: str) -> None:
        field.setAccessibleName(name)
        field.setAccessibleDescription(purpose)
        column = vertical(spacing=3)
        for part in (label(name, "heading"), label(purpose, "muted"), field):
            column.addWidget(part)
        self.body.addLayout(column)

    def _check_hotkey(self, keys: QKeySequence) -> None:
        # The field records every key, so by keyboard this is the only way to empty it.
        if keys.toString() in ("Backspace", "Del"):
            self.hotkey.clear()
            return
        problem = objection(keys, self._window)
        self.primary.setEnabled(not problem)
        for other in self.opened.project.vocabulary:
            if other.hotkey and other.hotkey == keys.toString() and other.id != self._keyword:
                problem = problem or f"Applying takes this key from “{other.name}”."
        self.say_error(problem)


def _box(text: str, is_checked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(is_checked)
    return box
