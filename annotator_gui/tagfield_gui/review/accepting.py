"""Accepting every suggestion above a probability: choose it, then check a random sample."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QSpinBox, QWidget

from tagfield.review import Acceptance, Pair, accept, plan_acceptance, precision_range
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.sheet import KEYS, SheetView
from tagfield_gui.review.tiles import NO, UNSURE, YES, Tile
from tagfield_gui.widgets.controls import label, menu_text
from tagfield_gui.widgets.gesture import GestureDialog
from tagfield_gui.widgets.keys import KeyLegend
from tagfield_gui.widgets.layouts import horizontal
from tagfield_gui.widgets.wording import short

_COLUMNS = 5


class ThresholdDialog(GestureDialog):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        super().__init__(opened, parent, "Accept all above…", "Check a sample…")
        self.advice.setText(
            "Confirms every suggestion that is sure enough. They are recorded as accepted in "
            "bulk, so the model does not train on its own guesses. One Undo takes them all back."
        )
        self._plan: Acceptance | None = None
        self._wanted: tuple[int, bool, bool] | None = None
        self._planning = opened.latest(self, self._planned, self.refuse)
        # The first interval loads half a second of SciPy, which must not be on this thread.
        opened.latest(self, lambda _: None).ask(lambda _: precision_range(1, 1))
        self.percent = QSpinBox(minimum=50, maximum=99, value=90, suffix="%")
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(self.percent.minimum(), self.percent.maximum())
        slider.setValue(self.percent.value())
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for control in (self.percent, slider):
            control.setAccessibleName("Least probability")
        focus, vocabulary = opened.focus, opened.project.vocabulary
        name = vocabulary.label(focus.keyword) if focus.keyword else ""
        self.one_keyword = QCheckBox(menu_text(f"Only the keyword “{short(name, 40)}”"))
        self.searched = QCheckBox(f"Only the current search ({len(focus.pictures):,})")
        self.amount, self.outlook = label("", "heading"), label("", "muted", wrap=True)
        row = horizontal(spacing=12)
        row.addWidget(slider, 1)
        row.addWidget(self.percent)
        self.body.addLayout(row)
        for part in (self.one_keyword, self.searched, self.amount, self.outlook):
            self.body.addWidget(part)
        self.one_keyword.setVisible(bool(name))
        self.searched.setVisible(bool(focus.query or focus.title))
        slider.valueChanged.connect(self.percent.setValue)
        self.percent.valueChanged.connect(slider.setValue)
        for changed in (self.percent.valueChanged, self.one_keyword.toggled, self.searched.toggled):
            changed.connect(self._ask)
        opened.scores_changed.connect(self._planning.ask_again)
        self.percent.setFocus()
        self._ask()

    def proceed(self) -> None:
        parent = self.parentWidget()
        assert self._plan and parent
        self.accept()
        SampleDialog(self.opened, parent, self._plan).open()

    def _ask(self) -> None:
        focus = self.opened.focus
        wanted = self.percent.value(), self.one_keyword.isChecked(), self.searched.isChecked()
        if wanted == self._wanted:  # Enter in a spin box reports its value again.
            return
        percent, one_keyword, searched = self._wanted = wanted
        keywords = [focus.keyword] if one_keyword and focus.keyword else None
        pictures = focus.pictures if searched else None
        self.primary.setEnabled(False)
        self._planning.ask(
            partial(plan_acceptance, threshold=percent / 100, keywords=keywords, pictures=pictures)
        )

    def _planned(self, plan: Acceptance) -> None:
        self._plan, count = plan, len(plan.pairs)
        self.primary.setEnabled(count > 0)
        if count:
            wrong = round(count * (1 - plan.expected_precision))
            self.amount.setText(f"{counted(count, 'suggestion')} above {plan.threshold:.0%}")
            more = f" These are the surest; {plan.left_over:,} more are left for further steps."
            self.outlook.setText(
                f"Expect {plan.expected_precision:.0%} to be right, and about {wrong:,} wrong."
                + (more if plan.left_over else "")
            )
        else:
            self.amount.setText(f"No suggestion is above {plan.threshold:.0%}")
            self.outlook.setText("Lower the threshold, or review some more first.")


class SampleDialog(GestureDialog):
    def __init__(self, opened: OpenProject, parent: QWidget, plan: Acceptance) -> None:
        title = f"Check {len(plan.sample)} of {counted(len(plan.pairs), 'suggestion')}"
        super().__init__(opened, parent, title, "Accept")
        self.advice.setText(
            "They were drawn at random. Click the wrong ones: these answers count as your own."
        )
        self._plan = plan
        self.sheet, self.outlook = SheetView(opened, "Sample"), label("", "heading")
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(KeyLegend(KEYS))
        self.body.addWidget(self.outlook)
        names = [opened.project.vocabulary.label(keyword) for _, keyword in plan.sample]
        tiles = [
            Tile(picture, YES, {YES: name, NO: f"not {name}", UNSURE: f"{name}?"})
            for (picture, _), name in zip(plan.sample, names, strict=True)
        ]
        self.sheet.lay(tiles, _COLUMNS, 2)
        self.sheet.answered.connect(self._estimate)
        self.sheet.setFocus()
        self.resize(parent.window().size().boundedTo(QSize(1240, 980)) - QSize(40, 10))
        self._estimate()

    def proceed(self) -> None:
        opened, plan, answers = self.opened, self._plan, self._answers()
        unsure = set(plan.sample) - answers.keys()
        self.accept()
        opened.start(
            "Accepting",
            lambda project, progress: accept(project, plan, answers, unsure, progress),
            lambda count: opened.notify(
                f"Accepted {count:,} in bulk and {sum(answers.values())} by hand. "
                "Search for is:bulk to see them."
            ),
        )

    def _answers(self) -> dict[Pair, bool]:
        sample = zip(self._plan.sample, self.sheet.tiles, strict=True)
        return {pair: tile.answer == YES for pair, tile in sample if tile.answer != UNSURE}

    def _estimate(self) -> None:
        answers, plan = self._answers(), self._plan
        right = sum(answers.values())
        self.primary.setText(f"Accept {len(plan.pairs) - len(plan.sample) + right:,}")
        verdict = f"{right} of {len(answers)} are right."
        if answers and len(plan.pairs) > len(plan.sample):
            low, high = precision_range(right, len(answers))
            verdict += f" Of all {len(plan.pairs):,}, probably {low:.0%} to {high:.0%} are."
            if high < plan.expected_precision:
                verdict += " That is fewer than expected: try a higher threshold."
        self.outlook.setText(verdict)
