"""Whether one picture is an edit of another: retouched, toned, resized, turned or cropped."""

from collections.abc import Iterator

import cv2
import numpy as np

from tagfield.arrays import Floats, Pixels

ALIKE = 0.8
"""The least correlation of an edit with its original. docs/pictures.md has the measurements."""

_SIDE = 48
_SMALLEST_CROP = 0.5
"""Of each side."""
_FLAT = 0.25
"""Levels of grey. A picture with less detail than this resembles only itself."""
_RECODED = 2
"""Levels by which a picture differs from its own thumbnail, on average, at most."""


def resemblance(before: Pixels, after: Pixels) -> float:
    """From 0 to 1: how well `after`'s detail correlates with that of any part of `before`."""
    if before.shape == after.shape and cv2.absdiff(before, after).mean() < _RECODED:
        return 1.0
    old, new = (cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in (before, after))
    scale = _SIDE / max(old.shape)
    whole = _detail(old, old.shape[0] * scale, old.shape[1] * scale)
    turned = [np.rot90(side, turns) for side in (new, new[:, ::-1]) for turns in range(4)]
    views = [_detail(each, *whole.shape) for each in turned]
    views += _crops(new, *whole.shape)
    return max(_correlation(whole, view) for view in views)


def _crops(grey: np.ndarray, height: int, width: int) -> Iterator[Floats]:
    """`grey` at each size at which it would fit into a picture of that height and width."""
    fitted = np.array(grey.shape) * min(height / grey.shape[0], width / grey.shape[1])
    for share in np.geomspace(1, _SMALLEST_CROP, 16):
        rows, columns = fitted * share
        if min(rows / height, columns / width) >= _SMALLEST_CROP - 0.01:
            yield _detail(grey, rows, columns)


def _detail(grey: np.ndarray, height: float, width: float) -> Floats:
    """Without the broad shading, in which most pictures agree: bright above and dark below."""
    size = (max(1, round(width)), max(1, round(height)))
    small = cv2.resize(grey.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (0, 0), 0.7) - cv2.GaussianBlur(small, (0, 0), 2))


def _correlation(whole: Floats, part: Floats) -> float:
    """Its sign does not count, so that a scanned negative may be inverted."""
    if min(whole.std(), part.std()) < _FLAT:
        return 0.0
    return float(np.abs(cv2.matchTemplate(whole, part, cv2.TM_CCOEFF_NORMED)).max())
