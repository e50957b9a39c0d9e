"""Visual words from any kind of feature: a picture's words are the exemplars nearest to it."""

import numpy as np
import scipy

from tagfield.arrays import Floats, Sparse

NEAREST = 30
SHARPNESS = 4.0


def exemplar_words(
    distances: Floats, nearest: int = NEAREST, sharpness: float = SHARPNESS
) -> Sparse:
    """Soft visual-word counts (pictures, exemplars) from distances of that shape, in any unit.

    A picture's counts sum to one. They fall by exp(-sharpness) from its nearest exemplar to the
    last that it keeps, so they adapt to how crowded its surroundings are.
    """
    pictures, exemplars = distances.shape
    nearest = min(nearest, exemplars)
    columns = np.argpartition(distances, nearest - 1, axis=1)[:, :nearest]
    kept = np.take_along_axis(distances, columns, axis=1).astype(np.float32)
    kept -= kept.min(axis=1, keepdims=True)
    counts = np.exp(-sharpness * kept / np.maximum(kept.max(axis=1, keepdims=True), 1e-12))
    counts /= counts.sum(axis=1, keepdims=True)
    starts = np.arange(pictures + 1) * nearest
    return scipy.sparse.csr_array((counts.ravel(), columns.ravel(), starts), shape=distances.shape)
