"""What an import would change, and what it would leave out, a tab for each."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QTabWidget

from tagfield.exchange import Addition, Conflict, ImportPlan
from tagfield.project import Project
from tagfield.store.records import State
from tagfield_gui.theme import theme
from tagfield_gui.transfer.rows import RowTable, Wording


class Preview(QTabWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.setAccessibleName("What the import will do")
        self._project = project

    def show_plan(self, plan: ImportPlan | None) -> None:
        while page := self.widget(0):
            self.removeTab(0)
            page.deleteLater()
        if plan is None:
            return
        self._add("Changes", ("Picture", "Keyword", "Becomes"), plan.additions, self._addition)
        self._add("New keywords", ("Keyword",), plan.new_keywords, _alone)
        planned = self.count()
        self._add(
            "Conflicts",
            ("Picture", "Keyword", "Why it waits for you"),
            plan.conflicts,
            self._conflict,
        )
        self._add("Not matched", ("Name", "Why"), plan.unmatched, tuple)
        self._add("Notes", ("Note",), plan.notes, _alone)
        for tab in range(planned, self.count()):
            self.setTabIcon(tab, theme().icon("alert-outline", "warning"))

    def _add(self, name: str, headings: Sequence[str], rows: Sequence[Any], word: Wording) -> None:
        if rows:
            self.addTab(RowTable(name, headings, rows, word), f"{name} ({len(rows):,})")

    def _addition(self, each: Addition) -> tuple[str, ...]:
        becomes = "removed" if each.state == State.UNKNOWN else each.state.name.lower()
        return self._project.pictures[each.picture].path, each.keyword, becomes

    def _conflict(self, each: Conflict) -> tuple[str, ...]:
        return self._project.pictures[each.picture].path, each.keyword, each.reason


def _alone(text: str) -> tuple[str]:
    return (text,)
