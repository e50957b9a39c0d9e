"""Accepting every suggestion above a probability, after checking a few of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tagfield.errors import TagfieldError
from tagfield.evaluation.curves import wilson_interval
from tagfield.learning.suggesting import compatible_above, latest_for
from tagfield.project import Project
from tagfield.store.records import Source, State
from tagfield.wording import counted

SAMPLE_SIZE = 20

Pair = tuple[int, int]
"""A picture and a keyword."""


@dataclass(frozen=True)
class Acceptance:
    threshold: float
    pairs: list[Pair]
    expected_precision: float
    """The mean of their probabilities."""
    sample: list[Pair]
    """A few of `pairs`, drawn at random, for a person to check."""


def plan_acceptance(
    project: Project,
    threshold: float,
    keywords: Sequence[int] | None = None,
    pictures: Sequence[int] | None = None,
) -> Acceptance:
    """What accepting would confirm, by the latest scores. Of rivals, only the likelier."""
    if not 0 < threshold <= 1:
        raise TagfieldError("The threshold must be above 0% and at most 100%.")
    chances: dict[Pair, float] = {}
    for keyword in project.scores.sheet.keywords.tolist() if keywords is None else keywords:
        probability, _ = latest_for(project, keyword)
        above = np.flatnonzero(probability >= threshold)
        above = above if pictures is None else np.intersect1d(above, pictures).astype(int)
        found = zip(above.tolist(), probability[above].tolist(), strict=True)
        chances |= {(picture, keyword): chance for picture, chance in found}
    pairs = compatible_above(project, threshold, list(chances))
    total = sum(chances[pair] for pair in pairs)
    drawn = np.random.default_rng(len(pairs)).permutation(len(pairs))[:SAMPLE_SIZE]
    return Acceptance(threshold, pairs, total / max(len(pairs), 1), [pairs[at] for at in drawn])


def precision_range(right: int, checked: int) -> tuple[float, float]:
    """Where the true precision lies, with 90% confidence, given a checked sample (Wilson)."""
    return wilson_interval(right, checked, 0.9)


def accept(project: Project, plan: Acceptance, checked: Mapping[Pair, bool] | None = None) -> int:
    """Confirm the plan as accepted in bulk, in one step, and return how many that was.

    What a person `checked` is their own decision, and is recorded as such.
    """
    with project.edit("") as edit:
        catalog, accepted = edit.catalog, 0
        for pair, right in (checked or {}).items():
            edit.decide(*pair, State.CONFIRMED if right else State.REJECTED, Source.HAND)
        for picture, keyword in plan.pairs:
            undecided = keyword in catalog.vocabulary and not catalog.decision(picture, keyword)
            if undecided and not edit.contradicted(picture, keyword, State.CONFIRMED):
                edit.decide(picture, keyword, State.CONFIRMED, Source.BULK)
                accepted += 1
        edit.label = f"Accept {counted(accepted, 'suggestion')} above {plan.threshold:.0%}"
    return accepted
