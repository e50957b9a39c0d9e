"""The conditional random field over a picture's few candidates (Tian 2017, section 4.2).

Ten candidates have 1,024 joint states, so every sum over states is exact. `sites` is always
(pictures, candidates) and `edges` (pictures, candidates, candidates), symmetric. Up to a constant,
eq. 9 gives a candidate its log-odds when it is on and nothing when it is off.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats

PRIOR_WEIGHTS = np.array([1.0, 0.25])
"""The mean of the Gaussian prior on alpha 1 and alpha 2. The paper's is zero, which would silence
the model on a project that has nothing to validate on."""
PRIOR_SPREAD = 0.25

_MAX_STEPS = 200
_SETTLED = 1e-4


@dataclass(frozen=True)
class Validation:
    """The candidates of pictures that the topics have not seen, and which of them are true."""

    sites: Floats
    edges: Floats
    truth: Bools


def marginals(sites: Floats, edges: Floats) -> Floats:
    """P(y_i = 1 | x) of eq. 13 (pictures, candidates), for potentials with their weights in."""
    chances = scipy.special.softmax(_state_potentials(sites, edges).sum(axis=0), axis=1)
    return np.minimum(chances @ _states(sites.shape[1]), 1)


def learn_weights(validation: Validation) -> Floats:
    """Alpha 1 and alpha 2 by gradient ascent on eq. 12: the paper's algorithm 1.

    A step's length is the inverse of the curvature that the last one met (Barzilai and Borwein
    1988), halved until the posterior rises.
    """
    posterior = log_posterior(validation)
    weights, length = PRIOR_WEIGHTS, 1 / (1 + validation.truth.size)
    value, gradient = posterior(weights)
    for _ in range(_MAX_STEPS):
        step = length * gradient
        if gradient @ step < _SETTLED**2:
            break
        next_value, next_gradient = posterior(weights + step)
        if next_value < value:
            length /= 2
        else:
            length = float(step @ step / (step @ (gradient - next_gradient)))
            weights, value, gradient = weights + step, next_value, next_gradient
    return weights


def log_posterior(validation: Validation) -> Callable[[Floats], tuple[float, Floats]]:
    """Eq. 12, as a function from the two weights to its value and its gradient."""
    potentials = _state_potentials(validation.sites.astype(float), validation.edges.astype(float))
    true_states = validation.truth @ (1 << np.arange(validation.truth.shape[1]))
    observed = potentials[:, np.arange(len(true_states)), true_states].sum(axis=1)

    def posterior(weights: Floats) -> tuple[float, Floats]:
        weighted = np.tensordot(weights, potentials, axes=1)
        normalisers = scipy.special.logsumexp(weighted, axis=1, keepdims=True)
        expected = np.tensordot(potentials, np.exp(weighted - normalisers), axes=2)
        departure = (weights - PRIOR_WEIGHTS) / PRIOR_SPREAD
        value = weights @ observed - normalisers.sum() - departure @ departure / 2
        return float(value), observed - expected - departure / PRIOR_SPREAD

    return posterior


def _state_potentials(sites: Floats, edges: Floats) -> Floats:
    """The two sums of eq. 8 in every joint state: (2, pictures, states). A pair counts once."""
    states = _states(sites.shape[1])
    first, second = np.triu_indices(sites.shape[1], 1)
    both_on = states[:, first] * states[:, second]
    return np.stack([sites @ states.T, edges[:, first, second] @ both_on.T])


@cache
def _states(candidates: int) -> Floats:
    """(states, candidates) Row s holds the bits of s."""
    return (np.arange(1 << candidates)[:, None] >> np.arange(candidates) & 1).astype(np.float32)
