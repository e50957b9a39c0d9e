"""Which child of a "one of" group a picture has: a multinomial regression on the kernel.

Each site says how likely its own keyword is, by weights that suit keywords of every kind. Their sum
stays the chance that any child holds, and this shares it out among the children with examples.
"""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.fused.constants import (
    CHOICE_COST,
    CHOICE_EXAMPLES,
    CHOICE_FOLDS,
    CHOICE_NEARBY,
    CHOICE_NEIGHBOURS,
    CHOICE_OWN,
    CHOICE_SITE_SHARE,
    CHOICE_STEPS,
)
from tagfield.models.fused.part import Batch, Training, located

_SUREST, _LEAST = 0.999, 1e-9


@dataclass(frozen=True)
class Choice:
    stamp: int
    children: Ints
    examples: Ints
    """Positions among the landmarks, by ascending contents."""
    answers: Ints
    """(examples,) Positions in `children`."""
    weights: Floats
    """(examples, children)"""
    of_landmarks: Floats
    """(fixed landmarks, children) Their logits."""
    unseen: Floats | None = None
    """(examples, children) Their logits from the fold that left them out."""

    @classmethod
    def fit(cls, training: Training, children: Ints, before: Self | None) -> Self | None:
        """`before` is kept if its examples are the same."""
        has, contents = training.taught(children) > 0, training.landmarks.pictures.contents
        examples = np.flatnonzero(has.sum(axis=1) == 1)
        examples = examples[np.argsort(contents[examples], kind="stable")]
        taught, answers = np.unique(has[examples].argmax(axis=1), return_inverse=True)
        if len(taught) < 2 or len(examples) > CHOICE_EXAMPLES:
            return None
        stamp = zlib.crc32(contents[examples].tobytes() + children[taught][answers].tobytes())
        if before and before.stamp == stamp:
            return before
        landmarks = training.landmarks
        kernel = np.sqrt(landmarks.kernel(training.evidence, training.rows[examples]))
        weights = multinomial(kernel[examples], np.eye(len(taught))[answers])
        of_landmarks = kernel[: landmarks.fixed] @ weights
        return cls(stamp, children[taught], examples, answers, weights, of_landmarks)

    def out_of_fold(self, training: Training) -> Self:
        kernel, targets = _among(training, self.examples), np.eye(len(self.children))[self.answers]
        fold = np.argsort(np.argsort(self.answers, kind="stable")) % CHOICE_FOLDS
        unseen = np.zeros(targets.shape, np.float32)
        for left_out in (fold == each for each in range(CHOICE_FOLDS)):
            weights = multinomial(kernel[np.ix_(~left_out, ~left_out)], targets[~left_out])
            unseen[left_out] = kernel[np.ix_(left_out, ~left_out)] @ weights
        return replace(self, unseen=unseen)

    def shifts(self, batch: Batch, sites: Mapping[str, Floats]) -> Floats:
        """(rows, children) What to add to their `sites`. A match with a text counts in full."""
        own = np.sqrt(batch.kernel[self.examples]).T @ self.weights
        logits = CHOICE_OWN * own + CHOICE_NEARBY * self._nearby(batch, own)
        if batch.unseen and self.unseen is not None:
            contents = batch.landmarks.pictures.contents[self.examples]
            at, is_example = located(contents, batch.contents)
            logits[is_example] = (CHOICE_OWN + CHOICE_NEARBY) * self.unseen[at]
        score = sum(sites.values(), np.zeros(logits.shape))
        logits = logits + CHOICE_SITE_SHARE * score + (1 - CHOICE_SITE_SHARE) * sites.get("text", 0)
        any_holds = scipy.special.expit(score).sum(axis=1, keepdims=True).clip(max=_SUREST)
        shares = (any_holds * scipy.special.softmax(logits, axis=1)).clip(min=_LEAST)
        shifts: Floats = (scipy.special.logit(shares) - score).astype(np.float32)
        return shifts

    def _nearby(self, batch: Batch, own: Floats) -> Floats:
        """The mean logits of each picture's nearest landmarks, which even out the luck of one."""
        if (count := len(self.of_landmarks)) <= CHOICE_NEIGHBOURS:
            return own
        is_itself = batch.contents[:, None] == batch.landmarks.pictures.contents[:count]
        nearest = np.argpartition(np.where(is_itself, 0, batch.remoteness), CHOICE_NEIGHBOURS)
        mean: Floats = self.of_landmarks[nearest[:, :CHOICE_NEIGHBOURS]].mean(axis=1)
        return mean


def multinomial(kernel: Floats, targets: Floats) -> Floats:
    """The weights (examples, classes) on the kernel's columns that give the logits."""
    features = np.linalg.cholesky(kernel.astype(np.float64) + 1e-3 * np.eye(len(kernel)))
    single = features.astype(np.float32)

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(targets.shape).astype(np.float32)
        logs = scipy.special.log_softmax(single @ weights, axis=1)
        slope = single.T @ (np.exp(logs) - targets).astype(np.float32)
        return flat @ flat / (2 * CHOICE_COST) - (
            logs * targets
        ).sum(), slope.ravel() + flat / CHOICE_COST

    start, options = np.zeros(targets.size), {"maxiter": CHOICE_STEPS}
    found = scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    weights: Floats = scipy.linalg.solve_triangular(features.T, found.x.reshape(targets.shape))
    return weights.astype(np.float32)


def _among(training: Training, examples: Ints) -> Floats:
    kernel = training.landmarks.kernel(training.evidence, training.rows[examples], examples)
    return np.sqrt(kernel)
