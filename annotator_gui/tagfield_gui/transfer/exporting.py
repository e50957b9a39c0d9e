"""Exporting the keywords of everything, of the search or of the selection."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileInfo
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QWidget,
)

from tagfield.exchange import CLASS_FOLDERS, FORMATS, ExportReport, Format, export, one_of_groups
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.transfer.rows import RowTable
from tagfield_gui.widgets.controls import button, label
from tagfield_gui.widgets.gesture import GestureDialog
from tagfield_gui.widgets.layouts import horizontal

Export = Callable[..., ExportReport]

_OFFER = "These files are as they were. A sidecar beside each can hold its keywords instead."
_DECISIONS_ONLY = ("changes", "tagfield", CLASS_FOLDERS)


class ExportDialog(GestureDialog):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__(opened, parent, "Export keywords", "Export")
        focus = opened.focus
        self.advice.hide()
        self.format = QComboBox(maxVisibleItems=len(FORMATS))
        self.format.setAccessibleName("Format")
        for each in FORMATS.values():
            self.format.addItem(each.offered_as, each.name)
        self.format.setCurrentIndex(self.format.findData("csv"))
        self.about = label("", "muted", wrap=True)
        self.about.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.everything = QRadioButton("All pictures")
        self.everything.setChecked(True)
        self.searched = QRadioButton(f"The current search ({len(focus.pictures):,})")
        self.searched.setEnabled(bool(focus.query or focus.title))
        self.selected = QRadioButton(f"The selection ({len(focus.selection):,})")
        self.selected.setEnabled(bool(focus.selection))
        self.bulk = QCheckBox("Keywords that were accepted in bulk")
        self.bulk.setChecked(True)
        self.suggestions = QCheckBox("Suggestions that nobody has confirmed")
        self.aliases = QCheckBox("Aliases, as flat keywords")
        self.group = QComboBox(placeholderText="No keyword is a “one of” group yet")
        self.group.addItems(one_of_groups(opened.project))
        self.group.setCurrentIndex(0)
        self.path = QLineEdit(str(opened.project.folder / "keywords"))
        self.path.setAccessibleName("File")
        self.browse = button("Browse…", self._browse)
        self.browse.setAutoDefault(False)
        self.consent = QCheckBox("Yes, change my picture files")
        self.update_date = QCheckBox("Set to now, so that my backup program notices")
        self._form = self._lay_out()
        self.format.currentIndexChanged.connect(self._follow_format)
        self.path.textChanged.connect(self._check)
        self.consent.toggled.connect(self._check)
        self.format.setFocus()
        self.setMinimumWidth(600)
        self._follow_format()

    @property
    def kind(self) -> Format:
        return FORMATS[self.format.currentData()]

    @property
    def _has_path(self) -> bool:
        return bool(self.kind.suffix) or self.kind.name == CLASS_FOLDERS

    def proceed(self) -> None:
        opened, window = self.opened, self.parentWidget()
        assert window
        write = partial(
            export,
            format=self.kind.name,
            path=self._destination() if self._has_path else None,
            group=self.group.currentText() or None,
            pictures=self._pictures(),
            bulk=self.bulk.isChecked(),
            suggestions=self.suggestions.isEnabled() and self.suggestions.isChecked(),
            aliases=not self.kind.suffix and self.aliases.isChecked(),
            update_date=self.update_date.isChecked(),
        )
        _start(opened, window, write)
        self.accept()

    def _lay_out(self) -> QFormLayout:
        form, self._file = QFormLayout(horizontalSpacing=14), horizontal(spacing=6)
        self._file.addWidget(self.path, 1)
        self._file.addWidget(self.browse)
        form.addRow("Format", self.format)
        form.addRow("", self.about)
        form.addRow("Pictures", self.everything)
        form.addRow("", self.searched)
        form.addRow("", self.selected)
        form.addRow("Include", self.bulk)
        form.addRow("", self.suggestions)
        form.addRow("", self.aliases)
        form.addRow("Classes", self.group)
        form.addRow("Write to", self._file)
        form.addRow("File dates", self.update_date)
        form.addRow("Careful", self.consent)
        self.body.addLayout(form)
        return form

    def _pictures(self) -> list[int] | None:
        focus = self.opened.focus
        if self.everything.isChecked():
            return None
        return focus.pictures.tolist() if self.searched.isChecked() else focus.selection

    def _destination(self) -> Path:
        """A relative path starts at the pictures' folder."""
        typed = self.path.text().strip()
        return Path.home() / typed[2:] if typed[:2] == "~/" else self.opened.project.folder / typed

    def _follow_format(self) -> None:
        kind, path = self.kind, self._destination()
        self.about.setText(kind.advice)
        self.suggestions.setEnabled(kind.name not in _DECISIONS_ONLY)
        for row in (self.everything, self.searched, self.selected, self.bulk, self.suggestions):
            self._form.setRowVisible(row, not kind.is_vocabulary)
        self._form.setRowVisible(self.aliases, not self._has_path)
        self._form.setRowVisible(self.group, kind.name == CLASS_FOLDERS)
        self._form.setRowVisible(self._file, self._has_path)
        for option in (self.update_date, self.consent):
            self._form.setRowVisible(option, kind.name == "embedded")
        if kind.name == CLASS_FOLDERS:
            self.path.setText(f"{self.opened.project.folder} by class")
        elif kind.suffix and path.name and self.path.text().strip():
            self.path.setText(str(path.with_suffix(kind.suffix)))
        self._check()

    def _check(self) -> None:
        kind, path = self.kind, self._destination()
        replacing = bool(kind.suffix) and QFileInfo(path).isFile()
        self.say_error(f"{path.name} exists, and will be replaced." if replacing else "")
        self.primary.setText("Replace" if replacing else "Export")
        allowed = kind.name != "embedded" or self.consent.isChecked()
        allowed &= kind.name != CLASS_FOLDERS or self.group.count() > 0
        self.primary.setEnabled(allowed and not (kind.suffix and QFileInfo(path).isDir()))

    def _browse(self) -> None:
        kind, quietly = self.kind, QFileDialog.Option.DontConfirmOverwrite
        pattern = f"{kind.suffix[1:].upper()} files (*{kind.suffix})"
        start = str(self._destination())
        if kind.suffix:
            name = QFileDialog.getSaveFileName(self, "Export to", start, pattern, options=quietly)[
                0
            ]
        else:
            name = QFileDialog.getExistingDirectory(self, "Choose an empty folder", start)
        if name:
            self.path.setText(name if Path(name).suffix else name + kind.suffix)


