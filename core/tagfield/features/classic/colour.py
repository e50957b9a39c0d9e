"""Colour histograms in RGB, LAB and HSV, with eight bins in each channel."""

import cv2
import numpy as np

from tagfield.arrays import Floats, Pixels

_LEVELS = 8

_CHROMA = (86, 181)
"""The stretch of a* and b* (stored around 128) that gets the eight bins; the rest is clipped.

Over the whole range, nearly every photograph would fall into the middle two. It is off centre so
that grey lies inside a bin and not on a border.
"""


def colour_histograms(pixels: Pixels) -> tuple[Floats, Floats, Floats]:
    """The RGB, LAB and HSV histograms (512,) of a picture, each summing to one.

    A bin holds the square root of its count, or a wide background would drown a small subject.
    """
    low, high = _CHROMA
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)
    lab[..., 1:] = lab[..., 1:].clip(low, high)
    hsv = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV)
    return (
        _histogram(pixels, [0, 256, 0, 256, 0, 256]),
        _histogram(lab, [0, 256, low, high + 1, low, high + 1]),
        _histogram(hsv, [0, 180, 0, 256, 0, 256]),
    )


def _histogram(channels: cv2.typing.MatLike, ranges: list[int]) -> Floats:
    roots = np.sqrt(cv2.calcHist([channels], [0, 1, 2], None, [_LEVELS] * 3, ranges)).ravel()
    return roots / roots.sum()
