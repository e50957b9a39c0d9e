"""The Keywords menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tagfield_gui.open_project import OpenProject
from tagfield_gui.vocabulary.adding import AddKeywordsDialog
from tagfield_gui.vocabulary.commands import Commands
from tagfield_gui.vocabulary.panel import KeywordPanel
from tagfield_gui.widgets.controls import action, follow_check, separator


def actions(opened: OpenProject, parent: QWidget) -> list[QAction]:
    """With the commands of the keyword panel, if one is inside `parent`."""

    def add() -> None:
        AddKeywordsDialog(opened, parent).open()

    listed = [action(parent, "Add keywords…", add, "Ctrl+N", "plus")]
    if panel := parent.findChild(KeywordPanel):
        listed.append(lock := action(parent, "Lock the vocabulary", panel.toggle_lock))
        follow_check(lock, panel.lock)
    commands = parent.findChild(Commands)
    for group in commands.groups if commands else ():
        listed += [separator(parent), *group]
    return listed
