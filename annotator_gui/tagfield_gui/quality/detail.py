"""The column on the right: advice and plots, for one keyword or for all."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QWidget

from tagfield.evaluation import Calibration, Diagnosis, PrecisionRecall, QualityReport
from tagfield_gui.open_project import OpenProject
from tagfield_gui.quality.behind import behind_level, behind_recall
from tagfield_gui.quality.matrix import ConfusionMatrix
from tagfield_gui.quality.plots import CalibrationPlot, PrecisionRecallPlot
from tagfield_gui.widgets.controls import ElidedLabel, icon_button, label
from tagfield_gui.widgets.layouts import horizontal, vertical

_OWN_BARS = "Each keyword has its own threshold, so ◆ may leave the line."
_TALLIES = {
    Diagnosis.GOOD: "well learned",
    Diagnosis.FAIR: "getting there",
    Diagnosis.SHY: "seldom suggested",
    Diagnosis.EAGER: "suggested too freely",
    Diagnosis.FEW_EXAMPLES: "short of examples",
    Diagnosis.FEW_REJECTIONS: "short of rejections",
    Diagnosis.CONFUSED: "often confused",
    Diagnosis.WEAK: "hard to learn",
}


@dataclass(frozen=True)
class _Curves:
    report: QualityReport
    keyword: int | None
    recall: PrecisionRecall
    calibration: Calibration


class Detail(QFrame):
    asked = Signal(object)
    """A call that gives the pictures behind a point."""
    closed = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self._keyword: int | None = None
        self._question = opened.latest(self, self._plot)
        self._curves: _Curves | None = None
        self.heading, self.advice = ElidedLabel("subject"), label("", wrap=True)
        self.goes_by = label("", "muted", wrap=True)
        self.review = icon_button("checkbox-multiple-marked-outline", "Review it", self._review)
        self.back = icon_button("close", "Back to all keywords (Esc)", self.closed.emit)
        self.recall, self.calibration = PrecisionRecallPlot(), CalibrationPlot()
        self.recall.picked.connect(self._pick_recall)
        self.calibration.picked.connect(self._pick_level)
        row = horizontal(spacing=2)
        column = vertical(self, spacing=4, margins=(12, 8, 8, 4))
        for part in (self.heading, self.review, self.back):
            row.addWidget(part, part is self.heading)
        column.addLayout(row)
        column.addWidget(self.advice)
        column.addWidget(self.goes_by)
        self.matrix, page, self._group = ConfusionMatrix(), QWidget(), QWidget()
        self._plots = QScrollArea(widgetResizable=True)  # For a low screen.
        self._plots.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._plots.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plots.setMinimumWidth(self.recall.minimumWidth() + 14)
        self.matrix.picked.connect(lambda behind: self.asked.emit(lambda: behind))
        plots, group = vertical(page, spacing=4), vertical(self._group, spacing=4)
        plots.addLayout(_caption("Precision and recall", "◆ now"))
        plots.addWidget(self.recall, 1)
        plots.addLayout(_caption("Calibration", "dashed: ideal"))
        plots.addWidget(self.calibration, 1)
        group.addLayout(_caption("Confusion", "a row is the truth"))
        group.addWidget(self.matrix, 1)
        self._plots.setWidget(page)
        column.addWidget(self._plots, 1)
        column.addWidget(self._group, 1)

    def show_keyword(self, report: QualityReport, keyword: int | None) -> None:
        self._keyword, judgement = keyword, report.judgement
        confusion = None if keyword is None else report.keywords[keyword].confusion
        self.matrix.show_confusion(confusion)
        self._group.setVisible(confusion is not None)
        self._plots.setVisible(confusion is None)
        self.review.setVisible(keyword is not None)
        self.back.setVisible(keyword is not None)
        goes_by = None if keyword is None else report.keywords[keyword].goes_by
        self.goes_by.setText(goes_by.words if goes_by else _OWN_BARS)
        self.goes_by.setVisible(goes_by is not None or keyword is None)
        if keyword is None:
            verdicts = Counter(each.advice.verdict for each in report.keywords.values())
            tallies = (f"{verdicts[v]:,} {words}" for v, words in _TALLIES.items() if verdicts[v])
            self.heading.setText("All keywords")
            self.advice.setText(f"{', '.join(tallies)}.")
        else:
            quality = report.keywords[keyword]
            self.heading.setText(quality.name)
            self.advice.setText(f"{quality.advice.headline}. {quality.advice.next_step}")
        self._question.ask(
            lambda _: _Curves(
                report, keyword, judgement.precision_recall(keyword), judgement.calibration(keyword)
            )
        )

    def unpick(self) -> None:
        self.recall.unpick()
        self.calibration.unpick()

    def _plot(self, curves: _Curves) -> None:
        self._curves = curves
        self.recall.show_curve(curves.recall, curves.report.judgement.figures(curves.keyword))
        self.calibration.show_curve(curves.calibration)

    def _pick_recall(self, point: int) -> None:
        if shown := self._curves:
            self.asked.emit(
                partial(behind_recall, shown.report, shown.keyword, shown.recall, point)
            )

    def _pick_level(self, point: int) -> None:
        if shown := self._curves:
            self.asked.emit(
                partial(behind_level, shown.report, shown.keyword, shown.calibration, point)
            )

    def _review(self) -> None:
        if self._keyword in self._opened.project.vocabulary:
            self._opened.focus.set_keyword(self._keyword)
            self._opened.show_view("review", "keyword")


def _caption(title: str, key: str) -> QHBoxLayout:
    row = horizontal(spacing=6, margins=(0, 8, 0, 0))
    row.addWidget(label(title, "heading"), 1)
    row.addWidget(label(key, "muted"))
    return row
