"""One quality report: the table, the pictures behind a figure, and the plots."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from tagfield.evaluation import CaseKind, QualityReport
from tagfield_gui.open_project import OpenProject
from tagfield_gui.quality.behind import Behind, BehindPanel, behind_figure
from tagfield_gui.quality.detail import Detail
from tagfield_gui.quality.table import QualityTable
from tagfield_gui.theme import theme


class ReportPage(QWidget):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__(parent)
        self.report: QualityReport | None = None
        self.table, self.behind, self.detail = QualityTable(), BehindPanel(opened), Detail(opened)
        self._question = opened.latest(self, self.behind.show_behind)
        self.detail.setMinimumWidth(240)
        self.detail.setMaximumWidth(520)
        grid = QGridLayout(self)
        grid.setSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.table, 0, 0)
        grid.addWidget(self.behind, 1, 0)
        grid.addWidget(self.detail, 0, 1, 2, 1)
        grid.setColumnStretch(0, 21)
        grid.setColumnStretch(1, 10)
        self.table.pointed.connect(self._follow_table)
        self.table.entered_gallery.connect(self._open_current)
        self.detail.closed.connect(lambda: self.table.point_at(None))
        self.detail.asked.connect(self._look_behind)
        theme().changed.connect(self._follow_table)
        self._opening = opened.latest(self, self._open)

    def show_report(self, report: QualityReport) -> None:
        self.report = report
        self.table.set_rows(list(report.keywords.values()))
        self._follow_table()

    def show_overall(self, outcome: CaseKind) -> None:
        if self.report:
            self.table.point_at(None)
            self._look_behind(partial(behind_figure, self.report, None, outcome))

    def _follow_table(self) -> None:
        if self.report is None:
            return
        current = self.table.current
        self.detail.show_keyword(self.report, current[0].keyword if current else None)
        if current:
            self._look_behind(partial(behind_figure, self.report, current[0].keyword, current[1]))
        else:
            self._look_behind(partial(behind_figure, self.report, None, CaseKind.WRONG))

    def _look_behind(self, find: Callable[[], Behind]) -> None:
        self.detail.unpick()
        self._question.ask(lambda _: find())

    def _open_current(self) -> None:
        if self.report and (current := self.table.current):
            find = partial(behind_figure, self.report, current[0].keyword, current[1])
            self._opening.ask(lambda _: find())

    def _open(self, behind: Behind) -> None:
        self.behind.show_behind(behind)
        self.behind.open_in_gallery()
