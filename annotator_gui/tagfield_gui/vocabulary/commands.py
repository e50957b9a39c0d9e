"""What can be done with the keywords that are selected in the tree."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction

from tagfield.editing import move, remove
from tagfield_gui.open_project import OpenProject
from tagfield_gui.vocabulary.placing import MergeDialog, MoveDialog, named
from tagfield_gui.vocabulary.properties import PropertiesDialog
from tagfield_gui.vocabulary.tree import KeywordTree, confirm_on_selection
from tagfield_gui.widgets.controls import action


class Commands(QObject):
    """Their keys work while the tree has the keyboard."""

    def __init__(self, opened: OpenProject, tree: KeywordTree) -> None:
        super().__init__(tree)
        self._opened, self._tree = opened, tree
        self.review = action(self, "Review this keyword", self._review, "Return; Enter")
        self._confirm = action(self, "Confirm on selected pictures", self._tag, "Ctrl+Return")
        self._rename = action(self, "Rename", lambda: tree.edit(tree.currentIndex()), "F2")
        self._properties = action(self, "Properties and hotkey…", self._describe, "Alt+Return")
        self._lift = action(self, "Move to the top", self._move_to_top)
        self.groups: list[list[QAction]] = [
            [self.review, self._confirm],
            [self._rename, self._properties],
            [action(self, "Move under…", self._move, "Ctrl+M"), self._lift],
            [
                action(self, "Merge into…", self._merge, "Ctrl+Shift+M"),
                action(self, "Delete", self._delete, "Del"),
            ],
        ]
        for each in self._all():
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            each.setShortcutVisibleInContextMenu(True)
            tree.addAction(each)
        tree.selectionModel().selectionChanged.connect(self._enable)
        opened.focus.selection_changed.connect(self._enable)
        opened.vocabulary_changed.connect(self._enable)
        self._enable()

    def _all(self) -> list[QAction]:
        return [each for group in self.groups for each in group]

    def _enable(self) -> None:
        keywords, vocabulary = self._tree.selected(), self._opened.project.vocabulary
        for each in self._all():
            single = each in (self.review, self._rename, self._properties)
            each.setEnabled(len(keywords) == 1 if single else bool(keywords))
        self._confirm.setEnabled(bool(keywords and self._opened.focus.selection))
        self._lift.setEnabled(any(vocabulary.ancestors(keyword) for keyword in keywords))

    def _review(self) -> None:
        self._opened.focus.set_keyword(self._tree.selected()[0])
        self._opened.show_view("review", "keyword")

    def _tag(self) -> None:
        confirm_on_selection(self._opened, self._tree.selected())

    def _describe(self) -> None:
        PropertiesDialog(self._opened, self._tree, self._tree.selected()[0]).open()

    def _move(self) -> None:
        MoveDialog(self._opened, self._tree, self._tree.selected()).open()

    def _move_to_top(self) -> None:
        keywords = self._tree.selected()
        self._opened.edit(lambda project: move(project, keywords, None))

    def _merge(self) -> None:
        MergeDialog(self._opened, self._tree, self._tree.selected()).open()

    def _delete(self) -> None:
        opened, keywords = self._opened, self._tree.selected()
        message = f"Deleted {named(opened, keywords)}. Undo brings everything back."
        opened.edit(lambda project: remove(project, keywords), lambda _: opened.notify(message))
