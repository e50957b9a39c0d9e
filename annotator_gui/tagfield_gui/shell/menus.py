"""The menu bar, filled anew whenever a project opens or closes."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from tagfield_gui.failures import log_path
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.review.actions import actions as review_actions
from tagfield_gui.shell.history import HistoryDialog
from tagfield_gui.shell.settings import SettingsDialog
from tagfield_gui.shell.shortcuts import ShortcutsDialog
from tagfield_gui.shell.views import VIEWS
from tagfield_gui.shell.workbench import Workbench
from tagfield_gui.theme import MODES, theme
from tagfield_gui.transfer.actions import actions as transfer_actions
from tagfield_gui.transfer.models import actions as model_actions
from tagfield_gui.vocabulary.actions import actions as vocabulary_actions
from tagfield_gui.widgets.controls import action, follow_check, menu_text

_LONGEST_LABEL = 60


class FolderRequests(NamedTuple):
    """What the File menu asks of the window."""

    ask: Callable[[], None]
    open: Callable[[Path, Path], None]
    open_sample: Callable[[], None]
    close: Callable[[], None]


def fill_menus(
    window: QMainWindow, bench: Workbench | None, preferences: Preferences, folders: FolderRequests
) -> None:
    bar = window.menuBar()
    for menu in bar.findChildren(QMenu):
        if menu.menuAction() in bar.actions():
            menu.deleteLater()
    bar.clear()
    _file(bar.addMenu("&File"), window, bench, preferences, folders)
    if bench:
        _edit(bar.addMenu("&Edit"), bench)
    _view(bar.addMenu("&View"), window, bench, preferences)
    if bench:
        bar.addMenu("&Picture").addActions(bench.commands.actions)
        bar.addMenu("&Keywords").addActions(vocabulary_actions(bench.opened, bench))
        bar.addMenu("&Review").addActions(review_actions(bench.opened, bench))
        _model(bar.addMenu("&Model"), bench)
    _help(bar.addMenu("&Help"), window)


def _add(
    menu: QMenu, text: str, do: Callable[[], object], keys: str = "", icon: str = ""
) -> QAction:
    menu.addAction(made := action(menu, text, do, keys, icon))
    return made


def _add_switch(menu: QMenu, text: str, on: bool, do: Callable[[bool], object]) -> QAction:
    switch = QAction(text, menu, checkable=True, checked=on)
    switch.toggled.connect(do)
    menu.addAction(switch)
    return switch


def _file(
    menu: QMenu,
    window: QMainWindow,
    bench: Workbench | None,
    preferences: Preferences,
    folders: FolderRequests,
) -> None:
    _add(menu, "Open folder…", folders.ask, "Ctrl+O", "folder-open-outline")
    recent = menu.addMenu("Open recent")
    recent.setEnabled(bool(preferences.recent))
    for folder, directory in preferences.recent:
        _add(recent, menu_text(folder), partial(folders.open, Path(folder), Path(directory)))
    _add(menu, "Open the sample", folders.open_sample)
    menu.addSeparator()
    if bench:
        _add(menu, "Rescan folder", bench.indexer.rescan, "Ctrl+F5", "folder-refresh-outline")
        bench.folders.add_menus(menu)
        menu.addSeparator()
        menu.addActions(transfer_actions(bench.opened, bench))
        menu.addSeparator()
        _add(menu, "Close folder", folders.close, "Ctrl+W")
    _add(menu, "Quit", window.close, "Ctrl+Q")


def _edit(menu: QMenu, bench: Workbench) -> None:
    opened = bench.opened
    _Stepping(opened, menu)
    _add(menu, "History…", lambda: HistoryDialog(opened, bench).show(), "Ctrl+Shift+H", "history")
    menu.addSeparator()
    _add(menu, "Add a keyword to the selection", bench.add_keyword, "Ctrl+K", "tag-plus-outline")
    _add(menu, "Point at the keyword", bench.views.picture.aim, "Ctrl+P", "crosshairs")
    _add(menu, "Search", bench.views.search.begin, "Ctrl+F; /", "magnify")
    menu.addAction(bench.views.search.save)
    _add(menu, "Refresh the search", opened.focus.refresh, "F5", "refresh")


def _view(
    menu: QMenu, window: QMainWindow, bench: Workbench | None, preferences: Preferences
) -> None:
    if bench:
        for number, view in enumerate(VIEWS, 1):
            _add(menu, view.capitalize(), partial(bench.opened.show_view, view), f"Ctrl+{number}")
        menu.addSeparator()
        _add(menu, "Group by occasion", bench.views.gallery.toggle_occasions, "Ctrl+G", "calendar")
        menu.addSeparator()
        _add_switch(menu, "Sidebar", True, bench.show_sidebar)
        _add_switch(menu, "Inspector", True, bench.show_inspector)
        picture = bench.views.picture
        light = _add(menu, "Light on the keyword", picture.switch_light, "Ctrl+Shift+L")
        follow_check(light, picture.lamp)
        _add(menu, "Go to the next pane", bench.focus_next_pane, "F6")
        menu.addSeparator()
    themes, group = menu.addMenu("Theme"), QActionGroup(menu)
    for mode in MODES:
        choice = _add(themes, mode.capitalize(), partial(_set_theme, preferences, mode))
        choice.setCheckable(True)
        choice.setChecked(mode == theme().mode)
        group.addAction(choice)
    _add(menu, "Full screen", partial(_toggle_full_screen, window), "F11", "fullscreen")


def _model(menu: QMenu, bench: Workbench) -> None:
    opened, live = bench.opened, bench.status.live
    training = opened.learning.training
    _add(menu, "Why? Explain a keyword…", bench.ask_why, "Ctrl+Y", "chart-waterfall")
    menu.addSeparator()
    switch = _add_switch(
        menu, "Live: learn from each correction", live.isChecked(), live.setChecked
    )
    live.toggled.connect(switch.setChecked)
    _add(menu, "Learn now", training.train_now, "Ctrl+T", "school-outline")
    _add(menu, "Learn everything again", partial(training.train_now, everything=True))
    menu.addSeparator()
    _add(menu, "Features…", bench.indexer.choose_features)
    menu.addActions(model_actions(opened, bench))
    menu.addSeparator()
    settings = partial(SettingsDialog, opened, bench.indexer, bench)
    _add(menu, "Model and settings…", lambda: settings().open(), "Ctrl+,", "cog-outline")


def _help(menu: QMenu, window: QMainWindow) -> None:
    about = f"Tagfield {version('tagfield')}\nKeyword suggestions that explain themselves."
    _add(
        menu, "Keyboard shortcuts", lambda: ShortcutsDialog(window).show(), "F1", "keyboard-outline"
    )
    _add(menu, "Show the log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_path())))
    _add(menu, "About Tagfield", lambda: QMessageBox.about(window, "About Tagfield", about))


def _set_theme(preferences: Preferences, mode: str) -> None:
    preferences.theme = mode
    theme().apply(mode)


def _toggle_full_screen(window: QMainWindow) -> None:
    window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)


class _Stepping(QObject):
    """Undo and Redo, named after their steps. Never disabled: the key may be pressed while the
    step that it is meant for is still being stored.
    """

    def __init__(self, opened: OpenProject, menu: QMenu) -> None:
        super().__init__(menu)
        self._opened = opened
        self._undo = _add(menu, "Undo", opened.undo, "Ctrl+Z", "undo")
        self._redo = _add(menu, "Redo", opened.redo, "Ctrl+Shift+Z", "redo")
        opened.history_changed.connect(self._name)
        self._name()

    def _name(self) -> None:
        for each, verb, step in (
            (self._undo, "Undo", self._opened.undo_label),
            (self._redo, "Redo", self._opened.redo_label),
        ):
            each.setIconText(verb)
            each.setText(f"{verb}: {menu_text(step[:_LONGEST_LABEL])}" if step else verb)
