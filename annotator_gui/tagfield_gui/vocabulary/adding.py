"""Adding keywords by name, from a pasted list or from the starter vocabulary."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from tagfield.editing import add_keywords, has_commas, listed_categories, listed_keywords
from tagfield.errors import TagfieldError
from tagfield.learning import reads_text
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import label, tooltip
from tagfield_gui.widgets.gesture import GestureDialog
from tagfield_resources import starter_vocabulary

_FEW = 10
_EXAMPLE = "sunset\njet: a military aircraft\nAnimals|Birds|heron"


def show_first_suggestions(opened: OpenProject, keywords: list[int]) -> None:
    """A long list that needs no examples shows best on every picture; else start on the first."""
    opened.notify(f"Added {counted(len(set(keywords)), 'keyword')}.")
    if len(keywords) > _FEW and reads_text(opened.project):
        opened.show_view("gallery")
    else:
        opened.focus.set_keyword(keywords[0])
        opened.show_view("review", "keyword")


class AddKeywordsDialog(GestureDialog):
    def __init__(self, opened: OpenProject, parent: QWidget, text: str = "") -> None:
        super().__init__(opened, parent, "Add keywords", "Add")
        self.advice.setText(
            "Each keyword finds its pictures by name at once, and gets better as you correct it."
            if reads_text(opened.project)
            else "Each keyword is suggested as soon as you have confirmed it on a picture or two. "
            "With the siglip2 features, the name alone is enough."
        )
        self.lines = QPlainTextEdit(text, placeholderText=_EXAMPLE, tabChangesFocus=True)
        self.lines.setAccessibleName("Keywords, one on each line")
        self.groups = QListWidget()
        self.groups.setAccessibleName("Starter groups")
        self.groups.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._starter = starter_vocabulary()
        self._list_groups()
        self.commas = QCheckBox("Commas separate keywords too")
        self.commas.setChecked(True)
        self._lay_out()
        self.lines.textChanged.connect(self._count)
        self.commas.toggled.connect(self._count)
        self.groups.itemClicked.connect(self._tick)
        space = QShortcut(QKeySequence("Space"), self.groups, self._tick)
        space.setContext(Qt.ShortcutContext.WidgetShortcut)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.primary.click)
        self.lines.setFocus()
        self.resize(760, 580)
        self._count()

    def proceed(self) -> None:
        opened, lines = self.opened, self._wanted()
        categories = listed_categories(self.lines.toPlainText())
        self.store(
            lambda project: add_keywords(project, lines, categories),
            lambda keywords: show_first_suggestions(opened, keywords),
        )

    def _list_groups(self) -> None:
        for heading, lines in self._starter.items():
            names = ", ".join(line.partition(": ")[0] for line in lines)
            item = QListWidgetItem(f"{heading}: {names}", self.groups)
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # See `_tick`.
            item.setCheckState(Qt.CheckState.Unchecked)
            item.setToolTip(tooltip(names))
            item.setSizeHint(QSize(0, self.fontMetrics().height() + 9))

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(6)
        grid.addWidget(label("Type or paste your own", "heading"), 0, 0)
        grid.addWidget(label("Or tick groups of everyday ones", "heading"), 0, 1)
        grid.addWidget(self.lines, 1, 0)
        grid.addWidget(self.groups, 1, 1)
        hint = (
            "One on each line. A colon starts a description; | or an indent nests. Ctrl+Enter adds."
        )
        grid.addWidget(label(hint, "muted", wrap=True), 2, 0, 1, 2)
        grid.addWidget(self.commas, 3, 0, 1, 2)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 3)
        self.body.addLayout(grid)

    def _tick(self) -> None:
        """The whole row is the target, and not only its box."""
        if item := self.groups.currentItem():
            is_on = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_on else Qt.CheckState.Checked)
            self._count()

    def _wanted(self) -> list[str]:
        lines = listed_keywords(self.lines.toPlainText(), self.commas.isChecked())
        for row, group in enumerate(self._starter.values()):
            if self.groups.item(row).checkState() == Qt.CheckState.Checked:
                lines += group
        return lines

    def _count(self) -> None:
        try:
            count, problem = len(self._wanted()), ""
        except TagfieldError as error:
            count, problem = 0, str(error)
        self.commas.setVisible(has_commas(self.lines.toPlainText()))
        self.say_error(problem)
        self.primary.setText(f"Add {counted(count, 'keyword')}" if count else "Add")
        self.primary.setEnabled(count > 0)
