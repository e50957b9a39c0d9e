"""A project's settings, with the model's parameters under Advanced."""

from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from tagfield.features.kinds import KINDS
from tagfield.learning import model_choices
from tagfield.runtime.author import MAX_LENGTH, current_author, set_author
from tagfield_gui.open_project import OpenProject
from tagfield_gui.shell.indexer import Indexer
from tagfield_gui.widgets.controls import button, label
from tagfield_gui.widgets.dialog import Dialog, RadioGroup
from tagfield_gui.widgets.layouts import vertical

_MODEL_WORDS = {
    "fused": (
        "All together (fused)",
        "Joins your examples, topics, the words themselves and which keywords go together. "
        "The most accurate.",
    ),
    "mmcrf": (
        "Examples and context (mmcrf)",
        "The maximal-margin conditional random field of Xiang et al., 2010.",
    ),
    "plsa-crf": (
        "Topics and context (plsa-crf)",
        "PLSA refined by a conditional random field, after Tian, 2017. Suggests five keywords "
        "for every picture.",
    ),
}


class SettingsDialog(Dialog):
    def __init__(self, opened: OpenProject, indexer: Indexer, parent: QWidget) -> None:
        super().__init__("Settings", parent)
        self._opened, self._indexer, self._before = opened, indexer, opened.project.settings
        self.model = RadioGroup()
        for name in model_choices():
            self.model.add(name, *_MODEL_WORDS[name])
        self.model.options[self._before.model].setChecked(True)
        self.stack = QCheckBox("Show files that differ only in extension as one picture")
        self.stack.setChecked(self._before.stack)
        self.context = QCheckBox("Go by time, place, folder, file names and captions too")
        self.context.setToolTip("Off, each picture is judged by its pixels alone")
        self.context.setChecked(self._before.context)
        self.author = QLineEdit(current_author(), maxLength=MAX_LENGTH)
        self.author.setAccessibleName("Your name")
        self.author.setToolTip("Your decisions carry it, in every project on this computer.")
        self.parameters: dict[str, QDoubleSpinBox] = {}
        self._form = QFormLayout()
        self.tabs = QTabWidget()
        self.tabs.addTab(self._general(), "General")
        self.tabs.addTab(self._advanced(), "Advanced")
        self.body.addWidget(self.tabs)
        self.setMinimumWidth(560)
        self._list_parameters()
        self.model.group.buttonToggled.connect(self._list_parameters)
        self.accepted.connect(self._store)

    def _general(self) -> QWidget:
        features = QHBoxLayout()
        kind = KINDS[self._before.features] if self._before.features else None
        features.addWidget(label(kind.title if kind else "None yet"), 1)
        features.addWidget(button("Change…", self._change_features))
        page, column = _page()
        name = QHBoxLayout()
        name.addWidget(label("Your name", "heading"))
        name.addWidget(self.author, 1)
        column.addLayout(name)
        column.addWidget(label("Model", "heading"))
        column.addWidget(self.model)
        column.addWidget(self.context)
        column.addWidget(label("Features", "heading"))
        column.addLayout(features)
        column.addWidget(label("Files", "heading"))
        column.addWidget(self.stack)
        column.addStretch()
        return page

    def _advanced(self) -> QWidget:
        note = "The defaults suit most collections. After a change, every keyword is learned again."
        page, column = _page()
        column.addWidget(label(note, "muted", wrap=True))
        column.addLayout(self._form)
        reset = QHBoxLayout()
        reset.addStretch()
        reset.addWidget(button("Restore defaults", self._restore_defaults))
        column.addLayout(reset)
        column.addStretch()
        return page

    def _list_parameters(self) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self.context.setEnabled(self.model.value == "fused")
        self.parameters = {}
        given = self._before.parameters if self.model.value == self._before.model else {}
        for parameter in model_choices()[self.model.value]:
            box = self.parameters[parameter.name] = QDoubleSpinBox(decimals=3)
            box.setRange(parameter.low, parameter.high)
            box.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
            box.setValue(given.get(parameter.name, parameter.default))
            self._form.addRow(parameter.title, box)

    def _restore_defaults(self) -> None:
        for parameter in model_choices()[self.model.value]:
            self.parameters[parameter.name].setValue(parameter.default)

    def _change_features(self) -> None:
        self.accept()
        self._indexer.choose_features()

    def _store(self) -> None:
        if (author := self.author.text()) != current_author():
            self._opened.edit(lambda _: set_author(author))
        model, stack, indexer = self.model.value, self.stack.isChecked(), self._indexer
        parameters = {
            each.name: value
            for each in model_choices()[model]
            if (value := self.parameters[each.name].value()) != round(each.default, 3)
        }
        restack = stack != self._before.stack
        switches = {"stack": stack, "context": self.context.isChecked()}
        self._opened.edit(
            lambda project: project.configure(model=model, parameters=parameters, **switches),
            lambda _: indexer.rescan() if restack else None,
        )


def _page() -> tuple[QWidget, QVBoxLayout]:
    page = QWidget()
    column = vertical(page, spacing=8, margins=(2, 14, 2, 0))
    return page, column
