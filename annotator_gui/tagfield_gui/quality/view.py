"""The Quality view: when to measure, and what to say while there is no fresh report."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from tagfield.arrays import Ints
from tagfield.errors import TagfieldError
from tagfield.evaluation import Stage, stages
from tagfield.splits import Split
from tagfield_gui.open_project import OpenProject
from tagfield_gui.quality.page import ReportPage
from tagfield_gui.quality.summary import Summary
from tagfield_gui.tasks import Ending, Task
from tagfield_gui.widgets.controls import button, label, tooltip
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.layouts import horizontal, is_low, vertical
from tagfield_gui.widgets.pages import Pages

_QUICK_SECONDS = 2
"""A measurement that took no longer is repeated unasked when the view is shown."""
_METHOD = "Each labelled picture is scored as if the model had not seen it. Click any figure."
_SPLIT_METHOD = "These pictures have taught the model nothing. Click any figure."


class QualityView(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self._stages: dict[Stage, Ints] = {}
        self._measuring: Task | None = None
        self._problem = ""
        self.page: ReportPage | None = None
        self.summary, self.empty = Summary(), EmptyState("chart-bell-curve-cumulative")
        self.notes = label("", "muted", wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes.setContentsMargins(14, 5, 10, 5)
        self.scored = QComboBox()
        self.scored.setAccessibleName("Pictures to score on")
        self.scored.addItem("On training pictures")
        for split in (Split.VALIDATION, Split.TEST):
            self.scored.addItem(f"On {split} pictures", split.value)
        self.scored.activated.connect(self._choose_split)
        self.scored.hide()
        method = QWidget()
        row = horizontal(method, spacing=0, margins=(0, 0, 10, 0))
        row.addWidget(self.notes, 1)
        row.addWidget(self.scored, 0, Qt.AlignmentFlag.AlignRight)
        self._stack = Pages()
        self._stack.addWidget(self.empty)
        column = vertical(self, spacing=0)
        for part in (self._banner(), self.summary, method, self._stack):
            column.addWidget(part, part is self._stack)
        self._counting = opened.latest(self, self._counted)
        self.summary.stage_clicked.connect(self._list_stage)
        self.summary.figure_clicked.connect(lambda it: self.page and self.page.show_overall(it))
        opened.focus.keyword_changed.connect(self._follow_keyword)
        for changed in (
            opened.decisions_changed,
            opened.vocabulary_changed,
            opened.pictures_changed,
            opened.settings_changed,
        ):
            changed.connect(self._recount)

    def showEvent(self, event: QShowEvent) -> None:
        project, report = self._opened.project, self._opened.quality.latest
        if not self._running:
            self._measuring, self._problem = None, ""
        if report and report.is_stale(project) and report.seconds <= _QUICK_SECONDS:
            self._measure()
        self._recount()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window the figures come first, and the rest of the notes is their tooltip."""
        lines = 2 if is_low(self) else 100
        self.notes.setMaximumHeight(lines * self.fontMetrics().lineSpacing() + 10)

    @property
    def _running(self) -> bool:
        return self._measuring is not None and self._measuring.ending is None

    def _banner(self) -> QFrame:
        self.banner, self.staleness = QFrame(), label("", wrap=True)
        self.banner.setProperty("role", "banner")
        self.again = button("Measure again", self._measure, "primary")
        row = horizontal(self.banner, spacing=8, margins=(14, 5, 10, 5))
        row.addWidget(self.staleness, 1)
        row.addWidget(self.again)
        self.banner.hide()
        return self.banner

    def _recount(self) -> None:
        if self.isVisible():
            self._counting.ask(stages)

    def _counted(self, found: dict[Stage, Ints]) -> None:
        self._stages = found
        self.summary.show_stages({stage: len(pictures) for stage, pictures in found.items()})
        report = self._opened.quality.latest
        nothing_yet = report is None or report.overall.examples == 0
        if nothing_yet and self._measuring is None and self._measurable and self.isVisible():
            self._measure()
        self._show()

    @property
    def _measurable(self) -> bool:
        labelled = any(len(self._stages.get(each, ())) for each in (Stage.DONE, Stage.PARTLY))
        return bool(labelled and self._opened.project.settings.features)

    def _measure(self) -> None:
        if not self._running:
            self._problem = ""
            self._measuring = self._opened.start(
                "Measuring quality", self._opened.quality.measure, failed=self._fail
            )
            self._measuring.ended.connect(self._show)
            self._show()

    def _choose_split(self) -> None:
        name = self.scored.currentData()
        self._opened.quality.split = Split(name) if name else None
        self._measure()

    def _fail(self, error: TagfieldError) -> None:
        self._problem = str(error)
        self._show()

    def _show(self) -> None:
        project, report = self._opened.project, self._opened.quality.latest
        split = self._opened.quality.split
        usable = report is not None and report.overall.examples > 0 and report.split == split
        self.scored.setVisible(bool(project.catalog.splits or split))
        self.scored.setEnabled(not self._running)
        self.banner.setVisible(usable and report is not None and report.is_stale(project))
        self.notes.setVisible(usable)
        if report is None or not usable:
            self.summary.clear_figures()
            self._explain_absence()
            self._stack.setCurrentWidget(self.empty)
            return
        if self.page is None:  # Making it and filling it are too much for one turn.
            self.page = ReportPage(self._opened, self._stack)
            self._stack.addWidget(self.page)
            QTimer.singleShot(0, self, self._show)
            return
        self.summary.show_figures(report)
        stale = "Measuring again…" if self._running else self._problem
        self.staleness.setText(f"These figures are from before your last changes. {stale}")
        self.again.setEnabled(not self._running)
        self.notes.setText(" ".join([_SPLIT_METHOD if split else _METHOD, *report.caveats]))
        self.notes.setToolTip(tooltip(self.notes.text()))
        if self.page.report is not report:
            self.page.show_report(report)
        waiting = self.hasFocus()
        self._stack.setCurrentWidget(self.page)
        self.setFocusProxy(self.page.table)
        if waiting:
            self.page.table.setFocus()

    def _explain_absence(self) -> None:
        say, ending = self.empty.say, self._measuring.ending if self._measuring else None
        if self._running and self._opened.quality.split:
            say("Measuring…", "The model is learned from the training pictures alone.")
        elif self._running:
            say("Measuring…", "Each keyword is learned five times, with some pictures hidden.")
        elif not self._opened.project.settings.features:
            say("No picture has been read yet", "Quality can be measured once some are.")
        elif ending in (Ending.CANCELLED, Ending.FAILED):
            say("Quality was not measured", self._problem, "Measure it", self._measure)
        else:
            say(
                "Nothing to measure yet",
                "Confirm a few examples of a keyword, and reject a few wrong suggestions or mark "
                "pictures done. This page then shows how well each keyword is learned.",
                "Start reviewing",
                lambda: self._opened.show_view("review"),
            )

    def _list_stage(self, stage: Stage) -> None:
        self._opened.show_pictures(self._stages.get(stage, []), stage.capitalize())

    def _follow_keyword(self) -> None:
        if self.page and self.isVisible():
            self.page.table.point_at(self._opened.focus.keyword)
