"""Beside a picture's graph: the picture, its keywords' scores, and what a flip would change."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from tagfield.graph import PictureField
from tagfield.learning import Sweep
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.cards import Card, CardRow, Rows, side_by_side
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import ElidedLabel, button, icon_button, label, menu_text
from tagfield_gui.widgets.wording import chance, short, signed


class PictureCard(Card):
    flipped = Signal()
    restored = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__("The picture's energies")
        self._opened = opened
        self.name = ElidedLabel("heading", is_path=True)
        self.previous = icon_button(
            "chevron-left", "Previous picture", lambda: opened.focus.step(-1)
        )
        self.next = icon_button("chevron-right", "Next picture", lambda: opened.focus.step(1))
        self.untagged = QCheckBox("As if it had no keywords yet")
        self.untagged.setToolTip("Ignore your decisions on it, and let the model infer them all")
        self.note, self.energy = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self.flip = button("", self.flipped.emit)
        self.flip.setToolTip("See what would follow, without saving it (Enter or double-click)")
        self.restore = icon_button("restore", "Take back the flips", self.restored.emit)
        self.effects = Rows("What the flips change", "What follows", "Was", "Now")
        self.scores = Rows("Scores", "Keyword", "Site", "Edges", "%")
        self.add(side_by_side(self.name, self.previous, self.next), self.untagged, self.note)
        self.add(side_by_side(self.flip, self.restore), self.effects, self.scores, self.energy)

    def show_note(self, picture: int | None, note: str) -> None:
        pictures = self._opened.project.pictures
        self.name.setText("No picture" if picture is None else pictures[picture].file_name)
        self.note.setText(note)
        for part in (self.flip, self.restore, self.effects, self.scores, self.energy):
            part.hide()

    def show_field(
        self,
        atlas: Atlas,
        field: PictureField,
        sweep: Sweep,
        flips: Mapping[int, bool],
        chosen: int | None,
    ) -> None:
        """`chosen` is a keyword."""
        graph = atlas.graph
        names = {k: graph.names[graph.nodes[k]] for k in field.keywords if k in graph.nodes}
        self.name.setText(self._opened.project.pictures[field.picture].file_name)
        self.note.setText(_note(field, flips))
        self.effects.fill(
            [
                CardRow((graph.nodes[k],), (names[k], chance(before), chance(after)))
                for k, (before, after) in field.effects.items()
                if k in names
            ]
        )
        at = dict(zip(names, sweep.keywords.searchsorted(list(names)).tolist(), strict=True))
        rows = [CardRow((graph.nodes[k],), (names[k], *_cells(sweep, at[k]))) for k in names]
        self.scores.fill(rows, None if chosen is None else (graph.nodes[chosen],))
        for part in (self.flip, self.restore, self.energy):
            part.show()
        self.restore.setEnabled(bool(flips))
        self.flip.setEnabled(chosen is not None)
        if chosen is None:
            self.flip.setText("Choose one to flip")
            self.energy.setText(_energy(sweep, "These together", list(at.values())))
        else:
            state = "off" if field.sweeps[-1].on[at[chosen]] else "on"
            self.flip.setText(menu_text(f"Flip {short(names[chosen], 14)} {state}"))
            self.energy.setText(_energy(sweep, f"“{short(names[chosen])}”", at[chosen]))


def _note(field: PictureField, flips: Mapping[int, bool]) -> str:
    if flips:
        return "Flips are not saved." + (
            "" if field.effects else " Hardly anything else would change."
        )
    if field.sweeps[-1].known.all():
        return "Every keyword is decided here, so there is nothing to infer."
    return "A keyword's score is its site plus its edges."


def _cells(sweep: Sweep, at: int) -> tuple[str, ...]:
    site = sweep.site_score[at]
    return signed(site, 1), signed(sweep.score[at] - site, 1), chance(sweep.probability[at])[:-1]


def _energy(sweep: Sweep, subject: str, at: int | list[int]) -> str:
    """Xiang 2010, eq. 23."""
    labels = np.where(sweep.on, 1, -1)
    site, total = (
        float(np.sum((-labels * score)[at])) for score in (sweep.site_score, sweep.score)
    )
    parts = f"site energy {signed(site)}, edge energy {signed(total - site)}"
    return f"{subject}: {parts}. Lower fits better."
