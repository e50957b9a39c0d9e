"""The pictures that the ridge regression is fitted on, and how each is left out of its score."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints, Sparse
from tagfield.models.fused import constants
from tagfield.models.fused.part import Training, located
from tagfield.models.fused.posterior import Solved
from tagfield.row_sets import distinct

AT_ONCE = 2048
"""The pictures whose kernel to the landmarks is held together."""


@dataclass(frozen=True)
class Chosen:
    rows: Ints
    basis: int
    """How many of the first landmarks are among them."""
    noise: Floats
    later_noise: float
    keywords: Ints
    targets: Sparse
    """(rows, keywords)"""


def first_duplicates(kernel: Floats, width: float) -> Ints:
    """(pictures,) The first landmark of which each is a near-duplicate, or -1."""
    close = kernel > np.exp(-width * constants.NEAR_DUPLICATE)
    first, has_any = np.full(kernel.shape[1], -1), close.any(axis=0)
    first[has_any] = close[:, has_any].argmax(axis=0)
    return first


def choose_pictures(training: Training) -> Chosen:
    """The labelled pictures, and unlabelled stand-ins while few are done. No keyword is a 0.

    That 0 is the less certain, the more of the labelled pictures are not done. A keyword that is
    newer than most done marks is left out: its own pictures would be certain negatives.
    """
    labels, landmarks = training.evidence.labels, training.landmarks
    is_done = labels.scope > 0
    for decided in labels.decided.values():
        is_done[decided.accepted] = False
    done = int(is_done[labels.labelled].sum())
    stand_ins = max(constants.STAND_INS - constants.STAND_INS_PER_DONE * done, 0)
    basis = min(landmarks.labelled + stand_ins, landmarks.fixed)
    rows = np.union1d(training.rows[:basis], labels.labelled[: constants.RIDGE_PICTURES])
    rows = rows[np.unique(training.evidence.contents[rows], return_index=True)[1]]
    extremes = constants.OPEN_NOISE, constants.DONE_NOISE
    later_noise = float(np.interp(done, (0, max(len(rows), 1)), extremes))
    noise = np.where(is_done[rows], constants.DONE_NOISE, later_noise)
    for decided in labels.decided.values():
        if len(decided.accepted):
            noise[np.isin(rows, decided.accepted)] = constants.OPEN_NOISE
    present = labels.present[rows]
    columns = distinct(present.indices)
    uncovered = (is_done[rows] / noise) @ ~labels.covered(rows)[:, columns]
    columns = columns[2 * uncovered < (1 / noise).sum()]
    return Chosen(rows, basis, noise, later_noise, labels.keywords[columns], present[:, columns])


@dataclass(frozen=True)
class Seen:
    """The chosen pictures, by ascending contents."""

    contents: Ints
    precision: Floats
    leverage: Floats
    """The share of a picture's fitted score that is its own target."""
    starts: Ints
    columns: Ints
    """With `starts`, the targets as a sparse matrix."""
    keywords: int
    duplicates: Ints
    """The contents of those with a near-duplicate."""
    without_duplicates: Floats
    """(duplicates, keywords) Their scores with the whole group left out."""

    @classmethod
    def of(
        cls,
        contents: Ints,
        targets: Sparse,
        means: Floats,
        solved: Solved,
        leaders: Ints,
        kernel: Callable[[Ints], Floats],
    ) -> Self:
        """`leaders` are the pictures' `first_duplicates`, and `kernel` gives that of some."""
        precision, leverage = solved.precision, np.empty_like(solved.precision)
        group = np.where(leaders < 0, -1 - np.arange(len(leaders)), leaders)
        _, group, sizes = np.unique(group, return_inverse=True, return_counts=True)
        members = np.flatnonzero(sizes[group] > 1)
        apart = np.empty((len(members), len(means)), np.float16)
        order, batch = np.argsort(group, kind="stable"), (sizes.cumsum() - 1) // AT_ONCE
        for number in np.unique(batch):  # Of whole groups.
            at = order[batch[group[order]] == number]
            shapes = solved.shapes(kernel(at))
            leverage[at] = precision[at] * np.einsum("ij,ij->j", shapes, shapes)
            for start, stop in pairwise([0, *sizes[batch == number].cumsum().tolist()]):
                if len(alike := at[start:stop]) > 1:
                    own, wanted = shapes[:, start:stop], targets[alike].toarray()
                    errors = wanted - means - own.T @ solved.coefficients
                    others = np.eye(len(alike)) - own.T @ own * precision[alike]
                    apart[members.searchsorted(alike)] = wanted - np.linalg.solve(others, errors)
        sparse = targets.indptr, targets.indices, len(means)
        return cls(contents, precision, leverage, *sparse, contents[members], apart)

    @cached_property
    def targets(self) -> Sparse:
        parts = np.ones(len(self.columns), np.float32), self.columns, self.starts
        return scipy.sparse.csr_array(parts, shape=(len(self.contents), self.keywords))

    def left_out(self, scores: Floats, contents: Ints, columns: Ints, in_groups: bool) -> Floats:
        """`scores` (pictures, columns) as they would be had each picture not been fitted on."""
        at, is_seen = located(self.contents, contents)
        if len(at):
            leverage, own = self.leverage[at, None], self.targets[at].toarray()[:, columns]
            scores[is_seen] = (scores[is_seen] - leverage * own) / (1 - leverage)
        if in_groups:
            at, is_duplicate = located(self.duplicates, contents)
            scores[is_duplicate] = self.without_duplicates[at][:, columns]
        return scores
