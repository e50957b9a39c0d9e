"""The list of every step taken, in which a click goes back or forward to that point."""

from datetime import datetime

from PySide6.QtWidgets import QDialogButtonBox, QTreeWidgetItem, QWidget

from tagfield.project import Project
from tagfield.store.records import Step
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.dialog import Dialog
from tagfield_gui.widgets.listing import TwoColumns
from tagfield_gui.widgets.wording import short

_MOST_LISTED = 500


class HistoryDialog(Dialog):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__("History", parent, QDialogButtonBox.StandardButton.Close)
        self._opened = opened
        self._ids: list[int] = []
        self.steps = TwoColumns("Steps, the latest first")
        advice = (
            "Click a step to go back to it. What is undone can be redone until your next change."
        )
        self.body.addWidget(label(advice, "muted", wrap=True))
        self.body.addWidget(self.steps)
        self.resize(600, 480)
        self.steps.itemClicked.connect(self._go)
        self.steps.itemActivated.connect(self._go)
        self._history = opened.latest(self, self._show)
        self._history.ask(lambda project: project.journal.steps())
        opened.history_changed.connect(self._history.ask_again)

    def _show(self, steps: list[Step]) -> None:
        listed = [*reversed(steps), Step(0, "The beginning", 0, False)][:_MOST_LISTED]
        self._ids = [step.id for step in listed]
        self.steps.clear()
        for step in listed:
            when = datetime.fromtimestamp(step.time).strftime("%d %b %H:%M") if step.id else ""
            item = QTreeWidgetItem(
                self.steps, [step.label, "  ·  ".join(filter(None, (short(step.author), when)))]
            )
            item.setForeground(1, theme().colour("muted"))
            if step.undone:
                item.setForeground(0, theme().colour("muted"))
                item.setIcon(0, theme().icon("undo", "muted"))
            elif self.steps.currentItem() is None:
                self.steps.setCurrentItem(item)

    def _go(self, item: QTreeWidgetItem) -> None:
        step = self._ids[self.steps.indexOfTopLevelItem(item)]
        self._opened.edit(lambda project: _go_to(project, step))


def _go_to(project: Project, target: int) -> None:
    journal = project.journal
    while (step := journal.next_undo()) and step.id > target:
        journal.undo()
    while (step := journal.next_redo()) and step.id <= target:
        journal.redo()
