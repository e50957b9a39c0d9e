"""How far a keyword carries: a weight for each channel, fitted around a prior.

The same fit serves twice. All keywords' trials together move the shipped prior to the project's,
and each keyword's own move the project's to its own. A kind is first believed or not, by whether
it predicts the answers better than the picture alone, so that noise gets no weight at all.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats
from tagfield.models.context.channels import (
    BELIEFS,
    CHANNELS,
    IS_MENTION,
    KIND_OF,
    KINDS,
    MOST_WEIGHT,
)
from tagfield.models.context.trials import Trials


class Freedom(NamedTuple):
    """How far a fit may stray from its prior."""

    repeats: float
    """How many trials say one thing: a picture's keywords go together, and edges run both ways."""
    variance: float
    """Of a weight whose prior is 0."""
    looks_variance: float
    burden: float
    """The log of the odds by which a kind must have proved itself, given enough confirmations."""


SHARED = Freedom(repeats=2, variance=0.3, looks_variance=0.3, burden=4)
OWN = Freedom(repeats=2, variance=0.08, looks_variance=0.02, burden=0)

_RELATIVE_VARIANCE = 0.5
"""Of each weight and of all together, over the prior weight squared."""
_SHIFT_VARIANCE = 1.0
_SELECTION_VARIANCE = 25.0
_DOUBT = 0.03
"""No belief is inherited as surer than this from 0 or 1."""
_LEAST_BELIEF = 0.1
_ENOUGH = 60
"""Confirmations. Real context is plain by then, and what is still in doubt is noise."""
_LEAST_LOOKS = 0.1
_LEEWAY = 6.0
_MOST_GROWTH = 1.6
_MANY = 8
_TRIED_SINGLY = np.where(IS_MENTION, 3, 0.6)
_SINGLY = 0.15
"""The chance that a kind works through one channel, at that weight, and not as the prior has it."""


@dataclass(frozen=True)
class Reach:
    beliefs: Floats
    """(kinds,) The chance that each says anything."""
    strengths: Floats
    """(channels,) The weights, if it does."""
    looks: float = 1.0
    """What remains of the picture's own evidence, some of which the neighbours only repeat."""
    shift: float = 0.0
    """Of the log-odds: below 0 for a keyword that is seldom found away from its pictures."""

    @classmethod
    def shipped(cls, kinds: Collection[str]) -> Self:
        """The prior for a collection that has these kinds of edge."""
        strengths = np.array([channel.weight for channel in CHANNELS])
        total = sum(channel.weight for channel in CHANNELS if channel.kind in kinds)
        strengths[~IS_MENTION] *= MOST_WEIGHT / max(total, MOST_WEIGHT)
        return cls(np.array([BELIEFS[kind] for kind in KINDS]), strengths)

    @property
    def weights(self) -> Floats:
        """(channels,)"""
        return self.strengths * (self.beliefs * (self.beliefs > _LEAST_BELIEF))[KIND_OF]

    def lifts(self, trials: Trials) -> Floats:
        """(1 + kinds,) What the looks and each kind add to a yes, beyond what they add to a no."""
        sides = np.stack([trials.answers, ~trials.answers]) * trials.weights * trials.as_it_lies
        if not sides.any(axis=1).all():
            return np.zeros(1 + len(KINDS))
        yes, no = sides / sides.sum(axis=1, keepdims=True)
        by_kind = np.bincount(KIND_OF, (yes - no) @ trials.signals * self.weights)
        return np.array([(yes - no) @ trials.looks * self.looks, *by_kind]).clip(min=0)

    def fitted(self, trials: Trials, freedom: Freedom) -> "Reach":
        beliefs = _beliefs(trials, self, freedom)
        heard = np.bincount(KIND_OF, trials.signals.any(axis=0)) > 0
        if not heard.any():
            return self
        # With no kind believed, the picture alone must come out as it went in.
        believed = beliefs * (beliefs > _LEAST_BELIEF)
        trust = believed[heard].max()
        own = np.stack([trials.looks, np.ones_like(trials.looks)], axis=1)
        features = np.hstack([trials.signals * (believed > 0)[KIND_OF], own])
        mean = np.array([*self.strengths, self.looks - 1, self.shift])
        variances = freedom.variance + _RELATIVE_VARIANCE * self.strengths**2
        together = np.array([*np.where(IS_MENTION, 0, self.strengths), -0.3, 0])
        covariance = np.diag([*variances, freedom.looks_variance, _SHIFT_VARIANCE])
        covariance += _RELATIVE_VARIANCE * np.outer(together, together)
        found = _most_probable(trials, features, mean, covariance, self._bounds(trials))
        return Reach(beliefs, found[:-2], 1 + trust * found[-2], trust * found[-1])

    def _bounds(self, trials: Trials) -> tuple[Floats, Floats]:
        """Of the strengths, the looks less 1, and the shift.

        Against untouched pictures alone, confirmations always seem to keep together, since a person
        works in order. Those may strengthen an edge only so far. They may take back what the edges
        give a usual picture, and lower the rest only as the confirmations grow many.
        """
        no = trials.weights * ~trials.answers
        leeway = _LEEWAY * trials.compared**2
        usual = (no * trials.untouched) @ trials.signals @ self.weights / max(no.sum(), 1e-9)
        many = np.log1p(trials.weights @ trials.answers / _MANY)
        least_shift = min(self.shift, -usual - many - leeway)
        low = np.array([*np.zeros(len(CHANNELS)), _LEAST_LOOKS - 1, least_shift])
        return low, np.array([*_MOST_GROWTH * self.strengths + leeway, 0, np.inf])


