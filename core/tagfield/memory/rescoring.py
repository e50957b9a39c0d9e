"""Bringing a block of pictures in the sheet up to the model, in three ways of falling cost."""

from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.memory.cells import Cells, cells_of, flags, probabilities
from tagfield.memory.sheet import UNSETTLED, Sheet
from tagfield.models.deciding import Policy, decide, with_consequences
from tagfield.models.predictor import Predictor

_GRADE_SLACK = 1.1
"""A cell that found no slot may be this much more probable than one that did."""


class Change(NamedTuple):
    """What a sweep did to the suggestions of its keywords."""

    gained: int = 0
    lost: int = 0

    @classmethod
    def between(cls, before: Ints, after: Ints) -> "Change":
        """Of shown cells. A suggestion that was decided is not lost."""
        was, now = flags(before) & (after > 0), flags(after)
        return cls(int(np.count_nonzero(now & ~was)), int(np.count_nonzero(was & ~now)))

    @classmethod
    def total(cls, changes: "list[Change]") -> "Change":
        return cls(*map(sum, zip(*changes, strict=True)))


def settle_block(sheet: Sheet, predictor: Predictor, rows: Ints) -> None:
    """Run inference in full."""
    known = predictor.evidence.labels.known(rows)
    probability, on = np.zeros(known.shape, np.float32), known > 0
    if (is_open := (known == 0).any(axis=1)).any():
        result = predictor.infer(rows[is_open])
        probability[is_open], on[is_open] = result.probability, result.on
    inferred = cells_of(probability, on, known == 0)
    sheet.write(rows, sheet.keywords, _decided(inferred, probability, known, predictor.policy))
    sheet.picture_stamps[rows] = predictor.picture_stamps(rows)


def settle_and_compare(sheet: Sheet, predictor: Predictor, keywords: Ints, rows: Ints) -> Change:
    before = sheet.cells(rows, keywords).shown
    settle_block(sheet, predictor, rows)
    return Change.between(before, sheet.cells(rows, keywords).shown)


def sweep_block(
    sheet: Sheet, predictor: Predictor, policy: Policy, sites: Ints, rows: Ints
) -> Change:
    """Score `sites` with their neighbours' states as they stand.

    `policy` is for them and all that rules or parents tie them to.
    """
    labels, own = predictor.evidence.labels, policy.keywords.searchsorted(sites)
    known = labels.known(rows, policy.keywords)
    is_open = (known[:, own] == 0).any(axis=1)  # The others are settled when decisions change.
    if not is_open.any():
        return Change()
    rows, known = rows[is_open], known[is_open]
    potentials = predictor.potentials(rows, sites)
    neighbours = (edges.neighbour for edges in potentials.edges.values())
    heard = np.unique(np.concatenate([policy.keywords, *neighbours]))
    before, tied = sheet.cells(rows, heard), heard.searchsorted(policy.keywords)
    score = potentials.score(_on(before.inferred, labels.known(rows, heard)), heard)
    fixed, is_open = with_consequences(known, policy)[:, own], known[:, own] == 0
    on, inferred = np.where(fixed == 0, score >= 0, fixed > 0), before.inferred[:, tied]
    sheet.picture_stamps[rows[((flags(inferred[:, own]) != on) & is_open).any(axis=1)]] = UNSETTLED
    inferred[:, own] = cells_of(predictor.field.probability(score, sites), on, is_open)
    after = _decided(inferred, probabilities(inferred), known, policy)
    sheet.write(rows, policy.keywords, after)
    return Change.between(before.shown[:, tied[own]], after.shown[:, own])


def decide_block(sheet: Sheet, predictor: Predictor, rows: Ints) -> None:
    """Follow another policy, without the model."""
    policy, known = predictor.policy, predictor.evidence.labels.known(rows)
    inferred = sheet.cells(rows, policy.keywords).inferred
    probability = probabilities(inferred)
    sheet.write(rows, policy.keywords, _decided(inferred, probability, known, policy))
    if policy.cutoffs is not None and sheet.room < len(policy.keywords):
        # Where a bar has fallen as low as a cell without a slot may be, only the model can tell.
        ceiling = np.sort(probability, axis=1)[:, -sheet.room // 2, None] * _GRADE_SLACK
        may_pass = (inferred == 0) & (known == 0) & (ceiling >= policy.cutoffs) & policy.suggestible
        sheet.picture_stamps[rows[may_pass.any(axis=1)]] = UNSETTLED


def _decided(inferred: Ints, probability: Floats, known: Ints, policy: Policy) -> Cells:
    """A parent that had no cell gets one from its child."""
    ruling = decide(probability, _on(inferred, known), known, policy)
    is_scored = (known == 0) & ((inferred > 0) | (ruling.probability > 0))
    shown = cells_of(ruling.probability, ruling.suggested, is_scored & policy.suggestible)
    return Cells(np.maximum(inferred, 2) * is_scored, shown)


def _on(inferred: Ints, known: Ints) -> Bools:
    on: Bools = flags(inferred) & (known == 0) | (known > 0)
    return on
