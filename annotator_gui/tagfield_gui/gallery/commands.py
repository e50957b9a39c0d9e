"""What can be done to the selected pictures, for the Picture menu and the context menu."""

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from tagfield.editing import hold_out, tag
from tagfield.learning import latest_on
from tagfield.search import quote
from tagfield.store.records import State
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import action, separator
from tagfield_gui.widgets.date_dialog import DateDialog
from tagfield_gui.widgets.split_dialog import SplitDialog


class PictureCommands(QObject):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__(parent)
        self._window = parent
        self._opened, self._focus, self._project = opened, opened.focus, opened.project
        self.accept = action(
            self,
            "Confirm suggestions and go on",
            self._accept,
            "Shift+Return; Shift+Enter",
            "check",
        )
        self.done = action(self, "Done: every keyword is on it", self._toggle_done, "Ctrl+D")
        self.held_out = action(self, "Keep out of training", self._toggle_held_out)
        self.split = action(
            self, "Train, validation and test…", lambda: SplitDialog(opened, parent).open()
        )
        self.actions = [
            self.accept,
            self.done,
            self.held_out,
            self.split,
            action(
                self, "Set or shift the date…", self._edit_date, "Ctrl+Shift+T", "calendar-edit"
            ),
            separator(self),
            action(self, "Copy keywords", self._copy, "Ctrl+Shift+C", "content-copy"),
            action(self, "Paste keywords", self._paste, "Ctrl+Shift+V", "content-paste"),
            separator(self),
            action(self, "Find similar pictures", self._find_similar, "Ctrl+L", "image-search"),
            action(self, "Show its occasion", self._show_occasion, "Ctrl+Shift+G", "calendar"),
            action(self, "Open its folder", self._open_folder, icon="folder-open-outline"),
        ]
        self.done.setCheckable(True)
        self.held_out.setCheckable(True)
        self._applies = True
        self._focus.selection_changed.connect(self._follow)
        opened.decisions_changed.connect(self._follow)
        self._follow()

    def set_applicable(self, applies: bool) -> None:
        """Off in the views that do not show the selection."""
        self._applies = applies
        self._follow()

    def _follow(self) -> None:
        selection, catalog = self._focus.selection, self._project.catalog
        for each in self.actions:
            each.setEnabled(self._applies and bool(selection))
        self.split.setEnabled(True)
        self.accept.setEnabled(self._applies and len(selection) == 1)
        self.done.setChecked(bool(selection) and all(map(catalog.done.__contains__, selection)))
        self.held_out.setChecked(bool(selection) and all(p in catalog.held_out for p in selection))

    def _accept(self) -> None:
        pictures = self._focus.selection
        likely = latest_on(self._project, pictures[0], 9, folded=True)
        if keywords := [each.keyword for each in likely if each.suggested]:
            self._opened.edit(lambda project: tag(project, pictures, confirm=keywords))
        self._focus.step(1)

    def _toggle_done(self) -> None:
        pictures, done = self._focus.selection, self.done.isChecked()
        self._opened.edit(lambda project: tag(project, pictures, done=done))

    def _toggle_held_out(self) -> None:
        pictures, held = self._focus.selection, self.held_out.isChecked()
        self._opened.edit(lambda project: hold_out(project, pictures, held))

    def _edit_date(self) -> None:
        DateDialog(self._opened, self._window).open()

    def _copy(self) -> None:
        decisions = self._project.catalog.decisions_on(self._current()).items()
        paths = [
            self._project.vocabulary.path(k) for k, d in decisions if d.state == State.CONFIRMED
        ]
        QGuiApplication.clipboard().setText("\n".join(paths))
        self._opened.notify(f"Copied {counted(len(paths), 'keyword')}.")

    def _paste(self) -> None:
        pictures, text = self._focus.selection, QGuiApplication.clipboard().text()
        if paths := [line for line in text.splitlines() if line.strip()]:
            self._opened.edit(lambda project: tag(project, pictures, confirm=paths))
        else:
            self._opened.notify("There are no keywords on the clipboard.")

    def _find_similar(self) -> None:
        path = self._project.pictures[self._current()].path
        self._opened.show_search(f"like:{quote(path)}", order="")

    def _show_occasion(self) -> None:
        path = self._project.pictures[self._current()].path
        self._opened.show_search(f"occasion:{quote(path)}", order="occasion")

    def _open_folder(self) -> None:
        path = self._project.file(self._project.pictures[self._current()].path)
        QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))

    def _current(self) -> int:
        assert self._focus.current is not None
        return self._focus.current
