"""A picture's visual words: the exemplars nearest to it, its regions' words, or both."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints, Sparse
from tagfield.models.exemplars import Exemplars
from tagfield.models.field import Evidence
from tagfield.models.kernels import mean_distances
from tagfield.models.labels import Labels
from tagfield.models.metric_learning import LEAST_POSITIVES, nearest_pictures, shared_weights
from tagfield.models.visual_words import exemplar_words
from tagfield.progress import Progress, silent
from tagfield.runtime.parallel import blocks, in_parallel

MAX_EXEMPLARS = 6000
NEAREST = 60
SHARPNESS = 5.0
OWN_SHARE = 0.25
"""While it teaches, this much of an exemplar's count goes to the word that it is itself."""

_KEPT_PER_KEYWORD = 10
_METRIC_PICTURES = 2500
_SAME = 1e-3
"""Of the mean distance: no more than rounding leaves between a picture and itself."""


@dataclass(frozen=True)
class VisualWords:
    exemplars: Exemplars
    """They are the first words; those of the regions follow."""
    untagged: Bools
    """(exemplars,) Those that had no label."""
    metric: Floats
    """(blocks,) Weights on the base distances."""
    region_share: float
    region_words: int

    @classmethod
    def fit(cls, evidence: Evidence, region_share: float, progress: Progress) -> Self:
        exemplars = Exemplars.of(evidence, representative_rows(evidence.labels))
        untagged = ~np.isin(exemplars.origins, evidence.labels.labelled)
        if evidence.region_words is None or not region_share:
            return cls(exemplars, untagged, _metric(evidence, progress), 0.0, 0)
        metric = _metric(evidence, progress) if region_share < 1 else np.empty(0, np.float32)
        return cls(exemplars, untagged, metric, region_share, evidence.region_words.shape[1])

    def of(self, evidence: Evidence, rows: Ints, progress: Progress = silent) -> Sparse:
        """Counts (rows, words). No picture is among its own nearest exemplars."""
        return self._with_regions(evidence, rows, self._nearest(evidence, rows, progress))

    def taught_by(self, evidence: Evidence, rows: Ints, progress: Progress = silent) -> Sparse:
        """Counts (rows, words) for pictures that are learned from."""
        nearest = self._nearest(evidence, rows, progress)
        positions = self.exemplars.positions(evidence, rows)
        pictures, words = np.flatnonzero(positions >= 0), positions[positions >= 0]
        own = scipy.sparse.csr_array(
            (np.ones(len(words), np.float32), (pictures, words)), nearest.shape
        )
        return self._with_regions(evidence, rows, (1 - OWN_SHARE) * nearest + OWN_SHARE * own)

    def _with_regions(self, evidence: Evidence, rows: Ints, nearest: Sparse) -> Sparse:
        if not self.region_words:
            return nearest
        if evidence.region_words is None:  # Just turned off, and the refit is yet to come.
            regions = scipy.sparse.csr_array((len(rows), self.region_words), dtype=np.float32)
        else:
            regions = scipy.sparse.csr_array(evidence.region_words[rows].astype(np.float32))
        parts = [(1 - self.region_share) * nearest, self.region_share * regions]
        joined = scipy.sparse.hstack(parts, format="csr", dtype=np.float32)
        joined.eliminate_zeros()
        return joined

    def _nearest(self, evidence: Evidence, rows: Ints, progress: Progress) -> Sparse:
        """Kept, since every corrected keyword needs them again for every picture."""
        stamps, columns, counts = self._cache.covering(len(evidence.contents))
        width = columns.shape[1]

        def search(some: Ints) -> None:
            distances = self.exemplars.distances(evidence, some)
            combined = np.ascontiguousarray(np.einsum("b,bij->ji", self.metric, distances))
            own, nearest = self.exemplars.positions(evidence, some), combined.argmin(axis=1)
            # Outside its project, an untagged exemplar is known again by its vector alone.
            is_same = self.untagged[nearest] & (combined.min(axis=1) < _SAME)
            own = np.where((own < 0) & is_same, nearest, own)
            combined[own >= 0, own[own >= 0]] = combined[own >= 0].max(axis=1)
            words = exemplar_words(combined, width, SHARPNESS)
            columns[some] = words.indices.reshape(-1, width)
            counts[some] = words.data.reshape(-1, width)
            stamps[some] = evidence.contents[some] + 1

        if width:
            lacking = rows[stamps[rows] != evidence.contents[rows] + 1]
            in_parallel(search, blocks(lacking, 256), progress, "Finding visual words")
        entries = counts[rows].ravel(), columns[rows].ravel(), np.arange(len(rows) + 1) * width
        return scipy.sparse.csr_array(entries, shape=(len(rows), max(len(self.exemplars), 1)))

    @cached_property
    def _cache(self) -> "_NearestCache":
        # In a small collection, sixty exemplars would span pictures that have nothing in common.
        width = min(NEAREST, max(len(self.exemplars) // 6, 4), len(self.exemplars))
        return _NearestCache(width if self.region_share < 1 else 0)


def representative_rows(labels: Labels) -> Ints:
    """The pool, ascending; if it is too large, a sample that keeps some of every keyword."""
    pool = labels.pool
    by_keyword = labels.present[pool].tocsc()
    first = np.zeros(len(pool), bool)
    for positives in np.split(by_keyword.indices, by_keyword.indptr[1:-1]):
        first[positives[:_KEPT_PER_KEYWORD]] = True
    return np.sort(pool[np.argsort(~first, kind="stable")[:MAX_EXEMPLARS]])


def _metric(evidence: Evidence, progress: Progress) -> Floats:
    """The weights under which near pictures best share keywords; equal where labels are few."""
    scales, rows = mean_distances(evidence), evidence.labels.labelled[:_METRIC_PICTURES]
    present = evidence.labels.present[rows].toarray() > 0
    if len(scales) == 1 or present.sum() < LEAST_POSITIVES:
        return 1 / scales
    nearest = nearest_pictures(evidence.space, rows, rows, scales, progress)
    return ((shared_weights(nearest, present) + 1e-3) / scales).astype(np.float32)


class _NearestCache:
    def __init__(self, width: int) -> None:
        self._lock = threading.Lock()
        self._stamps: Ints = np.zeros(0, np.uint64)
        self._columns: Ints = np.zeros((0, width), np.int32)
        self._counts: Floats = np.zeros((0, width), np.float32)

    def __reduce__(self) -> tuple[type, tuple[int]]:
        """A copy starts empty, since a lock cannot be copied. scikit-learn copies estimators."""
        return type(self), (self._columns.shape[1],)

    def covering(self, pictures: int) -> tuple[Ints, Ints, Floats]:
        with self._lock:
            if (more := pictures - len(self._stamps)) > 0:
                self._stamps = np.pad(self._stamps, (0, more))
                self._columns = np.pad(self._columns, ((0, more), (0, 0)))
                self._counts = np.pad(self._counts, ((0, more), (0, 0)))
            return self._stamps, self._columns, self._counts
