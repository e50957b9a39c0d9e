"""Accepting every suggestion above a probability, after checking a few of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.evaluation.curves import wilson_interval
from tagfield.learning.suggesting import compatible_above, latest_above
from tagfield.models.likeness import highest
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.parallel import blocks
from tagfield.store.records import Source, State
from tagfield.wording import counted

SAMPLE_SIZE = 20
MOST_IN_A_STEP = 300_000
"""While a step is stored or undone, each of its decisions takes nearly a kilobyte."""
_AT_ONCE = 2000

Pair = tuple[int, int]
"""A picture and a keyword."""


@dataclass(frozen=True, eq=False)
class Acceptance:
    threshold: float
    pairs: Ints
    """(pairs, 2) Pictures and keywords, keyword by keyword."""
    expected_precision: float
    """The mean of their probabilities."""
    sample: list[Pair]
    """A few of `pairs`, drawn at random, for a person to check."""
    left_over: int
    """The less sure ones that are above the threshold too, and too many for the same step."""


def plan_acceptance(
    project: Project,
    threshold: float,
    keywords: Sequence[int] | None = None,
    pictures: Ints | None = None,
) -> Acceptance:
    """What accepting would confirm, by the latest scores. Of rivals, only the likelier."""
    if not 0 < threshold <= 1:
        raise TagfieldError("The threshold must be above 0% and at most 100%.")
    found, beliefs = [np.empty((0, 2), np.int32)], list[Floats]()
    for on, about, chances in latest_above(project, threshold, pictures):
        is_taken = compatible_above(project, threshold, on, about)
        if keywords is not None:
            is_taken &= np.isin(about, keywords)
        found.append(np.stack([on[is_taken], about[is_taken]], axis=1, dtype=np.int32))
        beliefs.append(chances[is_taken])
    chances = np.concatenate([np.empty(0, np.float32), *beliefs])
    surest = np.sort(highest(chances, MOST_IN_A_STEP))
    pairs = np.concatenate(found)[surest]
    pairs = pairs[np.argsort(pairs[:, 1], kind="stable")]
    drawn = pairs[np.random.default_rng(len(pairs)).permutation(len(pairs))[:SAMPLE_SIZE]]
    sample = [(picture, keyword) for picture, keyword in drawn.tolist()]
    precision = float(chances[surest].sum(dtype=float)) / max(len(pairs), 1)
    return Acceptance(threshold, pairs, precision, sample, len(chances) - len(pairs))


def precision_range(right: int, checked: int) -> tuple[float, float]:
    """Where the true precision lies, with 90% confidence, given a checked sample (Wilson)."""
    return wilson_interval(right, checked, 0.9)


def accept(
    project: Project,
    plan: Acceptance,
    checked: Mapping[Pair, bool] | None = None,
    unsure: Collection[Pair] = (),
    progress: Progress = silent,
) -> int:
    """Confirm the plan as accepted in bulk, in one step, and return how many that was.

    What a person `checked` is their own decision, and is recorded as such. What they were `unsure`
    of stays undecided. Cancelling accepts nothing.
    """
    with project.edit("") as edit:
        catalog, accepted = edit.catalog, 0
        for pair, right in (checked or {}).items():
            edit.decide(*pair, State.CONFIRMED if right else State.REJECTED, Source.HAND)
        for done, some in enumerate(blocks(plan.pairs, _AT_ONCE)):
            progress("Accepting", done * _AT_ONCE, len(plan.pairs))
            for picture, keyword in some.tolist():
                pair = picture, keyword
                is_open = keyword in catalog.vocabulary and not catalog.decision(*pair)
                if is_open and pair not in unsure and not edit.contradicted(*pair, State.CONFIRMED):
                    edit.decide(*pair, State.CONFIRMED, Source.BULK)
                    accepted += 1
        edit.label = f"Accept {counted(accepted, 'suggestion')} above {plan.threshold:.0%}"
    return accepted
