"""Working through near-duplicates: share their keywords, and train on only one of each group."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox

from tagfield.names import natural
from tagfield.project import Project
from tagfield.review import (
    Copies,
    propose_copies,
    settle_duplicates,
    unsettled_duplicates,
)
from tagfield.store.records import State
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.finding import FindingPage
from tagfield_gui.review.tiles import NO, UNSURE, YES, Tile
from tagfield_gui.widgets.controls import button, typed_text
from tagfield_gui.widgets.layouts import is_low

_MOST = 8
"""On one sheet. A larger group takes several, each led by its best picture."""
_CAPTIONS = {YES: "Train on this one", NO: "Keep out of training", UNSURE: "Not a copy: leave it"}
_KEYS = (("PgDn", "skip"),)

Group = tuple[int, ...]


class Duplicates(FindingPage[Group]):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened, "image-multiple-outline", "Near-duplicates", _KEYS)
        self._passed: set[Group] = set()
        self._left: list[Group] = []
        self.share = QCheckBox("Share keywords (=)")
        self.share.setChecked(True)
        self.share.setToolTip("Confirm on each picture of the group what is confirmed on any")
        self.everything = button("", self._settle_all)
        self.add_tools(self.share, below=True)
        self.add_tools(self.everything, self.again)
        self.everything.hide()
        self.trail.undone.connect(self._bring_back)
        self.trail.redone.connect(lambda shown: self._pass(shown[0]))

    def search(self) -> None:
        self._passed.clear()
        self.everything.hide()
        self.look_for(
            "Comparing pictures", lambda p, report: unsettled_duplicates(p, _MOST, report)
        )

    def advance(self) -> None:
        self._left = [group for group in self.found or () if group not in self._passed]
        self.everything.setText(f"Settle all {len(self._left):,} as proposed")
        self.everything.setVisible(len(self._left) > 1)
        if not self._left:
            self._explain_end()
            return
        copies = propose_copies(self.opened.project, self._left[0])
        advice = "No file is deleted. Click to change which ones train the model, then Enter."
        self.head(f"{counted(len(self._left), 'group')} of near-duplicates", advice)
        self._lay([self._tile(*each) for each in copies.items()])

    def tally(self) -> None:
        self.primary.setText(f"Keep {len(self.sheet.pictures(NO))} out of training")

    def submit(self) -> None:
        copies = {t.picture: t.answer == YES for t in self.sheet.tiles if t.answer != UNSURE}
        self._settle(self._left[:1], lambda project: [copies])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_working and typed_text(event) == "=":
            self.share.toggle()
        elif self.is_working and event.key() == Qt.Key.Key_PageDown:
            self._pass(self._left[:1])
        else:
            super().keyPressEvent(event)

    def _settle_all(self) -> None:
        if not self.sheet.is_locked:
            groups = self._left
            self._settle(groups, lambda project: [propose_copies(project, g) for g in groups])

    def _settle(self, groups: list[Group], answers: Callable[[Project], list[Copies]]) -> None:
        share = self.share.isChecked()
        self._passed.update(groups)
        self.lock()
        shown = groups, self.sheet.tiles
        self.trail.store(shown, lambda p: settle_duplicates(p, answers(p), share), self.advance)

    def _bring_back(self, shown: tuple[list[Group], Sequence[Tile]]) -> None:
        groups, tiles = shown
        self._passed.difference_update(groups)
        self.advance()
        if self._left[:1] == groups[:1]:
            self._lay(tiles)

    def _lay(self, tiles: Sequence[Tile]) -> None:
        rows = 1 if len(tiles) <= (6 if is_low(self) else 3) else 2
        self.lay(tiles, math.ceil(len(tiles) / rows), rows)

    def _pass(self, groups: list[Group]) -> None:
        self._passed.update(groups)
        self.advance()

    def _tile(self, picture: int, trains: bool) -> Tile:
        project = self.opened.project
        record, decisions = project.pictures[picture], project.catalog.decisions_on(picture)
        confirmed = (k for k, decision in decisions.items() if decision.state == State.CONFIRMED)
        keywords = (
            ", ".join(sorted(map(project.vocabulary.label, confirmed), key=natural))
            or "No keywords"
        )
        note = f"{record.width:,} × {record.height:,}, {QLocale().formattedDataSize(record.size)}"
        return Tile(
            picture, YES if trains else NO, _CAPTIONS, "", record.path, f"{note}\n{keywords}"
        )

    def _explain_end(self) -> None:
        self.head("Near-duplicates", "Copies count several times in training, and flatter quality.")
        if self.found:
            advice = "Search for is:held-out to see the pictures that are kept out of training."
            self.explain("No groups left", advice, "Look again", self.search)
        else:
            advice = "None are left to settle. Look again after adding pictures."
            self.explain("No near-duplicates", advice, "Look again", self.search)
