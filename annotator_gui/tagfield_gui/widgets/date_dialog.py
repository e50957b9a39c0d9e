"""Setting or shifting the date of the selected pictures."""

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from tagfield import times
from tagfield.editing import set_date, shift_date
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.dialog import Dialog, RadioGroup

_EXAMPLES = {
    "set": "1962, 1962-07 or 1962-07-14 15:30",
    "shift": "+2h, -30m or +1y 3d",
    "reset": "",
}


class DateDialog(Dialog):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        self._opened, self._pictures = opened, opened.focus.selection
        super().__init__(f"Date of {counted(len(self._pictures), 'picture')}", parent)
        self.choice, self.text, self.outcome = (
            RadioGroup(),
            QLineEdit(),
            label("", "muted", wrap=True),
        )
        self.choice.add("set", "Set the date", "For scans. A year or a month is enough.")
        self.choice.add("shift", "Shift the date", "For a camera whose clock was wrong.")
        self.choice.add("reset", "Use the files’ own dates", "Files are never changed.")
        self.choice.options["set"].setChecked(True)
        self.text.setAccessibleName("Date or shift")
        self.outcome.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        for part in (self.choice, self.text, self.outcome):
            self.body.addWidget(part)
        self.setMinimumWidth(440)
        project = opened.project
        dates = (project.taken(project.pictures[picture]) for picture in self._pictures)
        self._first = next(filter(None, dates), "")
        self.choice.group.buttonToggled.connect(self._follow)
        self.text.textChanged.connect(self._follow)
        self.accepted.connect(self._apply)
        self._follow()
        self.text.setFocus()

    def _follow(self) -> None:
        how, typed = self.choice.value, self.text.text().strip()
        self.text.setPlaceholderText(_EXAMPLES[how])
        self.text.setEnabled(how != "reset")
        try:
            outcome, is_valid = self._preview(how, typed), True
        except TagfieldError as error:
            outcome, is_valid = str(error) if typed else "", False
        self.outcome.setText(outcome)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(is_valid)

    def _preview(self, how: str, typed: str) -> str:
        if how == "set":
            return times.readable(times.required(typed))
        if how == "reset":
            return ""
        if not self._first:
            raise TagfieldError("There is no date to shift.")
        moved = times.shifted(self._first, times.parse_shift(typed))
        return f"{times.readable(self._first)} becomes\n{times.readable(moved)}"

    def _apply(self) -> None:
        how, typed, pictures = self.choice.value, self.text.text(), self._pictures
        notify = self._opened.notify

        def change(project: Project) -> int:
            if how == "shift":
                return shift_date(project, pictures, times.parse_shift(typed))
            return set_date(project, pictures, typed if how == "set" else None)

        def report(changed: int) -> None:
            notify(f"Changed the date of {changed:,} of {counted(len(pictures), 'picture')}.")

        self._opened.edit(change, report)
