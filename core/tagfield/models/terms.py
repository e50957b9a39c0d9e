"""Scoring pictures with many sites at once (Xiang 2010, eq. 26).

Sites share most of their examples, so each example is compared with a picture once. The examples
go by in tiles that stay in the processor's cache, and each site takes what it needs from each tile.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.kernels import Kernels, gaussian
from tagfield.models.site import Site
from tagfield.runtime.compiled import compiled
from tagfield.runtime.parallel import blocks

_TILE = 1 << 19
"""Pairs of an example and a picture."""
_LEAST_EXAMPLES = 512
_MOST_EXAMPLES = 4096


def site_terms(
    sites: Sequence[Site], kernels: Kernels, pictures: int, distances_to: Callable[[Ints], Floats]
) -> Floats:
    """(terms, pictures) For each site in turn, its own term and then that of each of its edges.

    `distances_to` gives the distances (blocks, examples, pictures) for some of the sites' support.
    """
    starts = first_terms(sites)
    terms = np.zeros((starts[-1], pictures), np.float32)
    if not sites:
        return terms
    users: dict[bytes, list[tuple[Site, list[int], int]]] = defaultdict(list)
    for site, start in zip(sites, starts.tolist(), strict=False):
        for metric, columns in kernels.groups([site.keyword, *site.neighbours.tolist()]):
            users[metric.astype(np.float32).tobytes()].append((site, columns, start))
    sums = [_Sums(np.frombuffer(key, np.float32), group) for key, group in users.items()]
    support = np.flatnonzero(np.bincount(np.concatenate([each.support for each in sums])))
    size = np.clip(_TILE // max(pictures, 1), _LEAST_EXAMPLES, _MOST_EXAMPLES)
    for tile in blocks(support, int(size)):
        distances = distances_to(tile)
        for each in sums:
            each.add(terms, tile, distances)
    terms[starts[:-1]] += np.array([[site.bias] for site in sites], np.float32)
    return terms


def first_terms(sites: Sequence[Site]) -> Ints:
    """(sites + 1,) Where each site's terms begin, and where the last one's end."""
    return np.cumsum([0, *(site.weights.shape[1] for site in sites)])


class _Sums:
    """The terms that use one metric, and so share its exponentials, laid end to end."""

    def __init__(self, metric: Floats, users: list[tuple[Site, list[int], int]]) -> None:
        """Each user is a site, those of its terms that use `metric`, and where its terms begin."""
        self._metric = metric
        rows = np.concatenate([site.support for site, _, _ in users])
        used = np.bincount(rows) > 0
        self.support = np.flatnonzero(used)
        self._places = (used.cumsum() - 1)[rows]
        self._shapes = np.array([(len(site.support), len(columns)) for site, columns, _ in users])
        self._slots = np.array([start + at for _, columns, start in users for at in columns])
        weights = [
            site.weights if len(columns) == site.weights.shape[1] else site.weights[:, columns]
            for site, columns, _ in users
        ]
        self._weights = np.concatenate(weights, axis=None, dtype=np.float32)

    def add(self, terms: Floats, tile: Ints, distances: Floats) -> None:
        """Add the share of the examples in `tile`, given their `distances` to the pictures."""
        first, last = self.support.searchsorted([tile[0], tile[-1] + 1])
        if last - first < len(tile):
            distances = distances.take(tile.searchsorted(self.support[first:last]), axis=1)
        kernel = gaussian(distances, self._metric)
        _add_weighted(terms, kernel, first, self._places, self._weights, self._shapes, self._slots)


@compiled(fastmath=True)
def _add_weighted(
    terms: Floats,
    kernel: Floats,
    first: int,
    places: Ints,
    weights: Floats,
    shapes: Ints,
    slots: Ints,
) -> None:
    """Row 0 of `kernel` is place `first`. Each site's `places` ascend."""
    for site in range(len(shapes)):
        count, width = shapes[site]
        start = int(np.searchsorted(places[:count], first))
        stop = int(np.searchsorted(places[:count], first + len(kernel)))
        # Four examples at a time share each load and store of a sum. A repeat weighs 0.
        for i in range(start, stop, 4):
            j, k, m = min(i + 1, stop - 1), min(i + 2, stop - 1), min(i + 3, stop - 1)
            a, b = kernel[places[i] - first], kernel[places[j] - first]
            c, d = kernel[places[k] - first], kernel[places[m] - first]
            for column in range(width):
                out, own = terms[slots[column]], weights[column::width]
                of_a, of_b = own[i], own[j] * np.float32(j > i)
                of_c, of_d = own[k] * np.float32(k > j), own[m] * np.float32(m > k)
                for p in range(len(out)):
                    out[p] += of_a * a[p] + of_b * b[p] + of_c * c[p] + of_d * d[p]
        places, weights, slots = places[count:], weights[count * width :], slots[width:]
