"""The pictures behind the figure that was last clicked."""

from dataclasses import dataclass, field

from PySide6.QtWidgets import QFrame

from tagfield.evaluation import LEVELS, Calibration, CaseKind, Cases, PrecisionRecall, QualityReport
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import ElidedLabel, button
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.strip import ThumbnailStrip
from tagfield_gui.widgets.wording import chance, short

_SIDE = 76
_CAPTIONED = 24
_LETTERS = 11


@dataclass(frozen=True)
class Behind:
    heading: str
    pictures: list[int] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)


def behind_figure(report: QualityReport, keyword: int | None, outcome: CaseKind) -> Behind:
    """A perfect precision or recall has no mistakes to show, so it shows what was found."""
    figures, name = report.judgement.figures(keyword), _name(report, keyword)
    if {CaseKind.WRONG: figures.wrong, CaseKind.MISSED: figures.missed}.get(outcome) == 0:
        outcome = CaseKind.FOUND
    suggestions = counted(figures.suggestions, "suggestion")
    examples = counted(figures.examples, "example")
    heading = {
        CaseKind.CONFIRMED: f"{name}: {examples}, the most probable first",
        CaseKind.FOUND: f"{name}: {figures.found:,} found, of {examples}",
        CaseKind.MISSED: f"{name}: {figures.missed:,} missed, of {examples}",
        CaseKind.WRONG: f"{name}: {figures.wrong:,} wrong, of {suggestions} judged",
        CaseKind.RANKED: f"{name}: the top of the ranking",
    }[outcome]
    return _captioned(report, keyword, heading, report.judgement.cases(keyword, outcome))


def behind_recall(
    report: QualityReport, keyword: int | None, curve: PrecisionRecall, point: int
) -> Behind:
    least = float(curve.threshold[point])
    figures = f"{curve.precision[point]:.0%} right, {curve.recall[point]:.0%} found"
    heading = f"{_name(report, keyword)} from {least:.0%} up: {figures}"
    return _captioned(report, keyword, heading, report.judgement.cases_between(keyword, least, 2))


def behind_level(
    report: QualityReport, keyword: int | None, curve: Calibration, point: int
) -> Behind:
    level = int(curve.level[point])
    low, high = level / LEVELS, (level + 1) / LEVELS
    figures = f"{curve.observed[point]:.0%} of {curve.cases[point]:,} were right"
    heading = f"{_name(report, keyword)} at {low:.0%} to {high:.0%}: {figures}"
    cases = report.judgement.cases_between(keyword, low, high + (high == 1))
    return _captioned(report, keyword, heading, cases)


def _name(report: QualityReport, keyword: int | None) -> str:
    return "All keywords" if keyword is None else f"“{report.keywords[keyword].name}”"


def _captioned(report: QualityReport, keyword: int | None, heading: str, cases: Cases) -> Behind:
    first = cases[:_CAPTIONED]
    if keyword is None:
        named = (report.keywords.get(each) for each in first.keywords.tolist())
        captions = [short(each.name, _LETTERS) if each else "" for each in named]
    else:
        answers = zip(first.probability, first.confirmed, strict=True)
        captions = [f"{chance(p)} · {'yes' if confirmed else 'no'}" for p, confirmed in answers]
    return Behind(heading, cases.pictures.tolist(), captions)


class BehindPanel(QFrame):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened, self.shown = opened, Behind("")
        self.heading = ElidedLabel()
        self.open = button("Open in the gallery", self.open_in_gallery)
        self.strip = ThumbnailStrip(opened, "The pictures behind the figure", _SIDE)
        self.strip.setToolTip("Under each: the keyword, or its probability and your answer")
        self.strip.activated.connect(opened.show_picture)
        row = horizontal(spacing=8)
        column = vertical(self, spacing=4, margins=(12, 6, 8, 2))
        row.addWidget(self.heading, 1)
        row.addWidget(self.open)
        column.addLayout(row)
        column.addWidget(self.strip)
        column.addStretch()
        self.setFixedHeight(
            self.open.sizeHint().height() + _SIDE + self.fontMetrics().height() + 20
        )
        self.show_behind(self.shown)

    def show_behind(self, behind: Behind) -> None:
        self.shown = behind
        self.heading.setText(behind.heading)
        self.open.setEnabled(bool(behind.pictures))
        self.strip.set_pictures(behind.pictures[:_CAPTIONED], behind.captions)
        self.strip.setVisible(bool(behind.pictures))

    def open_in_gallery(self) -> None:
        if self.shown.pictures:
            self._opened.show_pictures(self.shown.pictures, self.shown.heading)
