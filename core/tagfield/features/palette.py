"""A picture's colours, set beside a backbone's embedding.

Backbones are trained to overlook colour, which keywords such as "sunset" and "snow" depend on. Both
parts are unit vectors, so one cosine over the two is the weighted sum of two base distances.
"""

import numpy as np

from tagfield.arrays import Floats, Pixels

_BINS = np.array([4, 6, 6])
SIZE = int(_BINS.prod())
_LOW, _HIGH = np.array([0, 86, 80]), np.array([256, 176, 200])
"""Of 8-bit L, a and b. Pictures seldom leave this range, and those that do count at its edge."""
_SIDE = 96


def palette(pixels: Pixels) -> Floats:
    """(SIZE,) Fourth roots of a LAB histogram, so that a small patch of colour counts too."""
    import cv2

    small = cv2.resize(pixels, (_SIDE, _SIDE), interpolation=cv2.INTER_NEAREST)
    lab = cv2.cvtColor(small, cv2.COLOR_RGB2LAB).reshape(-1, 3).astype(np.int64)
    bins = ((lab - _LOW) * _BINS // (_HIGH - _LOW)).clip(0, _BINS - 1)
    roots = np.bincount(np.ravel_multi_index(tuple(bins.T), tuple(_BINS)), minlength=SIZE) ** 0.25
    return (roots / np.linalg.norm(roots)).astype(np.float32)


def joined(embeddings: Floats, palettes: Floats, share: float) -> Floats:
    """(..., embedding + SIZE) Unit vectors in whose cosine colour has this `share`."""
    return np.concatenate([(1 - share) ** 0.5 * embeddings, share**0.5 * palettes], axis=-1)


def colourless(texts: Floats, share: float) -> Floats:
    """Text embeddings whose dot product with a joined vector is the cosine to its embedding."""
    return np.pad(texts / (1 - share) ** 0.5, ((0, 0), (0, SIZE)))
