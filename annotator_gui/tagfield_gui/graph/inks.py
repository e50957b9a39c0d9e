"""The graph's colours."""

import numpy as np
from PySide6.QtGui import QColor

from tagfield.arrays import Ints
from tagfield.graph import LONER
from tagfield_gui.theme import theme

_LIGHT = (
    "#3b82d6 #13a3a0 #e8833a #8b6fd6 #56a83f #dd5a97 #c9a014 #e0564f "
    "#38a9dc #a9744c #b659c4 #8c9f2b #5e6fd0 #2c9468 #c4707f #5f8ca3"
)
_DARK = (
    "#62a3f0 #3cc9c0 #f5a05c #ab93f0 #7fca68 #f282b6 #e5c349 #f27d76 "
    "#6fcdf5 #cc9a72 #d488e0 #b3c655 #8b99f0 #5cc496 #e59ca9 #8db6cb"
)


def community_inks(communities: Ints) -> np.ndarray:
    hues = np.array((_DARK if theme().is_dark else _LIGHT).split())
    return np.where(communities == LONER, theme().colours.muted, hues[communities % len(hues)])


def faded(ink: str, opacity: float) -> QColor:
    colour = QColor(ink)
    colour.setAlphaF(min(opacity, 1))
    return colour


def mixed(ink: str, other: str, share: float) -> QColor:
    """`ink` with a `share` of `other`."""
    pairs = zip(QColor(ink).getRgbF(), QColor(other).getRgbF(), strict=True)  # type: ignore[call-overload]
    return QColor.fromRgbF(*(a + share * (b - a) for a, b in pairs))
