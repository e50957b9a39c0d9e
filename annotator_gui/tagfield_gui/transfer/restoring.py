"""Going back to one of the project's backups."""

from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QStackedLayout, QWidget

from tagfield.editing import Backup, back_up, list_backups, restore
from tagfield_gui.open_project import OpenProject
from tagfield_gui.transfer.rows import RowTable
from tagfield_gui.widgets.controls import button
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.gesture import GestureDialog, while_open


class RestoreDialog(GestureDialog):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__(opened, parent, "Restore a backup", "Restore")
        self.advice.setText(
            "Puts the decisions and the keywords back as they were then. "
            "It is one step in the history, so Undo returns to the present."
        )
        self.backups: list[Backup] = []
        self.table: RowTable | None = None
        self._empty = EmptyState("backup-restore", "")
        self._stack = QStackedLayout()
        self._stack.addWidget(self._empty)
        self.body.addLayout(self._stack, 1)
        self.make = button("Back up now", self._back_up)
        self.make.setAutoDefault(False)
        self.buttons.addButton(self.make, QDialogButtonBox.ButtonRole.ResetRole)
        self.primary.setEnabled(False)
        self._listing = opened.latest(self, self._listed, self.refuse)
        self._listing.ask(lambda project: list_backups(project.directory))
        self.setFocus()
        self.resize(520, 440)

    def proceed(self) -> None:
        assert self.table
        opened, backup = self.opened, self.backups[self.table.currentIndex().row()]
        message = f"Restored the backup of {_worded(backup)[0]}."
        self.store(partial(restore, backup=backup), lambda _: opened.notify(message))

    def _back_up(self) -> None:
        relist = while_open(self, lambda _: self._listing.ask_again())
        self.opened.start("Backing up", lambda project, _: back_up(project), relist, self.refuse)

    def _listed(self, backups: list[Backup]) -> None:
        self.backups = backups
        self.primary.setEnabled(bool(backups))
        if self.table:
            self.table.deleteLater()
            self.table = None
        if not backups:
            advice = "They are made by themselves while you work, and when you close the project."
            self._empty.say("No backup yet", advice)
            return
        self.table = RowTable("Backups", ("Made", "Decisions"), backups, _worded)
        self._stack.setCurrentIndex(self._stack.addWidget(self.table))
        self.table.selectRow(0)
        self.table.setFocus()


def _worded(backup: Backup) -> tuple[str, str]:
    decisions = "damaged" if backup.decisions is None else f"{backup.decisions:,}"
    return f"{backup.time.astimezone():%a %d %b %Y, %H:%M:%S}", decisions
