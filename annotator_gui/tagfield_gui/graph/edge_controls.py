"""Choosing what weighs an edge, and how strong an edge must be in order to show."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QSlider, QWidget

from tagfield.graph import GraphEdges, Measure
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.map_scene import value_text
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.layouts import horizontal

_MEASURES = {
    Measure.CONDITIONAL: ("Comes with", "Conditional probability: how many of A's pictures have B"),
    Measure.NGD: ("Close (NGD)", "Normalised Google distance: 0 is always together"),
    Measure.LEARNED: ("Learned", "What the model adds to B's score when A is on"),
}
_EDGES_PER_NODE = 2.2
"""Where the slider stands until the person moves it."""


class EdgeControls(QWidget):
    slid = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._links: GraphEdges | None = None
        self._positions: dict[Measure, int] = {}
        self.measures = QComboBox()
        self.measures.setAccessibleName("What weighs an edge")
        self.measures.setToolTip("What weighs an edge")
        for at, (text, hint) in enumerate(_MEASURES.values()):
            self.measures.addItem(text)
            self.measures.setItemData(at, hint, Qt.ItemDataRole.ToolTipRole)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(100)
        self.slider.setMaximumWidth(220)
        self.slider.setAccessibleName("Edge threshold")
        self.slider.setToolTip("Hide the weaker edges")
        self.slider.actionTriggered.connect(self._slide)
        self.reading = label("", "muted")
        self.measures.currentIndexChanged.connect(lambda: self.reading.setText("…"))
        self.reading.setFixedWidth(self.fontMetrics().horizontalAdvance("≥ 100% "))
        row = horizontal(self, spacing=6)
        row.addWidget(self.measures)
        row.addWidget(self.slider, 1)
        row.addWidget(self.reading)
        row.addStretch()

    @property
    def measure(self) -> Measure:
        return list(_MEASURES)[self.measures.currentIndex()]

    @property
    def threshold(self) -> float:
        """The least strength, from 0 to 1."""
        return self.slider.sliderPosition() / 100

    def follow(self, atlas: Atlas) -> None:
        self._links = links = atlas.links
        wanted = max(int(_EDGES_PER_NODE * np.count_nonzero(atlas.graph.counts)), 40)
        first = 0 if len(links.value) <= wanted else min(int(100 * links.strength[wanted]), 60)
        self.slider.setValue(self._positions.get(links.measure, first))
        self._read(links)

    def _slide(self) -> None:
        if links := self._links:
            self._positions[links.measure] = self.slider.sliderPosition()
            self._read(links)
            self.slid.emit()

    def _read(self, links: GraphEdges) -> None:
        value = value_text(links.measure, links.value_at(self.threshold)).lstrip("+")
        self.reading.setText(f"{'≤' if links.measure == Measure.NGD else '≥'} {value}")
