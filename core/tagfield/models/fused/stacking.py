"""Fitting the weights on unseen pairs: first those that keywords share, then each one's gains."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.calibration import fit_logistic
from tagfield.models.fused.constants import FLATTERED_PICTURES, FLATTERY, KEYWORD_SPREAD
from tagfield.models.fused.signals import OFFSET, part_of
from tagfield.models.fused.unseen_pairs import UnseenPairs
from tagfield.models.fused.weights import SignalWeights


def fit_table(
    pairs: UnseenPairs,
    traits: Mapping[str, Floats],
    prior: SignalWeights,
    spread: float,
    start: SignalWeights | None = None,
    overall: float | None = None,
) -> dict[str, dict[str, float]]:
    """The most probable table, each weight being within about `spread` of that in `prior`.

    `overall` is the spread instead for what a signal counts on every keyword alike. `traits` are
    indexed by the pairs' columns. The curvature is Gauss and Newton's.
    """
    pairs = pairs.at(np.argsort(pairs.columns, kind="stable"))
    names, columns = [*pairs.signals, OFFSET], pairs.columns
    signals = np.stack([*pairs.signals.values(), np.ones(len(columns), np.float32)], axis=1)
    used, starts = np.unique(columns, return_index=True)
    sizes = np.diff(starts, append=len(columns))
    situations = np.stack(list(traits.values()), axis=1)[used]
    mean, first = (
        np.array([[each.row(name).get(trait, 0) for trait in traits] for name in names], float)
        for each in (prior, start or prior)
    )
    free = np.array([[trait in prior.row(name) for trait in traits] for name in names])
    each_trait = [overall if overall and trait == "always" else spread for trait in traits]
    spreads = np.broadcast_to(each_trait, free.shape)[free]

    def table_of(departure: Floats) -> Floats:
        table = mean.copy()
        table[free] += spreads * departure
        return table

    def terms(departure: Floats) -> tuple[Floats, Floats]:
        """The log-odds (pairs,), and their slopes (pairs, signals) by each one's sum of traits."""
        sums = situations @ table_of(departure).T
        coefficients = np.exp(sums.clip(max=10)).astype(np.float32)
        coefficients[:, -1] = 1
        slopes = signals * coefficients.repeat(sizes, axis=0)
        return slopes @ np.ones(len(names), np.float32) + (sums[:, -1] - 1).repeat(sizes), slopes

    def loss(departure: Floats) -> tuple[float, Floats]:
        log_odds, slopes = terms(departure)
        misfit = np.logaddexp(0, np.where(pairs.answers, -log_odds, log_odds))
        errors = pairs.counts * (scipy.special.expit(log_odds) - pairs.answers)
        gradient = (
            np.add.reduceat(slopes * errors[:, None].astype(np.float32), starts).T @ situations
        )
        value = float(pairs.counts @ misfit + departure @ departure / 2)
        return value, spreads * gradient[free] + departure

    def curvature(departure: Floats) -> Floats:
        log_odds, slopes = terms(departure)
        chances = scipy.special.expit(log_odds)
        slopes *= np.sqrt(pairs.counts * chances * (1 - chances), dtype=np.float32)[:, None]
        by_signal = np.array([own.T @ own for own in np.split(slopes, starts[1:])], float)
        by_trait = situations[:, :, None] * situations[:, None]
        whole = np.tensordot(by_signal, by_trait, (0, 0)).transpose(0, 2, 1, 3)
        hessian: Floats = whole[free][:, free] * np.outer(spreads, spreads) + np.eye(len(spreads))
        return hessian

    options = {"gtol": 0.5, "maxiter": 15, "initial_trust_radius": 3}
    found = scipy.optimize.minimize(
        loss,
        (first - mean)[free] / spreads,
        jac=True,
        hess=curvature,
        method="trust-exact",
        options=options,
    )
    fitted = (dict(zip(traits, row, strict=True)) for row in table_of(found.x).tolist())
    rows = {
        name: {trait: row.get(trait, weight) for trait, weight in prior.row(name).items()}
        for name, row in zip(names, fitted, strict=True)
    }
    return prior.table | rows


def with_gains(
    weights: SignalWeights, pairs: UnseenPairs, traits: Mapping[str, Floats], keywords: Ints
) -> SignalWeights:
    """Lets each keyword lean on the parts that predict it. `keywords` follows the columns too."""
    coefficients = weights.coefficients(pairs.signals, traits, keywords)
    parts: dict[str, Floats] = {}
    for name, signal in pairs.signals.items():
        part = part_of(name)
        parts[part] = parts.get(part, 0) + signal * coefficients[name][pairs.columns]
    held = coefficients[OFFSET][pairs.columns] + parts.pop("edge", 0)
    features = np.stack([*parts.values(), np.ones(len(held)), held], axis=1)
    prior = np.array([1.0] * len(parts) + [0, 1])
    # The offset may move by as much as a gain moves a true pair's score. The last column stays.
    spreads = np.array([KEYWORD_SPREAD] * len(parts) + [2 * KEYWORD_SPREAD, 1e-3])
    owners, gains = keywords[pairs.columns], {}
    order = np.argsort(owners, kind="stable")
    ascending = owners[order]
    for keyword in np.unique(owners[pairs.answers]).tolist():
        own = order[slice(*ascending.searchsorted([keyword, keyword + 1]))]
        examples = features[own], pairs.answers[own], pairs.counts[own]
        *factors, shift, _ = fit_logistic(*examples, prior, spreads**-2).tolist()
        gains[keyword] = {name: max(gain, 0) for name, gain in zip(parts, factors, strict=True)}
        gains[keyword][OFFSET] = shift
    return replace(weights, gains=gains)


def unflattered(weights: SignalWeights, done: int) -> SignalWeights:
    """Weights that were fitted on a few `done` pictures prove too sure on new ones, and the more
    so, the fewer examples a keyword has. An untaught keyword had no part in the fit.
    """
    excess, offset = FLATTERY * min(FLATTERED_PICTURES / done, 1) ** 0.5, weights.row(OFFSET)
    lowered = {"scarce": offset["scarce"] - excess, "untaught": offset["untaught"] + excess}
    return replace(weights, table=weights.table | {OFFSET: offset | lowered})
