"""Review by keyword: a sheet of candidates, and a better one after each Enter."""

from collections import defaultdict
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox

from tagfield.arrays import Ints
from tagfield.editing import add_keywords, answer, typed_keywords
from tagfield.review import EXHAUSTED_BELOW, most_promising_keyword
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.candidates import Round, draw_round
from tagfield_gui.review.page import SheetPage
from tagfield_gui.review.tiles import NO, UNSURE, YES
from tagfield_gui.widgets.controls import button
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.layouts import is_low
from tagfield_gui.widgets.wording import roughly

_COLUMNS = 6
_TALL = 760
"""From this height on there is room for a fourth row."""
_HEADING = ("By keyword", "Find every picture of one thing, a sheet at a time.")
_KEYS = ((".", "yes up to here"), ("0", "none or all"), ("M", "zoom"), ("PgDn", "next keyword"))


class ByKeyword(SheetPage):
    """Follows the keyword in focus, and keeps to the search that is showing."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened, "tag-search-outline", "Candidates for the keyword", _KEYS)
        self.round: Round | None = None
        self._skipped: defaultdict[int, set[int]] = defaultdict(set)
        self._visited: set[int] = set()
        self._persisting: set[int] = set()
        """Exhausted keywords that the person wants to go on with."""
        self._in_vain: int | None = None
        """The keyword whose last sheet had no picture of it."""
        self._too_easy: int | None = None
        """The keyword whose last sheet had nothing to reject."""
        self._drawing = opened.latest(self, self._drawn, self.explain_failure)
        self._choosing = opened.latest(self, self._chosen, self.explain_failure)
        self.field = KeywordField(opened, "Find another keyword…")
        self.field.setFixedWidth(180)
        self.order = QComboBox()
        self.order.setAccessibleName("Which pictures come first")
        self.order.addItems(["Likeliest first", "Most doubtful first"])
        self.next = button("Next keyword", self.next_keyword)
        self.more = button("Keep looking anyway", self._persist)
        self.add_tools(self.more, self.field, self.order, self.next)
        self.offer_zoom()
        self.more.hide()
        self.head(*_HEADING)
        self.field.entered.connect(self._take_up)
        self.field.left.connect(self.setFocus)
        self.order.activated.connect(self.draw)
        self.trail.undone.connect(self._bring_back)
        self.trail.redone.connect(self.draw)
        opened.focus.keyword_changed.connect(self._follow_keyword)
        opened.focus.list_changed.connect(self._follow_search)
        opened.vocabulary_changed.connect(self._follow_vocabulary)
        for signal in (opened.scores_changed, opened.learning.stage_changed):
            signal.connect(self._look_again)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.opened.keyword_reviewed.emit(self.opened.focus.keyword)
        touched = self.round and any(tile.answer != tile.proposed for tile in self.round.tiles)
        if not touched or self.sheet.is_locked:
            self.draw()

    def hideEvent(self, event: QHideEvent) -> None:
        self.opened.keyword_reviewed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_PageDown:
            self.next_keyword()
        else:
            super().keyPressEvent(event)

    def draw(self) -> None:
        keyword = self.opened.focus.keyword
        self._drawing.forget()
        self._choosing.forget()
        self.lock()
        if not self.isVisible():
            return
        if keyword is None:
            self.next_keyword()
            return
        if not (self.round and self.round.keyword == keyword):
            self.head(self.opened.project.vocabulary.label(keyword), "")
            self.explain("Looking for pictures…", "The first sheet comes once they are scored.")
        count, doubtful = _COLUMNS * self._rows(), self._doubtful_first
        skip, training = set(self._skipped[keyword]), self.opened.learning.training
        among = self._among
        self._drawing.ask(partial(draw_round, training, keyword, count, doubtful, skip, among))

    def next_keyword(self) -> None:
        self._visited.add(self.opened.focus.keyword or 0)
        among = self._among
        self._choosing.ask(partial(most_promising_keyword, skip=set(self._visited), among=among))

    def tally(self) -> None:
        right, wrong = len(self.sheet.pictures(YES)), len(self.sheet.pictures(NO))
        self.primary.setText(f"Confirm {right}, reject {wrong}")

    def submit(self) -> None:
        assert self.round
        keyword, pictures = self.round.keyword, self.sheet.pictures
        self._skipped[keyword].update(pictures(UNSURE))
        self._in_vain = None if pictures(YES) else keyword
        self._too_easy = None if pictures(NO) else keyword
        self.lock()
        self.primary.setText("Learning…")
        work = partial(answer, keyword=keyword, right=pictures(YES), wrong=pictures(NO))
        self.trail.store(self.round, work, self.draw)

    @property
    def _doubtful_first(self) -> bool:
        return self.order.currentIndex() == 1

    @property
    def _among(self) -> Ints | None:
        """Choosing a keyword lists the pictures that have it, and those are not where to look."""
        focus = self.opened.focus
        return None if focus.query and focus.query == focus.keyword_query else focus.narrowed_to

    def _rows(self) -> int:
        if is_low(self):
            return 1
        return 4 if self.height() >= _TALL else 3

    def _look_again(self) -> None:
        """Only a question that is still open is asked again: a sheet never changes by itself."""
        if self.isVisible():
            self._drawing.ask_again()
            self._choosing.ask_again()

    def _drawn(self, drawn: Round | None) -> None:
        if drawn and drawn.keyword in self.opened.project.vocabulary:
            self._present(drawn)

    def _present(self, shown: Round) -> None:
        self._drawing.forget()
        self.round = shown
        record = self.opened.project.vocabulary[shown.keyword]
        found = f"{shown.confirmed:,} confirmed"
        self.head(self.opened.project.vocabulary.label(shown.keyword), found)
        spent = self._is_spent(shown)
        stopped = spent and shown.keyword not in self._persisting
        self.more.setVisible(stopped and bool(shown.tiles))
        if not shown.tiles or stopped:
            self._explain_end(record.name, shown)
            return
        if not self.opened.project.vocabulary.is_suggestible(shown.keyword):
            advice = "Never suggested, so these are a spread: click those that have it."
        elif shown.candidates is None:
            advice = "No example yet. Click any that show it, and the next sheet finds more."
        elif spent:
            advice = f"{found}, and probably no more. Click any that show it."
        elif self._in_vain == shown.keyword:
            advice = f"{found}. The last sheet had none, so it may be time for PgDn."
        else:
            left = f"{found}, at a guess {roughly(shown.candidates.expected)} more"
            advice = f"{left}. {self._next_step(shown)}"
        self.subtitle.setText(advice if self._among is None else f"In this search only. {advice}")
        self.lay(shown.tiles, _COLUMNS, self._rows())

    def _next_step(self, shown: Round) -> str:
        """The likeliest pictures can be right for many sheets, which shows the model no limits."""
        sure = all(tile.proposed == YES for tile in shown.tiles)
        if sure and self._too_easy == shown.keyword and not self._doubtful_first:
            return "All yes? “Most doubtful first” teaches more."
        return "Click the wrong answers, then Enter."

    def _is_spent(self, shown: Round) -> bool:
        if (found := shown.candidates) is None:
            return False
        return found.exhausted or (self._in_vain == shown.keyword and not any(found.suggested))

    def _explain_end(self, name: str, shown: Round) -> None:
        if shown.tiles and shown.candidates and shown.candidates.exhausted:
            advice = f"No undecided picture is even {EXHAUSTED_BELOW:.0%} likely to have it."
        elif shown.tiles:
            advice = "The last sheet had none, and it is suggested for no other picture."
        elif skipped := len(self._skipped[shown.keyword]):
            advice = f"It is decided everywhere but on {counted(skipped, 'skipped picture')}."
        else:
            advice = "It is decided on every picture."
        heading = f"“{name}” is exhausted"
        if self._among is not None:
            heading += " in this search"
            advice += " Clear the search to look among all pictures."
        self.explain(heading, advice, "Next keyword (Enter)", self.next_keyword)

    def _chosen(self, keyword: int | None) -> None:
        opened = self.opened
        if keyword is not None:
            opened.focus.set_keyword(keyword)
            return
        if opened.focus.keyword is not None:
            self._choosing.forget()
        self._drawing.forget()
        self.round = None
        self.more.hide()
        self.head(*_HEADING)
        if len(opened.project.vocabulary):
            advice = "Type a keyword above or choose one in the sidebar, or go round again."
            self.explain("No other keyword has likely pictures", advice, "Start over", self._reset)
        else:
            advice = "Type a keyword, and a sheet of pictures to judge appears here."
            self.explain("What are you looking for?", advice, "Type a keyword", self.field.setFocus)

    def _reset(self) -> None:
        self._visited.clear()
        self._skipped.clear()
        self.opened.focus.set_keyword(None)

    def _take_up(self, text: str) -> None:
        focus = self.opened.focus
        self.opened.edit(
            lambda project: add_keywords(
                project, typed_keywords(project.vocabulary, text) or [text]
            ),
            lambda ks: focus.set_keyword(ks[0]),
        )
        self.setFocus()

    def _persist(self) -> None:
        if self.round:
            self._persisting.add(self.round.keyword)
            self.setFocus()
            self._present(self.round)

    def _bring_back(self, shown: Round) -> None:
        if shown.keyword in self.opened.project.vocabulary:
            if self.isVisible():
                self.opened.focus.set_keyword(shown.keyword)
            self._in_vain = self._too_easy = None
            self._skipped[shown.keyword].difference_update(tile.picture for tile in shown.tiles)
            self._present(shown)

    def _follow_keyword(self) -> None:
        if self.isVisible():
            self.opened.keyword_reviewed.emit(self.opened.focus.keyword)
        self.more.hide()
        self.draw()

    def _follow_search(self, is_another: bool) -> None:
        if is_another:
            self._in_vain = None
            self.draw()

    def _follow_vocabulary(self) -> None:
        vocabulary = self.opened.project.vocabulary
        if self.round and self.round.keyword in vocabulary:
            self.title.setText(vocabulary.label(self.round.keyword))
        self._look_again()