def levelled(trials: Trials) -> Trials:
    """With the picture alone shifted to the answers, by a shift that is then forgotten.

    How many pictures a person happened to confirm is no news about the keyword. Nor is it news that
    a picture scores low without the edges from its other keywords.
    """
    lying = _where(trials, trials.as_it_lies)
    loose = lying.weights @ ~lying.vouched / max(lying.weights.sum(), 1e-9)
    ones, variance = (
        np.ones((len(lying.alone), 1)),
        np.array([[_SHIFT_VARIANCE + loose * _SELECTION_VARIANCE]]),
    )
    shift = _most_probable(lying, ones, np.zeros(1), variance, (-np.inf, np.inf))
    return replace(trials, alone=trials.alone + shift)


def pooled(trials: Sequence[Trials]) -> Trials:
    return Trials(*(np.concatenate([getattr(t, f.name) for t in trials]) for f in fields(Trials)))


def _where(trials: Trials, keep: Bools) -> Trials:
    return Trials(*(getattr(trials, field.name)[keep] for field in fields(Trials)))


def _beliefs(trials: Trials, prior: Reach, freedom: Freedom) -> Floats:
    """(kinds,) By Bayes' rule, between no weight and a few fixed choices of weights."""
    beliefs = prior.beliefs.clip(_DOUBT, 1 - _DOUBT)
    for kind in np.unique(KIND_OF[trials.signals.any(axis=0)]):
        own = kind == KIND_OF
        together = np.outer([0, 0.5, 1], prior.strengths[own])
        singly = np.diag(_TRIED_SINGLY[own])
        chances = np.r_[[(1 - _SINGLY) / 2] * 2, [_SINGLY / len(singly)] * len(singly)]
        scores = trials.alone + np.vstack([together, singly]) @ trials.signals[:, own].T
        # One Newton step on the intercept, lest a kind be judged by its mean.
        predicted = scipy.special.expit(scores)
        curvature = (predicted * (1 - predicted)) @ trials.weights + 1 / _SHIFT_VARIANCE
        scores += (((trials.answers - predicted) @ trials.weights) / curvature).clip(-2, 2)[:, None]
        losses = _loss(trials, scores) / freedom.repeats
        gain = np.logaddexp.reduce(losses[0] - losses[1:] + np.log(chances))
        heard = trials.answers & trials.signals[:, own].any(axis=1)
        gain -= freedom.burden * min(float(trials.weights @ heard) / _ENOUGH, 1)
        beliefs[kind] = scipy.special.expit(scipy.special.logit(beliefs[kind]) + gain)
    return beliefs


def _loss(trials: Trials, scores: Floats) -> Floats:
    loss: Floats = np.logaddexp(0, np.where(trials.answers, -scores, scores)) @ trials.weights
    return loss


def _most_probable(
    trials: Trials,
    features: Floats,
    mean: Floats,
    covariance: Floats,
    bounds: tuple[Floats | float, Floats | float],
) -> Floats:
    """Logistic regression from `trials.alone` under a Gaussian prior, by projected Newton steps.

    It runs at every correction, where SciPy's bounded minimisers take several times as long.
    """
    precision = np.linalg.inv(covariance)

    def cost(point: Floats) -> float:
        penalty = (point - mean) @ precision @ (point - mean) / 2
        return float(_loss(trials, trials.alone + features @ point) + penalty)

    point, least = mean, cost(mean)
    for _ in range(20):
        predicted = scipy.special.expit(trials.alone + features @ point)
        gradient = (trials.weights * (predicted - trials.answers)) @ features
        gradient += precision @ (point - mean)
        curvature = (features.T * (trials.weights * predicted * (1 - predicted))) @ features
        free = np.where(gradient > 0, point > bounds[0], point < bounds[1])
        step = np.zeros_like(point)
        step[free] = np.linalg.solve((curvature + precision)[np.ix_(free, free)], gradient[free])
        shorter = ((point - step / 2**halvings).clip(*bounds) for halvings in range(10))
        better = next(((p, c) for p in shorter if (c := cost(p)) < least), None)
        if better is None or gradient @ step < 1e-3:
            break
        point, least = better
    return point
