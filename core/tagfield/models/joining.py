"""Evidence followed by another project's examples, which teach but are no pictures of this one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.models.field import Space
from tagfield.models.surroundings import Line, Mentions, Surroundings
from tagfield.regions import PictureRegions


class JoinedSpace:
    """The `count` rows of `first`, and then those of `second`."""

    def __init__(self, first: Space, count: int, second: Space) -> None:
        self.names = first.names
        self._first, self._count, self._second = first, count, second

    def block(self, name: str, rows: Ints) -> Floats:
        return self._of_both(lambda space, own: space.block(name, own), rows, axis=0)

    def distances(self, rows: Ints, columns: Ints) -> Floats:
        vectors = np.hstack([self.block(name, rows) for name in self.names])
        return self.distances_from(vectors, columns)

    def distances_from(self, vectors: Floats, columns: Ints) -> Floats:
        return self._of_both(lambda space, own: space.distances_from(vectors, own), columns, axis=2)

    def distances_among(self, rows: Ints) -> Floats:
        return self.distances(rows, rows)

    def _of_both(self, ask: Callable[[Space, Ints], Floats], rows: Ints, axis: int) -> Floats:
        readers = (lambda own: ask(self._first, own)), (lambda own: ask(self._second, own))
        return _in_order(*readers, self._count, rows, axis)


def joined_regions(
    first: PictureRegions, second: PictureRegions | None, more: int
) -> PictureRegions:
    count = len(first.ready)
    other = second or PictureRegions.of(np.zeros(more, first.read(np.arange(0)).dtype))
    ready = np.concatenate([first.ready, other.ready])
    return PictureRegions(ready, lambda rows: _in_order(first.read, other.read, count, rows, 0))


def with_nowhere(around: Surroundings, more: int) -> Surroundings:
    """With `more` rows that are on no line and mention nothing."""

    def longer(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values, np.zeros((more, *values.shape[1:]), values.dtype)])

    def taller(matrix: Sparse) -> Sparse:
        nothing = scipy.sparse.csr_array((more, matrix.shape[1]), dtype=matrix.dtype)
        return scipy.sparse.vstack([matrix, nothing], "csr")

    lines = {n: Line(e.order, longer(e.group), longer(e.points)) for n, e in around.lines.items()}
    said = around.mentions
    mentions = said and Mentions(taller(said.described), taller(said.named))
    return replace(around, lines=lines, stamps=longer(around.stamps), mentions=mentions)


def _in_order(
    first: Callable[[Ints], np.ndarray],
    second: Callable[[Ints], np.ndarray],
    count: int,
    rows: Ints,
    axis: int,
) -> np.ndarray:
    """What `first` says of the rows below `count` and `second` of the rest, in their order."""
    if not (is_second := rows >= count).any():
        return first(rows)
    both = np.concatenate([first(rows[~is_second]), second(rows[is_second] - count)], axis)
    return both.take(np.argsort(np.argsort(is_second, kind="stable")), axis)
