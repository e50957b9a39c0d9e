"""Merging keywords into another, or moving them under it: both ask for that other keyword."""

from PySide6.QtWidgets import QWidget

from tagfield.editing import merge, move
from tagfield.project import Project
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.gesture import GestureDialog
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.wording import short


def named(opened: OpenProject, keywords: list[int]) -> str:
    if len(keywords) == 1:
        return f"“{short(opened.project.vocabulary[keywords[0]].name, 40)}”"
    return f"{len(keywords):,} keywords"


class _OtherKeywordDialog(GestureDialog):
    def __init__(
        self, opened: OpenProject, parent: QWidget, keywords: list[int], verb: str, place: str
    ) -> None:
        super().__init__(opened, parent, f"{verb} {named(opened, keywords)} {place}…", verb)
        self._keywords = keywords
        self.other = KeywordField(opened, "Type a keyword…", creates=verb == "Move")
        self.other.entered.connect(self._take)
        self.other.left.connect(self.reject)
        self.body.addWidget(self.other)
        self.other.setFocus()

    def _take(self, text: str) -> None:
        self.other.setText(text)
        self.primary.click()


class MergeDialog(_OtherKeywordDialog):
    def __init__(self, opened: OpenProject, parent: QWidget, keywords: list[int]) -> None:
        super().__init__(opened, parent, keywords, "Merge", "into")
        self.advice.setText(
            "The keyword that you name takes over the pictures, children and rules. "
            "A name that is merged away becomes its alias. This can be undone."
        )
        if len(keywords) > 1:
            self.other.setText(opened.project.vocabulary.label(keywords[0]))
            self.other.selectAll()

    def proceed(self) -> None:
        keywords, text = self._keywords, self.other.text()

        def merge_into(project: Project) -> None:
            into = project.vocabulary.require(text)
            merge(project, [keyword for keyword in keywords if keyword != into] or keywords, into)

        self.store(merge_into)


class MoveDialog(_OtherKeywordDialog):
    def __init__(self, opened: OpenProject, parent: QWidget, keywords: list[int]) -> None:
        super().__init__(opened, parent, keywords, "Move", "under")
        self.advice.setText(
            "A picture with a keyword also counts as having the keywords above it. "
            "Name a parent that does not exist yet, and it is made."
        )

    def proceed(self) -> None:
        keywords, text = self._keywords, self.other.text()
        self.store(lambda project: move(project, keywords, text))
