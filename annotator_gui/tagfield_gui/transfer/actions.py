"""Importing, exporting and backups in the File menu."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QWidget

from tagfield.exchange import (
    FILE_PATTERNS,
    has_own_keywords,
    plan_folder_names,
    plan_sidecars,
)
from tagfield_gui.open_project import OpenProject
from tagfield_gui.transfer.exporting import ExportDialog
from tagfield_gui.transfer.importing import FileImportDialog, ImportDialog, Planner
from tagfield_gui.transfer.restoring import RestoreDialog
from tagfield_gui.widgets.controls import action


def actions(opened: OpenProject, parent: QWidget) -> list[QAction]:
    def import_file() -> None:
        kinds = f"Keyword files ({' '.join(FILE_PATTERNS)});;All files (*)"
        start = str(opened.project.folder)
        if name := QFileDialog.getOpenFileName(parent, "Import keywords", start, kinds)[0]:
            FileImportDialog(opened, parent, Path(name)).open()

    def import_folder() -> None:
        title, start = "Import a folder of annotation files", str(opened.project.folder)
        if name := QFileDialog.getExistingDirectory(parent, title, start):
            FileImportDialog(opened, parent, Path(name)).open()

    preview = partial(_preview, opened, parent)
    sidecars = partial(preview, "Import sidecars and embedded keywords", plan_sidecars)
    folders = partial(preview, "Import folder names as keywords", plan_folder_names)
    return [
        action(parent, "Import a keyword file…", import_file, "Ctrl+I", "file-import-outline"),
        action(parent, "Import a data set’s annotations…", import_folder),
        action(parent, "Import sidecars and embedded keywords…", sidecars),
        action(parent, "Import folder names…", folders),
        action(
            parent,
            "Export keywords…",
            lambda: ExportDialog(opened, parent).open(),
            "Ctrl+E",
            "file-export-outline",
        ),
        action(parent, "Restore a backup…", lambda: RestoreDialog(opened, parent).open()),
    ]


def offer_own_keywords(opened: OpenProject, parent: QWidget) -> None:
    """For a folder's first opening: if its pictures bring keywords, preview importing them."""

    def offer(found: bool) -> None:
        if found:
            title = "These pictures already have keywords"
            _preview(opened, parent, title, plan_sidecars).cancel.setText("Not now")

    opened.start("Looking for keywords", lambda p, _: has_own_keywords(p), offer)


def _preview(opened: OpenProject, parent: QWidget, title: str, planner: Planner) -> ImportDialog:
    dialog = ImportDialog(opened, parent, title)
    dialog.read(planner)
    dialog.open()
    return dialog
