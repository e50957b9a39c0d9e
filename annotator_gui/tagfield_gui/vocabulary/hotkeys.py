"""A key for any keyword: it confirms the keyword on the selected pictures, or takes it off."""

from functools import partial

from PySide6.QtCore import QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from tagfield.editing import toggle
from tagfield.project import Project
from tagfield.store.records import State
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject

_Modifier = Qt.KeyboardModifier


class Hotkeys(QObject):
    """They work anywhere in `host`'s window, except where a key has a use of its own."""

    def __init__(self, opened: OpenProject, host: QWidget) -> None:
        super().__init__(host)
        self._opened, self._host = opened, host
        self._shortcuts: list[QShortcut] = []
        opened.vocabulary_changed.connect(self._install)
        self._install()

    def _install(self) -> None:
        for shortcut in self._shortcuts:
            shortcut.setEnabled(False)
            shortcut.deleteLater()
        keyed = [keyword for keyword in self._opened.project.vocabulary if keyword.hotkey]
        self._shortcuts = [QShortcut(QKeySequence(each.hotkey), self._host) for each in keyed]
        for keyword, shortcut in zip(keyed, self._shortcuts, strict=True):
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(partial(self._press, keyword.id))

    def _press(self, keyword: int) -> None:
        opened = self._opened
        if pictures := opened.focus.selection:
            opened.edit(lambda project: _toggle(project, keyword, pictures), opened.notify)
        else:
            name = opened.project.vocabulary[keyword].name
            opened.notify(f"Select pictures first: this key puts “{name}” on them.")


def objection(keys: QKeySequence, window: QWidget) -> str:
    """Why `keys` cannot be a keyword's hotkey, or nothing."""
    if keys.isEmpty():
        return ""
    shown = keys.toString(QKeySequence.SequenceFormat.NativeText)
    for action in window.findChildren(QAction):
        if keys in action.shortcuts():
            return f"{shown} already stands for “{action.iconText()}”."
    if _is_free(keys[0]):  # type: ignore[index]
        return ""
    return f"{shown} is used while reviewing. Take a letter or an F key, or add Ctrl or Alt."


def _is_free(combination: QKeyCombination) -> bool:
    key, held = combination.key(), combination.keyboardModifiers()
    name = QKeySequence(key).toString()
    return (
        bool(held & (_Modifier.ControlModifier | _Modifier.AltModifier))
        or (len(name) == 1 and name.isalpha())
        or Qt.Key.Key_F1 <= key <= Qt.Key.Key_F35
    )


def _toggle(project: Project, keyword: int, pictures: list[int]) -> str:
    toggle(project, pictures, keyword, State.CONFIRMED)
    name, subject = project.vocabulary[keyword].name, counted(len(pictures), "picture")
    if project.catalog.decision(pictures[0], keyword):
        return f"Confirmed “{name}” on {subject}."
    return f"Took “{name}” off {subject}."
