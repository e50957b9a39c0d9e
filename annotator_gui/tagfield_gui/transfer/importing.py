"""Importing, after a preview: from a file, from sidecars, or from the names of folders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QRadioButton, QStackedLayout, QWidget

from tagfield.errors import TagfieldError
from tagfield.exchange import (
    IMPORTS,
    ImportPlan,
    apply_import,
    has_boxes,
    map_terms,
    plan_file,
    with_boxes,
)
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield_gui.open_project import OpenProject
from tagfield_gui.tasks import Ending, Task
from tagfield_gui.transfer.mapping import MappingPage
from tagfield_gui.transfer.preview import Preview
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.gesture import GestureDialog, while_open
from tagfield_gui.widgets.layouts import horizontal

Planner = Callable[[Project, Progress], ImportPlan]

_OPTIONS = {
    "with --column": "below",
    "with --format": "the format below",
    "give --format vocabulary": "choose the format “vocabulary” below",
    "give --min-score": "accept guesses below",
}
"""How the command line's advice reads here."""


class ImportDialog(GestureDialog):
    """Nothing is stored until Import is pressed, and then in one step."""

    def __init__(self, opened: OpenProject, parent: QWidget, title: str) -> None:
        super().__init__(opened, parent, title, "Import")
        self.plan: ImportPlan | None = None
        self.unknown: MappingPage | None = None
        self._task: Task | None = None
        self.preview, self.empty = Preview(opened.project), EmptyState("file-import-outline", "")
        self._stack = QStackedLayout()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.preview)
        self.partial = QRadioButton("Partial: the pictures may have other keywords too")
        self.partial.setToolTip("They keep getting suggestions.")
        self.complete = QRadioButton("Complete: mark them done, so that a missing keyword means no")
        self.complete.setToolTip("Only for the keywords that this import knows.")
        self.boxes = QCheckBox("Use its boxes to learn where each keyword is")
        self.boxes.setToolTip("As if you had pointed at each keyword's largest box.")
        self.body.addLayout(self._stack, 1)
        self.body.addWidget(self.partial)
        self.body.addWidget(self.complete)
        self.body.addWidget(self.boxes)
        self.splits = QCheckBox("Use its splits: validation and test pictures teach nothing")
        self.splits.setChecked(True)
        self.body.addWidget(self.splits)
        self.body.setSpacing(6)
        self.complete.toggled.connect(self._enable)
        self.finished.connect(self._stop_reading)
        self.setFocus()  # Not Cancel, which Enter would then press.
        self.resize(780, 560)

    def read(self, planner: Planner) -> None:
        self._stop_reading()
        self._show(None)
        self.empty.say("Reading…", "Nothing changes until you press Import.")
        task = self._task = self.opened.start(
            "Preparing the import",
            planner,
            while_open(self, lambda plan: self._show(plan) if task is self._task else None),
            while_open(self, lambda error: self._explain(error) if task is self._task else None),
        )
        task.ended.connect(self._notice_cancelling)

    def proceed(self) -> None:
        assert self.plan
        opened, plan = self.opened, replace(self.plan, complete=self.complete.isChecked())
        boxes, mapping = self.boxes.isChecked(), self.unknown.mapping if self.unknown else {}
        splits = self.splits.isChecked()

        def work(project: Project, progress: Progress) -> str:
            mapped = map_terms(project, plan, mapping) if mapping else plan
            mapped = mapped if splits else replace(mapped, splits={})
            apply_import(project, with_boxes(project, mapped) if boxes else mapped, progress)
            return f"Imported {mapped.source}: {mapped.summary()}"

        opened.start("Importing", work, opened.notify)
        self.accept()

    def _show(self, plan: ImportPlan | None) -> None:
        self.plan = plan
        self.preview.show_plan(plan)
        self.unknown = None
        if plan and plan.unknown:
            self.unknown = MappingPage(self.opened, plan.unknown)
            self.preview.insertTab(0, self.unknown, f"Unknown terms ({len(plan.unknown):,})")
            self.preview.setCurrentIndex(0)
        self._stack.setCurrentWidget(self.preview if self.preview.count() else self.empty)
        for choice in (self.partial, self.complete):
            choice.setVisible(bool(plan and plan.pictures))
        self.boxes.setVisible(bool(plan and has_boxes(plan)))
        self.splits.setVisible(bool(plan and plan.splits))
        self.advice.setText(f"{plan.format}: {plan.summary()}" if plan else "")
        if plan:
            (self.complete if plan.complete else self.partial).setChecked(True)
            if plan.unchanged or plan.listing.terms:
                self.empty.say("Nothing new", "Everything in it is here already.")
            else:
                self.empty.say("No keywords found", "Try another source, from the File menu.")
        self._enable()

    def _enable(self) -> None:
        plan = self.plan
        if plan is None:
            self.primary.setEnabled(False)
            return
        astray = plan.unmatched and not plan.pictures and not plan.splits
        self.say_error("None of its names matches a picture of this folder." if astray else "")
        self.primary.setEnabled(
            not astray and bool(plan.pictures or plan.listing.terms or plan.splits)
        )

    def _explain(self, error: TagfieldError) -> None:
        message = str(error)
        for option, words in _OPTIONS.items():
            message = message.replace(option, words)
        self.empty.say("This cannot be imported", message)

    def _notice_cancelling(self) -> None:
        if self._task and self._task.ending is Ending.CANCELLED:
            self.reject()

    def _stop_reading(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None


class FileImportDialog(ImportDialog):
    """For a file or a folder. The person can say how to read it where that is in doubt."""

    def __init__(self, opened: OpenProject, parent: QWidget, path: Path) -> None:
        super().__init__(opened, parent, f"Import {path.name}")
        self._path = path
        self.column = QLineEdit(placeholderText="automatic")
        self.column.setAccessibleName("Keyword column")
        self.separator = QLineEdit(placeholderText="automatic")
        self.separator.setAccessibleName("Separator")
        self.separator.setFixedWidth(90)
        self.column.setMinimumWidth(110)
        self.column.setToolTip("The heading of the column that holds the keywords.")
        for hint in (self.column, self.separator):
            hint.textEdited.connect(self._offer_reading)
        self.format = QComboBox()
        self.format.setAccessibleName("Format")
        self.format.addItems(["automatic", *sorted(IMPORTS)])
        self.format.activated.connect(self._read_file)
        self.guesses = QComboBox()
        self.guesses.setAccessibleName("A model's guesses")
        self.guesses.addItem("leave out")
        for score in (0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0):
            self.guesses.addItem(f"accept from {score:g}" if score else "accept all", score)
        self.guesses.setToolTip("They are accepted in bulk, and teach nothing.")
        self.guesses.activated.connect(self._read_file)
        for choice in (self.format, self.guesses):
            choice.setMinimumWidth(110)
        hints = QWidget()
        row = horizontal(hints, spacing=8, margins=(0, 2, 0, 6))
        for name, part in (
            ("Format", self.format),
            ("Column", self.column),
            ("Separator", self.separator),
            ("Guesses", self.guesses),
        ):
            row.addWidget(label(name))
            row.addWidget(part)
        self.body.insertWidget(self.body.indexOf(self.partial), hints)
        self.language, self._languages = QComboBox(), QWidget()
        self.language.setAccessibleName("Language of the names")
        self.language.activated.connect(self._read_file)
        row = horizontal(self._languages, spacing=8)
        row.addWidget(label("Language of the names"))
        row.addWidget(self.language)
        row.addStretch()
        self.body.insertWidget(self.body.indexOf(self.partial), self._languages)
        self._languages.hide()
        self._read_file()

    def proceed(self) -> None:
        """Enter in a hint that was just typed must not import what was read without it."""
        if self.column.isModified() or self.separator.isModified():
            self._read_file()
        else:
            super().proceed()

    def _show(self, plan: ImportPlan | None) -> None:
        super()._show(plan)
        if plan and len(plan.listing.languages) > 1 and not self.language.count():
            self.language.addItems(plan.listing.languages)
            self._languages.show()

    def _offer_reading(self) -> None:
        self.primary.setText("Read again")
        self.primary.setEnabled(True)

    def _read_file(self) -> None:
        self.primary.setText("Import")
        for hint in (self.column, self.separator):
            hint.setModified(False)
        column, separator = self.column.text() or None, self.separator.text() or None
        plan = partial(
            plan_file,
            path=self._path,
            column=column,
            separator=separator,
            format=self.format.currentText() if self.format.currentIndex() else None,
            min_score=self.guesses.currentData(),
            language=self.language.currentText() or None,
        )
        self.read(lambda project, progress: plan(project, progress=progress))
