"""The inspector: confirm, reject and add keywords on one picture or many."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from tagfield.browsing import Tally, tallies
from tagfield.editing import tag, toggle, typed_keywords
from tagfield.learning import reads_text
from tagfield.store.records import State
from tagfield.wording import byline
from tagfield_gui.inspector.heading import Heading
from tagfield_gui.inspector.keywords import KeywordList
from tagfield_gui.inspector.rows import NUMBER_KEYS, KeywordRow, arrange, revise
from tagfield_gui.inspector.why import WhyPanel
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import label, tooltip
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.throttle import PatientThrottle

_ROOMY_HEIGHT = 900
_DONE_MEANS = (
    "Every keyword that applies is confirmed. The others then count as “no”: they teach the "
    "model, and are no longer suggested here. (Ctrl+D)"
)


class Inspector(QStackedWidget):
    finished = Signal()
    """The keyboard should go back to the pictures."""

    def __init__(self, opened: OpenProject, done: QAction) -> None:
        super().__init__()
        self._opened, self._focus = opened, opened.focus
        self._rows: list[KeywordRow] = []
        self._begun = self._passing = False
        self._asked_about: int | None = None
        self._tallies = opened.latest(self, self._show)
        self._recount = PatientThrottle(self, 1000, self._tallies.ask_again)
        self.empty = EmptyState("cursor-default-click-outline", role="")
        self.empty.say(
            "Select a picture",
            "Its keywords and suggestions appear here. Select several to keyword them together.",
        )
        self.heading, self.field = Heading(opened), KeywordField(opened, several=True)
        self.done = _check_box_for(done)
        self.keywords, self.advice = KeywordList(opened), label("", "muted", wrap=True)
        self.why = WhyPanel(opened)
        self._lay_out()
        self._subscribe()
        for number in range(1, NUMBER_KEYS + 1):
            for keys, state in (
                (f"{number}", State.CONFIRMED),
                (f"Shift+{number}", State.REJECTED),
            ):
                shortcut = QShortcut(QKeySequence(keys), self.keywords)
                shortcut.setAutoRepeat(False)
                shortcut.activated.connect(partial(self._toggle_number, number, state))

    def start_typing(self, text: str = "") -> None:
        """Begun with a letter typed elsewhere, the keyboard goes back there after one keyword."""
        if self._focus.current is not None:
            self._passing = bool(text)
            self.field.setFocus()
            self.field.insert(text)

    def explain(self, keyword: int) -> None:
        self._asked_about = keyword
        self._refresh()
        self.keywords.reveal_current()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.keywords.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.heading.set_roomy(self.height() > _ROOMY_HEIGHT)

    def _lay_out(self) -> None:
        entry = horizontal(spacing=10)
        entry.addWidget(self.field, 1)
        entry.addWidget(self.done)
        upper = QWidget()
        column = vertical(upper, spacing=8, margins=(12, 10, 12, 4))
        column.addWidget(self.heading)
        column.addLayout(entry)
        column.addWidget(self.advice)
        column.addWidget(self.keywords, 1)
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        self.splitter.addWidget(upper)
        self.splitter.addWidget(self.why)
        self.splitter.setCollapsible(0, False)
        self.splitter.setSizes([460, 540])
        self.addWidget(self.empty)
        self.addWidget(self.splitter)
        self.setMinimumWidth(300)

    def _subscribe(self) -> None:
        opened = self._opened
        self.field.entered.connect(self._add)
        self.field.left.connect(self.finished)
        self.keywords.toggled.connect(self._toggle)
        self.keywords.chosen.connect(self.explain)
        self.why.picked.connect(self.explain)
        opened.why_requested.connect(self.explain)
        opened.scores_changed.connect(self._follow_scores)
        opened.tasks_changed.connect(self._advise)
        opened.learning.stage_changed.connect(self._advise)
        self._focus.selection_changed.connect(self._start_afresh)
        for signal in (
            opened.decisions_changed,
            opened.vocabulary_changed,
            self._focus.keyword_changed,
        ):
            signal.connect(self._refresh)

    def _start_afresh(self) -> None:
        pictures = self._focus.selection
        self._rows, self._begun, self._asked_about = [], False, None
        self.setCurrentWidget(self.splitter if pictures else self.empty)
        if len(pictures) > 1:
            self._show([])
            self._tallies.ask(lambda project: tallies(project, pictures))
        else:
            self._tallies.forget()
            self._refresh()

    def _follow_scores(self) -> None:
        if len(self._focus.selection) > 1:
            self._recount.request()
        else:
            self._refresh()

    def _refresh(self) -> None:
        if len(self._focus.selection) > 1:
            self._tallies.ask_again()
        else:  # At once, so that a number key can never meet the previous picture's rows.
            self._show(tallies(self._opened.project, self._focus.selection))

    def _show(self, found: list[Tally]) -> None:
        pictures = len(self._focus.selection)
        rows = revise(self._rows, found) if self._begun else arrange(found, pictures)
        listed = [row.tally.keyword for row in rows]
        if self._asked_about is not None and self._asked_about not in listed:
            asked = self._asked_about
            rows.append(KeywordRow(next((t for t in found if t.keyword == asked), Tally(asked))))
        self._rows = [row for row in rows if row.tally.keyword in self._opened.project.vocabulary]
        explained = self._keyword_to_explain()
        self.keywords.set_rows(self._rows, pictures, explained)
        self.why.explain(self._focus.current, explained)
        marked = self._opened.project.catalog.done_by(self._focus.current or 0)
        by = f"Marked done {byline(*marked)}\n" if marked and marked.time and pictures == 1 else ""
        self.done.setToolTip(tooltip(by + _DONE_MEANS))
        self._advise()

    def _advise(self) -> None:
        advice = self._advice()
        self.advice.setText(advice)
        self.advice.setVisible(bool(advice))

    def _keyword_to_explain(self) -> int | None:
        listed = [row.tally.keyword for row in self._rows]
        suggested = (row.tally.keyword for row in self._rows if row.number and row.tally.suggested)
        wanted = (self._asked_about, self._focus.keyword, *suggested, *listed)
        return next((keyword for keyword in wanted if keyword in listed), None)

    def _advice(self) -> str:
        if self._rows or len(self._focus.selection) != 1:
            return ""
        if self._opened.tasks or self._opened.learning.stage:
            return "Suggestions follow when the work below is done. You can type keywords now."
        if not self._opened.project.settings.features:
            return "Type a keyword above. For suggestions, choose Model › Features."
        if reads_text(self._opened.project):
            return "Type a keyword above, and it is suggested wherever it fits."
        return "Type a keyword above. After a few pictures, it is suggested on others like them."

    def _add(self, text: str) -> None:
        pictures = self._focus.selection
        self._opened.edit(
            lambda project: tag(project, pictures, confirm=typed_keywords(project.vocabulary, text))
        )
        if self._passing:
            self.finished.emit()

    def _toggle(self, keyword: int, state: int) -> None:
        pictures, self._begun = self._focus.selection, True
        self._opened.edit(lambda project: toggle(project, pictures, keyword, State(state)))

    def _toggle_number(self, number: int, state: State) -> None:
        for row in self._rows:
            if row.number == number:
                self._toggle(row.tally.keyword, state)


def _check_box_for(done: QAction) -> QCheckBox:
    box = QCheckBox("Done")
    box.clicked.connect(done.trigger)
    done.toggled.connect(box.setChecked)
    return box
