"""Model files and tables of features in the Model menu."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QWidget

from tagfield.errors import TagfieldError
from tagfield.exchange import (
    VECTORS_NOTICE,
    CouldGoOn,
    export_features,
    export_model,
    import_features,
    use_model,
)
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import action, label
from tagfield_gui.widgets.dialog import Dialog

_MODELS = "Tagfield models (*.tagfield);;All files (*)"
_TABLES = "Tables of features (*.npz *.parquet)"


def actions(opened: OpenProject, parent: QWidget) -> list[QAction]:
    return [
        action(parent, "Export the model…", partial(_export_model, opened, parent)),
        action(parent, "Start from a model…", partial(start_from_model, opened, parent)),
        action(parent, "Import features of your own…", partial(_import_features, opened, parent)),
        action(parent, "Export the features…", partial(_export_features, opened, parent)),
    ]


def start_from_model(opened: OpenProject, parent: QWidget) -> bool:
    """False if no file was chosen."""
    if path := _to_open(opened, parent, "Start from a model", _MODELS):
        opened.start(
            "Starting from the model",
            lambda project, progress: use_model(project, path, progress, apart=True),
            lambda reports: opened.notify(f"Started from {reports[0].summary()}"),
        )
    return path is not None


def _export_model(opened: OpenProject, parent: QWidget) -> None:
    def export() -> None:
        if path := _to_save(opened, parent, "Export the model", ".tagfield", _MODELS):
            opened.start(
                "Exporting the model",
                lambda project, progress: export_model(project, path, progress),
                lambda report: opened.notify(f"Wrote {report.summary()}"),
            )

    words = (
        "One file gets the vocabulary, the rules and all that was learned, to keyword other "
        f"pictures or start another project. Private keywords stay out.\n\n{VECTORS_NOTICE}"
    )
    _ask(parent, "Export the model", words, "Export…").accepted.connect(export)


def _import_features(opened: OpenProject, parent: QWidget) -> None:
    title = "Import features of your own"

    def take(table: Path, **options: bool) -> None:
        opened.start(
            "Importing features",
            lambda project, progress: import_features(
                project, table, progress, apart=True, **options
            ),
            lambda report: opened.notify(report.summary()),
            partial(refuse, table, options),
        )

    def refuse(table: Path, options: dict[str, bool], error: TagfieldError) -> None:
        if isinstance(error, CouldGoOn):
            again = partial(take, table, **options, **{error.option: True})
            _ask(parent, title, error.reason, error.offer).accepted.connect(again)
        else:
            opened.complain(str(error))

    if path := _to_open(opened, parent, title, _TABLES):
        take(path)


def _export_features(opened: OpenProject, parent: QWidget) -> None:
    if path := _to_save(opened, parent, "Export the features", ".npz", _TABLES):
        opened.start(
            "Exporting features",
            lambda project, _: export_features(project, path),
            lambda count: opened.notify(f"Wrote the features of {counted(count, 'picture')}."),
        )


def _ask(parent: QWidget, title: str, words: str, agreement: str) -> Dialog:
    dialog = Dialog(title, parent)
    dialog.body.addWidget(label(words, wrap=True))
    dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(agreement)
    dialog.setMinimumWidth(480)
    dialog.open()
    return dialog


def _to_open(opened: OpenProject, parent: QWidget, title: str, kinds: str) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, str(opened.project.folder), kinds)[0]
    return Path(name) if name else None


def _to_save(
    opened: OpenProject, parent: QWidget, title: str, suffix: str, kinds: str
) -> Path | None:
    folder = opened.project.folder
    name = QFileDialog.getSaveFileName(parent, title, str(folder / (folder.name + suffix)), kinds)[
        0
    ]
    return Path(name) if name else None
