"""The status line: work under way on the left, what the model learned on the right."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QFrame, QProgressBar

from tagfield.learning import Learned
from tagfield.store.vocabulary import Vocabulary
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.shell.indexer import Indexer
from tagfield_gui.tasks import TaskStage, duration
from tagfield_gui.widgets.controls import ElidedLabel, button, label, tooltip
from tagfield_gui.widgets.layouts import horizontal

_NOTICE_MILLISECONDS = 6000
_PATIENCE_MILLISECONDS = 500
_BEHIND = "Learning from your latest decisions…"
_NAMED = 3


class StatusLine(QFrame):
    def __init__(self, opened: OpenProject, indexer: Indexer, preferences: Preferences) -> None:
        super().__init__()
        self._opened, self._learning = opened, opened.learning
        self._indexer, self._preferences = indexer, preferences
        self._corrected: Learned | None = None
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(110)
        self.stage, self.notice, self.learned = ElidedLabel(), ElidedLabel(), ElidedLabel("muted")
        self.cancel = button("Cancel", self._cancel, "link")
        self.stale = button("", self._learning.training.train_now, "link", "clock-outline")
        self.engine = label("", "muted")
        self.live = QCheckBox("Live")
        self.live.setChecked(self._learning.is_live)
        self.live.setToolTip("Learn from each correction as it is made")
        self._ticks = QTimer(self, interval=250)
        self._expiry = QTimer(self, interval=_NOTICE_MILLISECONDS, singleShot=True)
        self._behind = QTimer(self, interval=_PATIENCE_MILLISECONDS, singleShot=True)
        self._lay_out()
        self._subscribe()

    def _lay_out(self) -> None:
        self.setProperty("role", "foot")
        self.setFixedHeight(self.fontMetrics().height() + 14)
        row = horizontal(self, spacing=12, margins=(12, 0, 10, 0))
        for left in (self.bar, self.stage, self.cancel, self.notice):
            row.addWidget(left)
        row.addStretch(1)
        for right in (self.learned, self.stale, self.engine, self.live):
            row.addWidget(right)

    def _subscribe(self) -> None:
        opened, learning = self._opened, self._learning
        for signals, show in (
            ((opened.tasks_changed, learning.stage_changed, self._ticks.timeout), self._show_work),
            ((learning.stale_changed, learning.stage_changed), self._show_stale),
            ((opened.settings_changed, self._indexer.finished), self._show_engine),
        ):
            for signal in signals:
                signal.connect(show)
            show()
        opened.noticed.connect(self._show_notice)
        learning.learned.connect(self._show_learned)
        opened.decisions_changed.connect(self._behind.start)
        learning.stage_changed.connect(self._clear_behind)
        self._behind.timeout.connect(self._show_behind)
        self._expiry.timeout.connect(lambda: self._show_notice(""))
        self.live.toggled.connect(self._set_live)

    def _current_stage(self) -> TaskStage | None:
        return self._opened.tasks[-1].stage if self._opened.tasks else self._learning.stage

    def _show_work(self) -> None:
        stage, tasks = self._current_stage(), self._opened.tasks
        self.bar.setVisible(stage is not None)
        self.stage.setVisible(stage is not None)
        self.cancel.setVisible(bool(tasks or (stage and self._learning.training.can_cancel)))
        if stage is None:
            self._ticks.stop()
            return
        self._ticks.start()
        others = f" (and {len(tasks) - 1} more)" if len(tasks) > 1 else ""
        # Training counts in blocks, which would mean nothing.
        text = stage.text(as_share=not tasks)
        self.stage.setText("Stopping…" if tasks and tasks[-1].cancelling else text + others)
        self.bar.setRange(0, stage.total)
        self.bar.setValue(stage.done)

    def _cancel(self) -> None:
        if self._opened.tasks:
            self._opened.tasks[-1].cancel()
        else:
            self._learning.training.cancel()
            self._opened.notify("Training stopped. Model › Learn now takes it up again.")
        self._show_work()

    def _show_notice(self, message: str) -> None:
        """It has the line to itself while it lasts, since it may be the only word on an import."""
        self.notice.setText(message)
        self.learned.setVisible(not message)
        if message:
            self._expiry.start()

    def _show_behind(self) -> None:
        if self._learning.is_live and self._learning.busy:
            self.learned.setText(_BEHIND)

    def _clear_behind(self) -> None:
        if self.learned.text() == _BEHIND and self._learning.stage is None:
            self.learned.clear()

    def _show_learned(self, learned: Learned) -> None:
        self._behind.stop()
        self.learned.setText(_news(self._opened.project.vocabulary, learned, self._corrected))
        self._corrected = learned if learned.direct else None

    def _show_stale(self) -> None:
        stale = sorted(self._learning.stale)
        names = _names(self._opened.project.vocabulary, stale, most=30)
        self.stale.setText(f"{len(stale):,} stale: learn now")
        self.stale.setToolTip(tooltip(f"Not yet learned from your latest decisions: {names}"))
        self.stale.setVisible(bool(stale) and not self._learning.is_live)

    def _show_engine(self) -> None:
        settings = self._opened.project.settings
        device = f" on the {self._indexer.device}" if self._indexer.device else ""
        self.engine.setText(f"{settings.model}  ·  {settings.features or 'no features'}{device}")
        self.engine.setToolTip("The model and the features. Both are chosen in the Model menu.")

    def _set_live(self, live: bool) -> None:
        self._preferences.live = live
        self._learning.set_live(live)


def _names(vocabulary: Vocabulary, keywords: list[int], most: int = _NAMED) -> str:
    if len(keywords) > most:
        return counted(len(keywords), "keyword")
    return ", ".join(f"“{vocabulary[k].name}”" for k in keywords if k in vocabulary)


def _news(vocabulary: Vocabulary, learned: Learned, corrected: Learned | None = None) -> str:
    """What follows a correction is added to the news of it, and does not replace that."""
    if corrected and not learned.direct:
        others = _names(vocabulary, [k for k in learned.keywords if k not in corrected.keywords])
        return _news(vocabulary, corrected) + f"; also retrained {others}" * bool(others)
    took = f"{learned.seconds * 1000:.0f} ms" if learned.seconds < 1 else duration(learned.seconds)
    text = f"Learned {_names(vocabulary, learned.keywords)} in {took}"
    return f"{text}: {_effect(learned)}" if learned.direct else text


def _effect(learned: Learned) -> str:
    gained = [counted(learned.gained, "new suggestion")] * bool(learned.gained)
    lost = [f"{learned.lost:,} withdrawn"] * bool(learned.lost)
    return ", ".join(gained + lost) or "the same suggestions"
