"""Putting pictures into the training, validation and test splits."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from tagfield.editing import set_split, split_at_random, split_by_folders, split_counts
from tagfield.evaluation import leak_notes, leaks
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.splits import Split
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.dialog import Dialog, RadioGroup
from tagfield_gui.widgets.layouts import horizontal


class SplitDialog(Dialog):
    """A deal is of all that the gallery lists, and a single split is for the selection."""

    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__("Train, validation and test", parent)
        self._opened = opened
        self._listed, self._selected = opened.focus.pictures.tolist(), opened.focus.selection
        self.validation, self.test = (QSpinBox(suffix="%", maximum=49, value=10) for _ in range(2))
        self.seed, self.split = QSpinBox(maximum=999_999), QComboBox()
        self.occasions = QCheckBox("Keep each occasion on one side")
        self.occasions.setChecked(True)
        for each in (*Split, None):
            self.split.addItem((each or "no split").capitalize(), each)
        listed, self.choice = counted(len(self._listed), "picture"), RadioGroup()
        self.choice.add(
            "deal",
            f"Deal out the {listed} in the gallery",
            "Each split gets its share of every keyword. Near-duplicates stay together.",
        )
        self._add_row({"Validation": self.validation, "Test": self.test, "Seed": self.seed})
        self._add_row({"": self.occasions})
        self.choice.add("folders", "Go by their folders", "Those named train, val and test.")
        selected = counted(len(self._selected), "selected picture")
        self.choice.add("set", f"Put the {selected} in one split", "The others stay as they are.")
        self._add_row({"Split": self.split})
        for part in (self.choice.options["set"], self.split):
            part.setEnabled(bool(self._selected))
        self.choice.options["set" if len(self._selected) > 1 else "deal"].setChecked(True)
        self.split.activated.connect(self.choice.options["set"].click)
        now = f"Validation and test pictures teach nothing.\nNow: {_in_words(opened.project)}"
        self.body.addWidget(self.choice)
        self.body.addWidget(label(now, "muted", wrap=True))
        self.setMinimumWidth(500)
        self.accepted.connect(self._apply)

    def _add_row(self, fields: dict[str, QWidget]) -> None:
        holder = QWidget()
        row = horizontal(holder, spacing=8, margins=(23, 0, 0, 8))
        for name, field in fields.items():
            if name:
                field.setAccessibleName(name)
                row.addWidget(label(name))
            row.addWidget(field)
        row.addStretch()
        layout = self.choice.layout()
        assert layout
        layout.addWidget(holder)

    def _apply(self) -> None:
        opened, how, listed, selected = (
            self._opened,
            self.choice.value,
            self._listed,
            self._selected,
        )
        held = self.validation.value(), self.test.value()
        seed, whole, name = self.seed.value(), self.occasions.isChecked(), self.split.currentData()

        def work(project: Project, progress: Progress) -> tuple[str, list[list[int]]]:
            notes: list[str] = []
            if how == "deal":
                shares = (100 - sum(held), *held)
                notes = split_at_random(
                    project, listed, shares, seed, by_occasion=whole, progress=progress
                )
            elif how == "folders":
                notes = split_by_folders(project, listed)
            else:
                set_split(project, selected, Split(name) if name else None)
            groups = leaks(project, progress)
            return " ".join([_in_words(project), *notes, *leak_notes(groups)]), groups

        def tell(result: tuple[str, list[list[int]]]) -> None:
            opened.notify(result[0])
            if alike := [picture for group in result[1] for picture in group]:
                opened.show_pictures(alike, "Near-duplicates in different splits")

        opened.start("Splitting", work, tell)


def _in_words(project: Project) -> str:
    counts = split_counts(project)
    return (
        ", ".join(f"{counts[each]:,} {each}" for each in Split) + f", {counts['none']:,} in none."
    )
