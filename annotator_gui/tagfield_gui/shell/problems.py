"""The files that cannot be shown, each with its cause."""

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QTreeWidgetItem, QWidget

from tagfield.browsing import problems
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.shell.indexer import Indexer
from tagfield_gui.widgets.controls import button, label, tooltip
from tagfield_gui.widgets.dialog import Dialog
from tagfield_gui.widgets.listing import TwoColumns

_MOST_LISTED = 1000


class ProblemsDialog(Dialog):
    def __init__(self, opened: OpenProject, indexer: Indexer, parent: QWidget) -> None:
        super().__init__("Problems", parent, QDialogButtonBox.StandardButton.Close)
        self._indexer = indexer
        self.summary = label("", wrap=True)
        self.files = TwoColumns("Files and causes", 260)
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.files, 1)
        self._again = button("Try them again", indexer.rescan, icon="refresh")
        self.buttons.addButton(self._again, QDialogButtonBox.ButtonRole.ActionRole)
        self.resize(780, 440)
        self._problems = opened.latest(self, self._show)
        self._problems.ask(problems)
        indexer.finished.connect(self._problems.ask_again)

    def _show(self, found: dict[str, str]) -> None:
        found |= self._indexer.unlisted
        self.files.clear()
        for path, cause in islice(found.items(), _MOST_LISTED):
            item = QTreeWidgetItem(self.files, [path, cause])
            item.setToolTip(0, tooltip(path))
            item.setToolTip(1, tooltip(cause))
        self._again.setEnabled(bool(found))
        summary = f"{counted(len(found), 'file')} cannot be shown. The others are not affected."
        if len(found) > _MOST_LISTED:
            summary += f" These are the first {_MOST_LISTED:,}."
        self.summary.setText(summary if found else "None: every picture could be read.")
