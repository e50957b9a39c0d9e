"""The plain alternatives to a random field, on the same features."""

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize
from scipy.special import expit

from tagfield.arrays import Bools, Floats

COST = 30.0


def logistic_regression(
    vectors: Floats, labels: Bools, queries: Floats, cost: float = COST
) -> Floats:
    """(queries, keywords) One L2-regularised logistic regression per keyword.

    The objective is scikit-learn's with C = `cost`; solving all keywords at once is much quicker.
    """
    mean = vectors.mean(axis=0)
    centred, answers = (vectors - mean).astype(np.float32), labels.astype(np.float32)
    shape = (vectors.shape[1] + 1, labels.shape[1])

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape).astype(np.float32)
        scores = centred @ weights[:-1] + weights[-1]
        errors = expit(scores) - answers
        gradient = np.vstack([centred.T @ errors + weights[:-1] / cost, errors.sum(axis=0)])
        total = (np.logaddexp(0, scores) - answers * scores).sum(dtype=float)
        return total + (weights[:-1] ** 2).sum(dtype=float) / (2 * cost), gradient.ravel().astype(
            float
        )

    start = np.zeros(shape)
    start[-1] = np.log((labels.sum(axis=0) + 0.1) / len(labels))
    fitted = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 60})
    weights = fitted.x.reshape(shape)
    probability: Floats = expit((queries - mean) @ weights[:-1] + weights[-1])
    return probability


def kernel_ridge(vectors: Floats, labels: Bools, queries: Floats) -> Floats:
    """(queries, keywords) Ridge regression with a penalty of 0.2, on a Gaussian kernel."""
    distances = 1 - vectors @ vectors.T
    sharpness = -2.4 / distances.mean()
    kernel = np.exp(sharpness * distances) + 0.2 * np.eye(len(vectors), dtype=np.float32)
    weights = solve(kernel, labels - labels.mean(axis=0, dtype=np.float32), assume_a="pos")
    scores: Floats = np.exp(sharpness * (1 - queries @ vectors.T)) @ weights
    return scores
