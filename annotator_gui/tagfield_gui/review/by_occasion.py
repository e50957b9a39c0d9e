"""Review by occasion: Enter confirms what probably holds for all of it. Click the exceptions."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from tagfield.editing import add_keywords, decide_each, typed_keywords
from tagfield.project import Project
from tagfield.review import OccasionSheet
from tagfield.store.records import State
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.occasion_board import OccasionBoard
from tagfield_gui.review.page import Page
from tagfield_gui.review.visits import Visit, draw_visit
from tagfield_gui.widgets.controls import icon_button, tooltip, typed_text

_KEYS = (
    ("1–0", "all or none"),
    ("↑↓", "keyword"),
    ("Click", "exception"),
    ("A–Z", "type to add"),
    ("=", "as before"),
)
_TURNS = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}


class _Answered(NamedTuple):
    visit: Visit
    before: OccasionSheet | None


class ByOccasion(Page):
    """Goes through the occasions of the current search, from the selected picture's on."""

    def __init__(self, opened: OpenProject) -> None:
        self.board = OccasionBoard(opened)
        super().__init__(opened, "calendar-check-outline", self.board, _KEYS)
        self.visit: Visit | None = None
        self._before: OccasionSheet | None = None
        """The sheet that was stored last."""
        self._drawing = opened.latest(self, self._drawn, self.explain_failure)
        self.back = icon_button("chevron-left", "Back (PgUp)", partial(self.turn, -1))
        self.skip = icon_button("chevron-right", "Skip (PgDn)", partial(self.turn, 1))
        self.done = QCheckBox("Mark done")
        self.done.setToolTip(tooltip("What is not ticked then counts as no, which teaches more"))
        self.add_tools(self.back, self.skip)
        self.add_tools(self.done, below=True)
        self.keyboard = self.board.sheet
        self.head("By occasion", "Keyword a whole outing at once.")
        self.board.changed.connect(self._tally)
        self.board.sheet.cursor_moved.connect(self._select)
        self.board.field.entered.connect(self._add)
        self.trail.undone.connect(self._bring_back)
        self.trail.redone.connect(lambda shown: self._draw(shown.visit.first, 1))
        opened.focus.list_changed.connect(self._follow_search)
        opened.vocabulary_changed.connect(self.board.refresh)
        for signal in (opened.scores_changed, opened.learning.stage_changed):
            signal.connect(self._look_again)

    def showEvent(self, event: QShowEvent) -> None:
        current = self.opened.focus.current
        is_here = self.visit and current in (None, *self.visit.sheet.pictures)
        if not (is_here and self.board.is_touched and self.primary.isEnabled()):
            self._draw(self.visit.first if self.visit and is_here else current, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _TURNS:
            self.turn(_TURNS[Qt.Key(event.key())])
        elif not (self.is_working and self.primary.isEnabled()):
            super().keyPressEvent(event)
        elif typed_text(event) == "=":
            self._repeat()
        elif not self.board.take_key(event):
            super().keyPressEvent(event)

    def turn(self, by: int) -> None:
        if self.visit and self.is_working:
            self._draw(self.visit.first, by)
        elif self.visit and by < 0:
            self._draw(self.visit.first, 0)

    def submit(self) -> None:
        visit = self.visit
        assert visit
        states, pictures = visit.sheet.verdict(self.opened.project), visit.sheet.pictures
        label = f"Review {visit.title}: {counted(len(pictures), 'picture')}"
        done = pictures if self.done.isChecked() else []
        answered, self._before = _Answered(visit, self._before), visit.sheet
        self._lock()
        self.primary.setText("Learning…")
        work = partial(decide_each, label=label, states=states, done=done)
        self.trail.store(answered, work, partial(self._draw, visit.first, 1))

    def _draw(self, picture: int | None, by: int) -> None:
        self._drawing.forget()
        self._lock()
        if not self.is_working:
            self.explain("Looking for occasions…", "The first comes once its pictures are scored.")
        opened = self.opened
        training, among = opened.learning.training, opened.focus.narrowed_to
        self._drawing.ask(partial(draw_visit, training, among, picture, by, self._before))

    def _look_again(self) -> None:
        """Only a question that is still open is asked again: a sheet never changes by itself."""
        if self.isVisible():
            self._drawing.ask_again()

    def _drawn(self, visit: Visit | None) -> None:
        if visit is None:
            return
        self._drawing.forget()
        if visit.sheet.pictures:
            self._present(visit)
            return
        self.head("By occasion", "Keyword a whole outing at once.")
        heading = "That was the last occasion" if visit.count else "There is no picture to review"
        advice = "“By keyword” finds what is left, such as things that only some pictures show."
        self.explain(heading, advice, "Start over", partial(self._draw, None, 0))

    def _present(self, visit: Visit) -> None:
        self._drawing.forget()
        self.visit = visit
        place = f"{visit.at + 1:,} of {visit.count:,}"
        place += " in the search" * (self.opened.focus.narrowed_to is not None)
        size = counted(len(visit.sheet.pictures), "picture")
        self.head(visit.title, "  ·  ".join(filter(None, (visit.detail, size, place))))
        self.back.setEnabled(visit.at > 0)
        self.primary.setEnabled(True)
        self.board.lay(visit.sheet)
        self.show_work()

    def _lock(self) -> None:
        if self.primary.hasFocus():
            self.keyboard.setFocus()
        self.board.sheet.lock()
        self.primary.setEnabled(False)

    def _tally(self) -> None:
        if self.visit and self.primary.isEnabled():
            states = list(self.visit.sheet.verdict(self.opened.project).values())
            right, wrong = states.count(State.CONFIRMED), states.count(State.REJECTED)
            words = f"Confirm {right:,}" + f", reject {wrong:,}" * bool(wrong)
            self.primary.setText(words if states else "Next occasion")

    def _add(self, text: str) -> None:
        self.keyboard.setFocus()

        def add(project: Project) -> list[int]:
            return add_keywords(project, typed_keywords(project.vocabulary, text))

        self.opened.edit(add, self.board.turn_on)

    def _repeat(self) -> None:
        if self._before:
            usual = [p.keyword for p in self._before.proposals if 2 * p.on.sum() > len(p.on)]
            self.board.turn_on(usual)

    def _bring_back(self, shown: _Answered) -> None:
        self._before = shown.before
        self._present(shown.visit)
        self.board.is_touched = True

    def _follow_search(self, is_another: bool) -> None:
        if is_another:
            self.visit = None
            if self.isVisible():
                self._draw(None, 0)

    def _select(self) -> None:
        if self.isVisible() and (tile := self.board.sheet.current):
            self.opened.focus.select([tile.picture])
