"""The terms of an import that the locked vocabulary lacks, and the keywords to take them for."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from tagfield.errors import TagfieldError
from tagfield.exchange import Unknown
from tagfield.names import LEVEL_SEPARATOR
from tagfield_gui.open_project import OpenProject
from tagfield_gui.transfer.rows import RowTable
from tagfield_gui.widgets.controls import ElidedLabel, button, menu_text, tooltip
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.wording import short

_OFFERED = 3


class MappingPage(QWidget):
    """Each choice goes on to the next term."""

    def __init__(self, opened: OpenProject, unknown: Sequence[Unknown]) -> None:
        super().__init__()
        self._opened, self._unknown = opened, unknown
        self.mapping: dict[str, str] = {}
        headings = ("Term", "Pictures", "Nearest", "Taken for")
        self.table = RowTable("Unknown terms", headings, unknown, self._words)
        self.question = ElidedLabel()
        self.offers = [button("", partial(self._take_nearest, at)) for at in range(_OFFERED)]
        self.other = KeywordField(opened, "Another keyword…", creates=False)
        self.leave = button("Leave out", partial(self._take, ""))
        row = horizontal(spacing=6)
        for part in (*self.offers, self.other, self.leave):
            row.addWidget(part, part is self.other)
        for each in (*self.offers, self.leave):
            each.setAutoDefault(False)
        column = vertical(self, spacing=6, margins=(0, 0, 0, 6))
        column.addWidget(self.table, 1)
        column.addWidget(self.question)
        column.addLayout(row)
        self.other.entered.connect(self._take)
        self.table.selectionModel().currentRowChanged.connect(self._ask)
        self.table.selectRow(0)

    @property
    def _current(self) -> Unknown:
        return self._unknown[self.table.currentIndex().row()]

    def _words(self, each: Unknown) -> tuple[str, ...]:
        nearest = ", ".join(map(self._name, each.nearest))
        return each.term, f"{each.pictures:,}", nearest, self.mapping.get(each.term, "left out")

    def _ask(self) -> None:
        term, _, nearest = self._current
        self.question.setText(f"The vocabulary is locked. Take “{term}” for:")
        for at, offer in enumerate(self.offers):
            offer.setVisible(at < len(nearest))
            if at < len(nearest):
                offer.setText(menu_text(short(self._name(nearest[at]), 22)))
                offer.setToolTip(tooltip(nearest[at]))

    def _take_nearest(self, at: int) -> None:
        self._take(self._current.nearest[at])

    def _take(self, text: str) -> None:
        vocabulary, term = self._opened.project.vocabulary, self._current.term
        self.mapping.pop(term, None)
        if text:
            try:
                self.mapping[term] = vocabulary.path(vocabulary.require(text))
            except TagfieldError as error:
                self.question.setText(str(error))
                return
        self.table.viewport().update()
        self.table.selectRow(min(self.table.currentIndex().row() + 1, len(self._unknown) - 1))

    def _name(self, path: str) -> str:
        """With its parent where another keyword has the same name."""
        levels = path.split(LEVEL_SEPARATOR)
        is_shared = len(self._opened.project.vocabulary.named(levels[-1])) > 1
        return LEVEL_SEPARATOR.join(levels[-2:]) if is_shared else levels[-1]
