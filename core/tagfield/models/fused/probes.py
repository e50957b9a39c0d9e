"""Holding many keywords' directions against the regions of many pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.runtime.byte_products import MOST_RIGHT, byte_products
from tagfield.runtime.compiled import compiled


@dataclass(frozen=True)
class Probes:
    """The directions of one signal, for those keywords that have one."""

    columns: Sequence[int]
    directions: Floats
    softness: float
    middle: Floats | float
    spread: Floats | float
    may_round: bool
    """To seven bits. A text's vector has a few values so large that the rest would be lost."""

    def scores(self, records: np.ndarray) -> Floats:
        """(pictures, regions, directions)"""
        products, steps = self._products(records)
        scores: Floats = products.astype(np.float32) * steps * records["scales"][:, :, None]
        return scores

    def pooled(self, records: np.ndarray) -> Floats:
        """(pictures, directions) `region_site.pooled` of `scores`, which is never formed."""
        products, steps = self._products(records)
        best, sums = _soft_maxima(products, records["scales"].copy(), steps / self.softness)
        pooled: Floats = self.softness * (best + np.log(sums))
        return pooled

    def rise(self, scores: Floats) -> Floats:
        return (scores - self.middle) / self.spread

    def _products(self, records: np.ndarray) -> tuple[Floats | Ints, Floats]:
        """(pictures, regions, directions), and the unit of each direction's."""
        *shape, size = records["codes"].shape
        codes = records["codes"].reshape(-1, size)
        if self.may_round:
            directions, steps = self._rounded
            return byte_products(codes, directions).reshape(*shape, len(steps)), steps
        # A text's vector goes on over the palette, which regions lack.
        products = codes.astype(np.float32) @ self.directions[:, :size].T
        steps = np.ones(len(self.directions), np.float32)
        return products.reshape(*shape, len(steps)), steps

    @cached_property
    def _rounded(self) -> tuple[Ints, Floats]:
        steps = np.abs(self.directions).max(axis=1).clip(min=1e-12).astype(np.float32) / MOST_RIGHT
        return np.rint(self.directions.T / steps).astype(np.int8, order="C"), steps


@compiled(fastmath=True)
def _soft_maxima(products: Floats | Ints, scales: Floats, units: Floats) -> tuple[Floats, Floats]:
    """The highest over the regions, and the sum of the exponentials of each less the highest."""
    pictures, regions, count = products.shape
    bests, sums = np.empty((pictures, count), np.float32), np.zeros((pictures, count), np.float32)
    scores = np.empty((regions, count), np.float32)
    for picture in range(pictures):
        best, total = bests[picture], sums[picture]
        best.fill(-1e30)
        for region in range(regions):
            product, score, scale = (
                products[picture, region],
                scores[region],
                scales[picture, region],
            )
            for at in range(count):
                score[at] = np.float32(product[at]) * units[at] * scale
                best[at] = max(best[at], score[at])
        for region in range(regions):
            score = scores[region]
            for at in range(count):
                total[at] += _decay(score[at] - best[at])
    return bests, sums


@compiled(fastmath=True, inline="always")
def _decay(exponent: np.float32) -> np.float32:
    """exp, up to 0 and to within 3e-6. Unlike the library's, it gets vector instructions."""
    x, f = max(exponent, np.float32(-16)) * np.float32(1 / 16), np.float32
    y = f(1) + x * (f(1) + x * (f(1 / 2) + x * (f(1 / 6) + x * (f(1 / 24) + x * f(1 / 120)))))
    y *= y
    y *= y
    y *= y
    return y * y
