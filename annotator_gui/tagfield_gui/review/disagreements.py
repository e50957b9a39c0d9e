"""Where someone else's answer differs from mine: the picture, and the two side by side."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QLabel, QSizePolicy, QWidget

from tagfield.exchange import (
    Answer,
    keyword_of,
    my_answer,
    open_disagreements,
    settle,
    their_answer,
)
from tagfield.store.records import Disagreement, DisagreementKind
from tagfield.wording import byline
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.page import Page
from tagfield_gui.theme import theme
from tagfield_gui.widgets.canvas import PictureCanvas
from tagfield_gui.widgets.controls import ElidedLabel, button, icon_button, typed_text
from tagfield_gui.widgets.layouts import horizontal, is_low, vertical

_KEYS = (("M", "keep mine"), ("T", "take theirs"), ("← →", "skip"))
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_EVERYWHERE = "From everywhere"


class Disagreements(Page):
    def __init__(self, opened: OpenProject) -> None:
        self.canvas = PictureCanvas(opened)
        self.mine = _Side("Keep mine", partial(self._settle_shown, False))
        self.theirs = _Side("Take theirs", partial(self._settle_shown, True))
        super().__init__(opened, "account-multiple-check-outline", self._lay_out_work(), _KEYS)
        self._found: list[Disagreement] = []
        self._settling: set[Disagreement] = set()
        self._at = 0
        self.source = QComboBox(minimumContentsLength=14)
        self.source.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.source.setAccessibleName("Where the disagreements come from")
        self.source.activated.connect(lambda: self._go_to(0))
        self.keep_all = button("", lambda: self._settle(self.listed(), False))
        self.take_all = button("", lambda: self._settle(self.listed(), True))
        self._arrows = [
            icon_button("chevron-left", "Previous", lambda: self._go_to(self._at - 1)),
            icon_button("chevron-right", "Next", lambda: self._go_to(self._at + 1)),
        ]
        self.add_tools(self.source, *self._arrows)
        self.add_tools(self.keep_all, self.take_all, below=True)
        self.primary.hide()  # Neither answer is the usual one, so Enter gives none.
        self._asking = opened.latest(self, self._take)
        opened.decisions_changed.connect(self._ask)
        opened.vocabulary_changed.connect(self._ask)

    def listed(self) -> list[Disagreement]:
        source = self.source.currentText() if self.source.currentIndex() > 0 else ""
        waiting = (each for each in self._found if each not in self._settling)
        return [each for each in waiting if source in ("", _source_of(each))]

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window the answers stand beside the picture."""
        direction, is_beside = QBoxLayout.Direction, is_low(self)
        self._parts.setDirection(direction.LeftToRight if is_beside else direction.TopToBottom)
        self._parts.setStretch(1, 2 * is_beside)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed = typed_text(event).upper()
        if typed in ("M", "T"):
            if not event.isAutoRepeat():
                self._settle_shown(typed == "T")
        elif event.key() in _STEPS:
            self._go_to(self._at + _STEPS[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def _lay_out_work(self) -> QWidget:
        work, sides = _Keyboard(), horizontal(spacing=10, margins=(4, 0, 4, 4))
        work.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        work.setAccessibleName("The picture and both answers")
        sides.addWidget(self.mine, 1)
        sides.addWidget(self.theirs, 1)
        self._parts = vertical(work, spacing=4)
        self._parts.addWidget(self.canvas, 1)
        self._parts.addLayout(sides)
        return work

    def _ask(self) -> None:
        if self.isVisible():
            self._asking.ask(open_disagreements)

    def _take(self, found: list[Disagreement]) -> None:
        """What an undo has brought back is shown."""
        returned = set(found).difference(self._found)
        self._found, chosen = found, self.source.currentText()
        self.source.clear()
        self.source.addItems([_EVERYWHERE, *sorted(set(map(_source_of, found)))])
        self.source.setCurrentText(chosen)
        self.source.setVisible(self.source.count() > 2)
        self._go_to(next((at for at, d in enumerate(self.listed()) if d in returned), self._at))

    def _go_to(self, at: int) -> None:
        listed, project = self.listed(), self.opened.project
        self._at = max(0, min(at, len(listed) - 1))
        for arrow in self._arrows:
            arrow.setVisible(len(listed) > 1)
        if not listed:
            self.head("Disagreements", "Where someone else's answer differs from yours.")
            advice = (
                "When a colleague's file or another program's change to a picture goes against "
                "what you have decided, it waits here."
            )
            self.explain("Nothing to settle", advice)
            return
        each = listed[self._at]
        place = f"{self._at + 1:,} of {len(listed):,}  ·  {project.pictures[each.picture].path}"
        self.head(f"Does it show “{keyword_of(project.catalog, each)}”?", place)
        self.canvas.set_picture(each.picture)
        self.mine.show_answer("Here", my_answer(project.catalog, each))
        self.theirs.show_answer(f"In {each.origin}", their_answer(each))
        self.keep_all.setText(f"Keep all mine ({len(listed):,})")
        self.take_all.setText(f"Take all theirs ({len(listed):,})")
        if self.isVisible():
            self.opened.focus.select([each.picture])
        self.show_work()

    def _settle_shown(self, theirs: bool) -> None:
        self._settle(self.listed()[self._at : self._at + 1], theirs)

    def _settle(self, chosen: Sequence[Disagreement], theirs: bool) -> None:
        """The next one is shown at once, so that a quick second key is meant for what it meets."""

        def end(problems: Sequence[object]) -> None:
            self._found = [each for each in self._found if each not in self._settling]
            self._settling.difference_update(chosen)
            self._ask()
            if problems:
                self.opened.complain(f"Not settled: {len(problems):,}. {problems[0]}")

        self._settling.update(chosen)
        self._go_to(self._at)
        self.opened.edit(partial(settle, chosen=chosen, theirs=theirs), end, lambda e: end([e]))


class _Keyboard(QWidget):
    def event(self, event: QEvent) -> bool:
        """The keys that the page shows come before keywords' hotkeys."""
        typed = typed_text(event).upper() if isinstance(event, QKeyEvent) else ""
        if event.type() == QEvent.Type.ShortcutOverride and typed in ("M", "T"):
            event.accept()
            return True
        return super().event(event)


class _Side(QFrame):
    def __init__(self, verb: str, chosen: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.where, self.words = ElidedLabel("muted"), ElidedLabel("heading")
        self.by, self._mark = ElidedLabel("muted"), QLabel()
        self.choose = button(verb, chosen)
        self.choose.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        top, lines = horizontal(spacing=10), vertical(spacing=1)
        for line in (self.where, self.words, self.by):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            lines.addWidget(line)
        top.addWidget(self._mark)
        top.addLayout(lines, 1)
        column = vertical(self, spacing=8, margins=(12, 10, 12, 10))
        column.addLayout(top)
        column.addWidget(self.choose)

    def show_answer(self, where: str, answer: Answer) -> None:
        icon = ("check-circle", "positive") if answer.has_keyword else ("close-box", "negative")
        self._mark.setPixmap(theme().icon(*icon).pixmap(28, 28))
        self.where.setText(where)
        self.words.setText(answer.words)
        self.by.setText(byline(*answer.by))


def _source_of(each: Disagreement) -> str:
    return "Other programs" if each.kind == DisagreementKind.OUTSIDE else each.origin
