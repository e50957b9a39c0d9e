"""What has been worked out about a picture, kept because every retrained keyword asks for it."""

from collections.abc import Callable

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.fused.constants import REMEMBERED


class PictureMemo:
    """A row of numbers for each picture, by its contents, for as many as there is room for."""

    def __init__(self) -> None:
        self._rows: dict[int, np.ndarray] = {}

    def rows(self, contents: Ints, compute: Callable[[Ints], np.ndarray]) -> np.ndarray:
        """`compute` gets the positions in `contents` that are new."""
        kept, stamps = self._rows, contents.tolist()
        new = np.flatnonzero([stamp not in kept for stamp in stamps])
        if len(new) == len(stamps) and (len(kept) >= REMEMBERED or len(new) == 0):
            return compute(new)
        fresh = dict(zip(contents[new].tolist(), compute(new), strict=True)) if len(new) else {}
        if len(kept) < REMEMBERED:
            kept.update(fresh)
        return np.array([fresh[stamp] if stamp in fresh else kept[stamp] for stamp in stamps])
