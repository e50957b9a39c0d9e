"""An occasion's pictures beside its keywords. The pictures answer for the highlighted keyword."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from tagfield.review import OccasionSheet, Proposal
from tagfield.store.records import State
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.checklist import Checklist
from tagfield_gui.review.draft import NUMBER_KEYS, DraftLine
from tagfield_gui.review.sheet import GAP, SheetView
from tagfield_gui.review.tiles import NO, UNSURE, YES, Tile, chip_boxes
from tagfield_gui.widgets.controls import label, typed_text
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.layouts import is_low, with_side_column
from tagfield_gui.widgets.wording import chance

_COLUMN = 264
_TICK_PIXELS = 54
_NARROWEST_TILE = 160
_MOST_ROWS = 4
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class _Pictures(SheetView):
    """Letters and digits belong to the keywords here, and so do Up and Down."""

    chip_clicked = Signal(int, int)
    """The place of a picture, and that of one of its chips."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened, "Pictures of the occasion")
        self.key_rows, self.letters = (), set(NUMBER_KEYS)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and not (self.is_locked or self.is_enlarged):
            boxes = chip_boxes(QRectF(self.visualRect(index)).adjusted(GAP, GAP, -GAP, -GAP))
            for at, box in enumerate(boxes[: len(self.tiles[index.row()].chips or ())]):
                if box.adjusted(-1, -2, 2, 2).contains(event.position()):
                    self.chip_clicked.emit(index.row(), at)
                    return
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if typed_text(event) == "*":
            self.enlarge()
        elif event.key() in _STEPS or typed_text(event).isalnum():
            event.ignore()
        else:
            super().keyPressEvent(event)


class _Keywords(Checklist):
    """A click on a tick toggles it. One on a name only highlights it."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.setCurrentIndex(index)
            if event.position().x() < _TICK_PIXELS:
                self.toggled.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging highlights nothing."""


class OccasionBoard(QWidget):
    changed = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self._shown = OccasionSheet([], [])
        self.is_touched = False
        self.sheet, self.keywords = _Pictures(opened), _Keywords(opened)
        self.field = KeywordField(opened, "Type to add a keyword to all…")
        self.hint = label("", "muted", wrap=True)
        self.keywords.setAccessibleName("Keywords of this occasion")
        self.keywords.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        with_side_column(self, self.sheet, (self.field, self.keywords, self.hint), _COLUMN)
        self.field.left.connect(self.sheet.setFocus)
        self.keywords.toggled.connect(self._flip_all)
        self.keywords.selectionModel().currentChanged.connect(self._show_pictures)
        self.sheet.chip_clicked.connect(self._flip_one)
        self.sheet.answered.connect(self._take_answers)

    @property
    def proposal(self) -> Proposal | None:
        """The highlighted one."""
        row, proposals = self.keywords.currentIndex().row(), self._shown.proposals
        return proposals[row] if 0 <= row < len(proposals) else None

    def lay(self, shown: OccasionSheet) -> None:
        self._shown, self.is_touched, count = shown, False, len(shown.pictures)
        most = max((self.width() - _COLUMN) // _NARROWEST_TILE, 3)
        columns = min(max(math.ceil(math.sqrt(count)), 2), most)
        rows = min(max(math.ceil(count / columns), 2), 1 if is_low(self) else _MOST_ROWS, most)
        self.sheet.lay([Tile(each, NO, {NO: ""}) for each in shown.pictures], columns, rows)
        self.refresh()
        self._highlight(0)

    def refresh(self) -> None:
        vocabulary, proposals = self._opened.project.vocabulary, self._shown.proposals
        proposals[:] = [each for each in proposals if each.keyword in vocabulary]
        keys = [NUMBER_KEYS[at : at + 1] for at in range(len(proposals))]
        self.keywords.set_lines(list(map(_line, proposals, keys)))
        self._show_pictures()
        self.changed.emit()

    def turn_on(self, keywords: Sequence[int]) -> None:
        project = self._opened.project
        added = [self._shown.add(project, each) for each in keywords if each in project.vocabulary]
        if added:
            self.is_touched = True
            self.refresh()
            self._highlight(
                [each.keyword for each in self._shown.proposals].index(added[-1].keyword)
            )

    def take_key(self, event: QKeyEvent) -> bool:
        typed = typed_text(event)
        if event.key() in _STEPS:
            self._highlight(self.keywords.currentIndex().row() + _STEPS[Qt.Key(event.key())])
        elif typed in set(NUMBER_KEYS[: len(self._shown.proposals)]):
            self._highlight(NUMBER_KEYS.index(typed))
            self._flip_all()
        elif typed.isalpha() or typed == "+":
            self.field.setFocus()
            self.field.insert(typed.strip("+"))  # A key passed down could come back up.
        else:
            return False
        return True

    def _highlight(self, row: int) -> None:
        if 0 <= row < len(self._shown.proposals):
            self.keywords.setCurrentIndex(self.keywords.model().index(row, 0))

    def _flip_all(self) -> None:
        if self.proposal and not self.sheet.is_locked:
            self.proposal.flip_all()
            self.is_touched = True
            self.refresh()

    def _flip_one(self, at: int, chip: int) -> None:
        proposal = self._doubts(at)[chip]
        proposal.answer(at, NO if proposal.on[at] else YES)
        self.is_touched = True
        self.refresh()

    def _doubts(self, at: int) -> list[Proposal]:
        vocabulary = self._opened.project.vocabulary
        return [each for each in self._shown.doubts[at] if each.keyword in vocabulary]

    def _take_answers(self) -> None:
        if proposal := self.proposal:
            for at, tile in enumerate(self.sheet.tiles):
                if tile.answer != _answer(proposal, at):
                    proposal.answer(at, tile.answer)
            self.is_touched = True
        self.refresh()

    def _show_pictures(self) -> None:
        vocabulary, proposal = self._opened.project.vocabulary, self.proposal
        name = vocabulary[proposal.keyword].name if proposal else ""
        for at, tile in enumerate(self.sheet.tiles):
            tile.chips = [(vocabulary[p.keyword].name, bool(p.on[at])) for p in self._doubts(at)]
            tile.captions = {YES: name, NO: f"not {name}", UNSURE: f"{name}?" if name else ""}
            tile.answer = tile.proposed = _answer(proposal, at) if proposal else UNSURE
            is_open = proposal and not proposal.stored[at]
            tile.figure = chance(proposal.probability[at]) if proposal and is_open else ""
        self.sheet.describe()
        self.hint.setText(
            f"Click a picture to flip “{name}” on it, or a word under it to flip that."
            if proposal
            else "Nothing is suggested yet. Type what holds for these, and the next learn from it."
        )


def _answer(proposal: Proposal, at: int) -> State:
    return YES if proposal.on[at] else NO if proposal.judged[at] else UNSURE


def _line(proposal: Proposal, key: str) -> DraftLine:
    on, (confirms, rejects) = proposal.on, (bool(each.any()) for each in proposal.changes())
    is_settled = proposal.stored.all() and not (confirms or rejects)
    stored = (YES if on.any() else NO) if is_settled else UNSURE
    share = f"{on.sum()} of {len(on)}" if 0 < on.sum() < len(on) else ""
    probability = float(proposal.probability.mean())
    return DraftLine(proposal.keyword, key, probability, rejects, stored, bool(on.any()), share)
