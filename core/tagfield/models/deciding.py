"""From a model's probabilities to those that are shown, and to suggestions.

This is the one place where a cutoff, a rule or the hierarchy acts. Among undecided keywords, none
comes out more probable than what it entails, rivals' probabilities sum to at most one, and what
is suggested could all be confirmed together. Arrays are (pictures, keywords).
"""

from typing import NamedTuple

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.rules import Logic
from tagfield.runtime.compiled import compiled

CERTAIN = 20.0
"""The log-odds of what follows from a person's decisions."""
_SUREST_RIVAL = 0.999
"""Beyond this, the odds of two rivals say more about rounding than about the picture."""
_HALVINGS = 24


class Policy(NamedTuple):
    """What to go by, besides the model's answer. Arrays are (keywords,)."""

    keywords: Ints
    logic: Logic
    cutoffs: Floats | None
    """Without them, the model suggests what is on."""
    suggestible: Bools


class Ruling(NamedTuple):
    probability: Floats
    suggested: Bools
    cause: Ints
    """The column of the keyword that moved each probability, or -1 where it is the model's own."""


def decide(probability: Floats, on: Bools, known: Ints, policy: Policy) -> Ruling:
    """`probability` and `on` are the model's, and `known` the person's +1 and -1."""
    _, logic, cutoffs, suggestible = policy
    probability, cause = probability.astype(np.float32), np.full(known.shape, -1, np.int32)
    is_open, bound = known == 0, logic.bound
    if len(bound):
        forced, why = _forced(known[:, bound], logic)
        probability[:, bound], why = _possible(
            probability[:, bound], is_open[:, bound], forced, why, logic
        )
        cause[:, bound] = np.where(why < 0, -1, bound[why])
    suggested = (on if cutoffs is None else probability >= cutoffs) & is_open & suggestible
    if len(bound):
        wanted = np.where(forced == 0, suggested[:, bound], (forced > 0) & is_open[:, bound])
        suggested[:, bound] = _compatible(wanted, probability[:, bound], logic)
    return Ruling(probability, suggested & is_open & suggestible, cause)


def with_consequences(known: Ints, policy: Policy) -> Ints:
    """`known`, with +1 and -1 also on the undecided keywords that follow from it."""
    logic = policy.logic
    if len(logic.bound) == 0:
        return known
    known, own = known.copy(), known[:, logic.bound]
    known[:, logic.bound] = np.where(own == 0, _forced(own, logic)[0], own)
    return known


def _forced(known: Ints, logic: Logic) -> tuple[Ints, Ints]:
    """The +1 or -1 that the decisions about other keywords leave each, and which keyword does so.

    Where decisions contradict each other, no wins. A parent's no is not passed down here: labels
    pass down a rejection, and a done mark says nothing of a child that is newer than the mark.
    """
    entailed, implier = _highest(known > 0, *logic.entails)
    lacking, obstacle = _highest(known < 0, *logic.requires[::-1])
    barred, holds = lacking > 0, (known > 0) | (entailed > 0)
    for group in logic.rivals:
        held = holds[:, group]
        beaten = held.sum(axis=1, keepdims=True) > held
        barred[:, group] |= beaten
        obstacle[:, group] = np.where(beaten, group[_best_other(held)], obstacle[:, group])
    inherited, through = _highest(barred, *logic.entails[::-1])
    cases = [barred, inherited > 0, entailed > 0]
    return np.select(cases, [-1, -1, 1], 0), np.select(cases, [obstacle, through, implier], -1)


def _possible(
    probability: Floats, is_open: Bools, forced: Ints, cause: Ints, logic: Logic
) -> tuple[Floats, Ints]:
    """The nearest probabilities that contradict nothing, and the cause of each change."""
    never = np.minimum(probability, np.float32(scipy.special.expit(-CERTAIN)))
    probability = np.select([forced > 0, forced < 0], [np.float32(1), never], probability)

    def move(where: Bools, to: Floats, by: Ints) -> None:
        moved = where & is_open
        probability[moved], cause[moved] = to[moved], by[moved]

    # What is entailed rises, since the more specific keyword is the easier one to recognise.
    floor, implier = _highest(probability * is_open, *logic.entails)
    move(floor > probability, floor, implier)
    share, rival = _shares(probability * is_open, logic)
    move(share < probability, share, rival)
    lowest, implied = _highest(np.where(is_open, -probability, -1), *logic.entails[::-1])
    move(-lowest < probability, -lowest, implied)
    return probability, cause


def _shares(probability: Floats, logic: Logic) -> tuple[Floats, Ints]:
    """The most that each keyword's rivals leave it, and the strongest of them."""
    share, rival = probability.copy(), np.full(probability.shape, -1)
    for group in logic.rivals:
        crowded = np.flatnonzero(probability[:, group].sum(axis=1) > 1)
        cells = np.ix_(crowded, group)
        left = _summing_to_one(probability[cells])
        strongest = group[_best_other(probability[cells])]
        rival[cells] = np.where(left < share[cells], strongest, rival[cells])
        share[cells] = np.minimum(left, share[cells])
    return share, rival


def _summing_to_one(probability: Floats) -> Floats:
    """Take the same from each row's log-odds, which is the least change by KL divergence."""
    odds = scipy.special.logit(probability.astype(np.float64).clip(max=_SUREST_RIVAL))
    enough = np.full((len(odds), 1), CERTAIN)
    for halving in range(1, _HALVINGS):
        less = enough - CERTAIN / 2**halving
        enough = np.where(
            scipy.special.expit(odds - less).sum(axis=1, keepdims=True) <= 1, less, enough
        )
    shares: Floats = scipy.special.expit(odds - enough)
    return shares


def _compatible(wanted: Bools, probability: Floats, logic: Logic) -> Bools:
    """`wanted` with all that it entails, less whatever loses to a more probable rival."""

    def spread(flags: Bools, pairs: Ints) -> Bools:
        return flags | (_highest(flags, *pairs)[0] > 0)

    contenders, losers = spread(wanted, logic.entails), np.zeros_like(wanted)
    for group in logic.rivals:
        winner = np.where(contenders[:, group], probability[:, group], -1).argmax(axis=1)
        losers[:, group] |= contenders[:, group] & (group != group[winner, None])
    return spread(wanted & ~spread(losers, logic.entails[::-1]), logic.entails)


def _best_other(values: Floats | Bools) -> Ints:
    """For each column, the other column with the highest value in its row."""
    order = np.argsort(values, axis=1)
    best, second = order[:, -1:], order[:, -2:-1]
    return np.where(np.arange(values.shape[1]) == best, second, best)


def _highest(values: Floats | Bools, sources: Ints, targets: Ints) -> tuple[Floats, Ints]:
    """For each target, the highest of its sources' values and that source; -1 without any."""
    return _highest_of(np.ascontiguousarray(values, np.float32), sources.copy(), targets.copy())


@compiled()
def _highest_of(values: Floats, sources: Ints, targets: Ints) -> tuple[Floats, Ints]:
    highest, whose = np.full(values.shape, -1, np.float32), np.full(values.shape, -1, np.int32)
    for picture in range(len(values)):
        for pair in range(len(sources)):
            source, target = sources[pair], targets[pair]
            if values[picture, source] > highest[picture, target]:
                highest[picture, target], whose[picture, target] = values[picture, source], source
    return highest, whose
