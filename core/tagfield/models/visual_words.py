"""Visual words from any kind of feature: a picture's words are the exemplars nearest to it."""

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.runtime.compiled import compiled

NEAREST = 30
SHARPNESS = 4.0


def exemplar_words(
    distances: Floats, nearest: int = NEAREST, sharpness: float = SHARPNESS
) -> Sparse:
    """Soft visual-word counts (pictures, exemplars) from distances of that shape, in any unit.

    A picture's counts sum to one. They fall by exp(-sharpness) from its nearest exemplar to the
    last that it keeps, so they adapt to how crowded its surroundings are.
    """
    nearest = min(nearest, distances.shape[1])
    columns = np.argpartition(distances, nearest - 1, axis=1)[:, :nearest]
    kept = np.take_along_axis(distances, columns, axis=1).astype(np.float32)
    return _soft_counts(kept, columns, distances.shape[1], sharpness)


def kernel_words(kernel: Floats, exemplars: Ints, pictures: Ints) -> Sparse:
    """`exemplar_words` of minus `kernel`, at these rows and columns, without copying any of it."""
    likeness, columns = _likest(kernel, exemplars, pictures, min(NEAREST, len(exemplars)))
    return _soft_counts(-likeness, columns, len(exemplars), SHARPNESS)


def _soft_counts(kept: Floats, columns: Ints, exemplars: int, sharpness: float) -> Sparse:
    pictures, nearest = kept.shape
    kept -= kept.min(axis=1, keepdims=True)
    counts = np.exp(-sharpness * kept / np.maximum(kept.max(axis=1, keepdims=True), 1e-12))
    counts /= counts.sum(axis=1, keepdims=True)
    starts = np.arange(pictures + 1) * nearest
    return scipy.sparse.csr_array((counts.ravel(), columns.ravel(), starts), (pictures, exemplars))


@compiled()
def _likest(kernel: Floats, exemplars: Ints, pictures: Ints, count: int) -> tuple[Floats, Ints]:
    """Each (pictures, count): the highest values, descending, and their places in `exemplars`."""
    highest = np.full((len(pictures), count), -np.inf, np.float32)
    places = np.zeros(highest.shape, np.int32)
    least = np.full(len(pictures), -np.inf, np.float32)
    for place in range(len(exemplars)):
        row = kernel[exemplars[place]]
        for p in range(len(pictures)):
            value = row[pictures[p]]
            if value > least[p]:
                at = count - 1
                while at > 0 and highest[p, at - 1] < value:
                    highest[p, at] = highest[p, at - 1]
                    places[p, at] = places[p, at - 1]
                    at -= 1
                highest[p, at] = value
                places[p, at] = place
                least[p] = highest[p, count - 1]
    return highest, places
