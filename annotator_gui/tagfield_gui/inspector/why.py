"""“Why?”: the computation behind one keyword's score on one picture."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from tagfield.errors import TagfieldError
from tagfield_gui.inspector.answer import WhyAnswer, answer_why
from tagfield_gui.inspector.waterfall import Waterfall
from tagfield_gui.inspector.where import Where
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import ElidedLabel, icon_button, label
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.neighbours import NeighbourStrips
from tagfield_gui.widgets.strip import ThumbnailStrip
from tagfield_gui.widgets.wording import chance, signed

_PATIENCE_MILLISECONDS = 250
"""How long the last explanation may stay up while the next is on its way."""
_STAND_INS = (
    "* A stand-in: nobody rejected it, but it was taken for a “no”. If it shows the keyword, "
    "confirm it there."
)
_INVITATION = "Click a keyword to see what its score is made of."


class WhyPanel(QWidget):
    picked = Signal(int)
    """Another keyword is to be explained."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self._subject: tuple[int | None, int | None] = (None, None)
        self._questions = opened.latest(self, self._show, self._refuse)
        # A correction is followed by several rescorings, and training has more need of the cores.
        self._again = QTimer(self, singleShot=True, interval=120)
        self._again.timeout.connect(self._ask_again)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(lambda: self._say("Working it out…"))
        self.title, self.probability = ElidedLabel("heading"), label("", "muted")
        self.picker = KeywordField(opened, "Explain which keyword?", creates=False)
        self.note = label("", "muted", wrap=True)
        self.where, self.waterfall = Where(opened), Waterfall()
        self.neighbours = NeighbourStrips(opened)
        self.supporting = _Examples(opened, "Your pictures that pushed for it")
        self.opposing = _Examples(opened, "Your pictures that pushed against it")
        self.reliance, self.topics = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self._lay_out()
        self.picker.entered.connect(self._pick)
        self.picker.left.connect(self.picker.hide)
        self.waterfall.neighbour_clicked.connect(self.picked)
        opened.learning.stale_changed.connect(self._again.start)
        self._say(_INVITATION)

    def explain(self, picture: int | None, keyword: int | None) -> None:
        """With the same picture and keyword as before, bring the explanation up to date."""
        self._opened.spotlight.follow(picture, keyword)
        if (picture, keyword) == self._subject:
            self._again.start()
            return
        self._subject = picture, keyword
        self._ask()

    def ask_which(self) -> None:
        self.picker.show()
        self.picker.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _lay_out(self) -> None:
        bar = horizontal(spacing=6, margins=(12, 4, 8, 0))
        bar.addWidget(self.title, 1)
        bar.addWidget(self.probability)
        bar.addWidget(icon_button("magnify", "Explain another keyword (Ctrl+Y)", self.ask_which))
        self.picker.hide()
        page = QWidget()
        body = vertical(page, spacing=8, margins=(12, 0, 12, 10))
        self._parts = (
            self.waterfall,
            self.neighbours,
            self.supporting,
            self.opposing,
            self.reliance,
            self.topics,
        )
        for part in (self.picker, self.note, self.where, *self._parts):
            body.addWidget(part)
        body.addStretch()
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(page)
        column = vertical(self, spacing=2)
        column.addLayout(bar)
        column.addWidget(scroll)

    def _ask(self) -> None:
        picture, keyword = self._subject
        if picture is None or keyword is None:
            self._questions.forget()
            self._say(_INVITATION)
        elif self.isVisible():
            if not self._patience.isActive():
                self._patience.start()
            self._questions.ask(partial(answer_why, picture=picture, keyword=keyword))

    def _ask_again(self) -> None:
        if self.isVisible():
            self._questions.ask_again()

    def _pick(self, text: str) -> None:
        try:
            keyword = self._opened.project.vocabulary.require(text)
        except TagfieldError as error:
            self._opened.notify(str(error))
        else:
            self.picked.emit(keyword)
            self.picker.left.emit()

    def _refuse(self, error: TagfieldError) -> None:
        self._say(str(error))

    def _say(self, note: str) -> None:
        self._patience.stop()
        self.title.setText("Why?")
        self.probability.clear()
        self.note.setText(note)
        self.note.show()
        for part in self._parts:
            part.hide()

    def _show(self, answer: WhyAnswer) -> None:
        explanation, project = answer.explanation, self._opened.project
        if explanation.keyword not in project.vocabulary:
            return
        self._patience.stop()
        name = project.vocabulary[explanation.keyword].name
        self.title.setText(f"Why “{name}”?" if answer.holds else f"Why not “{name}”?")
        self.probability.setText(chance(explanation.probability))
        self.waterfall.set_lines(answer.lines)
        self.waterfall.show()
        self.neighbours.show_neighbours(answer.neighbours)
        self.supporting.show_examples(explanation.supporting)
        self.opposing.show_examples(explanation.opposing, explanation.stand_ins)
        for part, text in (
            (self.note, self._caveats(answer)),
            (self.reliance, answer.reliance),
            (self.topics, answer.topics),
        ):
            part.setText(text)
            part.setVisible(bool(text))

    def _caveats(self, answer: WhyAnswer) -> str:
        explanation, caveats = answer.explanation, []
        if len(self._opened.focus.selection) > 1:
            caveats.append(f"On {self._opened.project.pictures[explanation.picture].file_name}.")
        if answer.threshold:
            caveats.append(answer.threshold)
        if explanation.stale and not self._opened.learning.is_live:
            caveats.append("Stale: your latest decisions have not been learned yet.")
        return " ".join(caveats)


class _Examples(QWidget):
    def __init__(self, opened: OpenProject, title: str) -> None:
        super().__init__()
        self.strip = ThumbnailStrip(opened, title, side=56)
        self.strip.activated.connect(opened.show_picture)
        column = vertical(self, spacing=4)
        column.addWidget(label(title, "muted"))
        column.addWidget(self.strip)
        self.note = label(_STAND_INS, "muted", wrap=True)
        column.addWidget(self.note)

    def show_examples(
        self, examples: list[tuple[int, float]], stand_ins: Collection[int] = ()
    ) -> None:
        captions = [signed(push) + "*" * (picture in stand_ins) for picture, push in examples]
        self.strip.set_pictures([picture for picture, _ in examples], captions)
        self.note.setVisible(bool(stand_ins))
        self.setVisible(bool(examples))