class ReportDialog(GestureDialog):
    """What an export left out. It offers sidecars for the pictures that it would have harmed."""

    def __init__(
        self, opened: OpenProject, parent: QWidget, report: ExportReport, write: Export
    ) -> None:
        verb = f"Write {counted(len(report.refused), 'sidecar')}" if report.refused else "Close"
        super().__init__(opened, parent, report.summary().rstrip("."), verb)
        self._instead = partial(write, format="xmp", pictures=report.refused)
        self._has_offer = bool(report.refused)
        known = f"With {counted(len(report.notes), 'thing')} that you should know."
        self.advice.setText(_OFFER if report.refused else known)
        self.notes = RowTable("Notes", ("Note",), report.notes, lambda note: (note,))
        self.body.addWidget(self.notes)
        self.cancel.setText("Not now")
        self.cancel.setVisible(self._has_offer)
        self.resize(720, 360)

    def proceed(self) -> None:
        if self._has_offer and (window := self.parentWidget()):
            _start(self.opened, window, self._instead)
        self.accept()


def _start(opened: OpenProject, window: QWidget, write: Export) -> None:
    def tell(report: ExportReport) -> None:
        opened.notify(report.summary())
        if report.notes:
            ReportDialog(opened, window, report, write).open()

    opened.start("Exporting", lambda project, progress: write(project, progress=progress), tell)
