"""The choice of features, in plain words, with what each costs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QHBoxLayout, QLineEdit, QWidget

from tagfield.browsing import reading_seconds, recommended_features
from tagfield.features.kinds import CHOICES, KINDS, Kind
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.tasks import duration
from tagfield_gui.transfer.models import start_from_model
from tagfield_gui.widgets.controls import button, label
from tagfield_gui.widgets.dialog import Dialog, RadioGroup

_BY_MODEL = 2
"""The dialog's result where the model's features are taken: neither accepted nor rejected."""


class FeaturesDialog(Dialog):
    chosen = Signal(str, str)
    """The kind, and a folder with its weights or nothing."""

    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__("Choose features", parent)
        self._opened, self._project = opened, (project := opened.project)
        current, recommended = project.settings.features, recommended_features(project)
        self.choice = RadioGroup()
        for kind in (KINDS[name] for name in dict.fromkeys([*CHOICES, current or recommended])):
            remark = {recommended: "  –  recommended", current: "  –  in use"}.get(kind.name, "")
            self.choice.add(
                kind.name, kind.title + remark, f"{kind.description}\n{self._cost(kind)}"
            )
        self.choice.options[current or recommended].setChecked(True)
        self.weights = QLineEdit(
            project.settings.weights, placeholderText="Optional: a folder that holds the weights"
        )
        self.weights.setAccessibleName("Weights folder, in place of the download")
        self._lay_out()
        self.accepted.connect(self._choose)

    def _cost(self, kind: Kind) -> str:
        size = kind.download_megabytes
        amount = f"{size / 1000:.1f} GB" if size >= 1000 else f"{size} MB"
        download = f"Downloads {amount}, once" if size else "No download"
        pictures = counted(len(self._project.pictures), "picture")
        return (
            f"{download}  ·  about {duration(reading_seconds(self._project, kind))} for {pictures}"
        )

    def _lay_out(self) -> None:
        offline = QHBoxLayout()
        offline.addWidget(label("No internet?", "muted"))
        offline.addWidget(self.weights, 1)
        browse = button("Browse…", self._browse)
        browse.setAutoDefault(False)
        offline.addWidget(browse)
        promise = (
            "You can work while they are read, and change this later without losing a keyword."
        )
        self.heading.setText("How should Tagfield look at your pictures?")
        self.body.addWidget(label(promise, wrap=True))
        self.body.addSpacing(4)
        self.body.addWidget(self.choice)
        self.body.addLayout(offline)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Read the pictures")
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Not now")
        if not self._project.settings.features:
            model = button("Start from a model…", self._start_from_model)
            model.setAutoDefault(False)
            self.buttons.addButton(model, QDialogButtonBox.ButtonRole.ResetRole)
        self.setMinimumWidth(620)

    def _start_from_model(self) -> None:
        if start_from_model(self._opened, self):
            self.done(_BY_MODEL)

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The folder with the weights"):
            self.weights.setText(folder)

    def _choose(self) -> None:
        folder = self.weights.text().strip()
        self.chosen.emit(self.choice.value, folder)
