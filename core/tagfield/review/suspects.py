"""Keywords that are probably wrong or missing, by out-of-fold scores and the concept graph."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np

from tagfield.arrays import Ints
from tagfield.learning.out_of_fold import UNSEEN_BLOCK, out_of_fold_predictor
from tagfield.models.graph import Cooccurrence, cooccurrence
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.review.mistakes import ERROR_RATE, chance_of_mistake
from tagfield.review.reasons import Reasons
from tagfield.runtime.parallel import blocks, in_parallel
from tagfield.store.records import Source, State, Status

SuspectKind = Literal["wrong", "missing"]

_LEAST_MISSING = 0.5
_BATCH = 24 * UNSEEN_BLOCK
"""Pictures that are searched between two reports of what has been found."""


@dataclass(frozen=True)
class Suspect:
    picture: int
    keyword: int
    kind: SuspectKind
    score: float
    """From 0 to 1: how likely the mistake is."""
    explain: Callable[[], str] = field(compare=False, repr=False)

    @cached_property
    def reason(self) -> str:
        """It takes milliseconds, and so is worked out only for the suspects that are shown."""
        return self.explain()


class _Doubt(NamedTuple):
    score: float
    picture: int
    keyword: int
    confirmed: bool
    probability: float


def find_suspects(
    project: Project,
    limit: int | None = None,
    kind: SuspectKind | None = None,
    progress: Progress = silent,
    so_far: Callable[[list[Suspect]], object] | None = None,
) -> list[Suspect]:
    """Worst first. A keyword is missing only from a done picture on which it was not rejected.

    A long search tells `so_far` of the worst up to then. It takes the pictures in random order.
    """
    model = out_of_fold_predictor(project, progress)
    labels = model.evidence.labels
    rows, together = labels.own.labelled, cooccurrence(labels)
    checked, reasons = project.catalog.checked(), Reasons(project, model, together)
    worst: list[Suspect] = []

    def told(start: int, stage: str, done: int, total: int) -> None:
        progress("Looking for suspects", min(start + done * UNSEEN_BLOCK, len(rows)), len(rows))

    for start in range(0, len(rows) if len(model.keywords) else 0, _BATCH):
        if so_far and worst and len(rows) > start + _BATCH:
            so_far(worst.copy())
        batch = blocks(rows[start : start + _BATCH], UNSEEN_BLOCK)
        for doubts in in_parallel(partial(_doubts, model, together), batch, partial(told, start)):
            for score, picture, keyword, confirmed, probability in doubts:
                pair = picture, keyword
                each: SuspectKind = "wrong" if confirmed else "missing"
                if kind in (None, each) and pair not in checked and _can_be(project, *pair, each):
                    explain = partial(reasons.of, *pair, confirmed, probability)
                    worst.append(Suspect(*pair, each, score, explain))
        worst = sorted(worst, key=lambda s: (s.score, s.picture, s.keyword), reverse=True)[:limit]
    return worst


def mark_checked(project: Project, pairs: list[tuple[int, int]]) -> None:
    """Remember that these (picture, keyword) pairs were looked at again and are right."""
    with project.edit("Checked, it is right") as edit:
        for pair in pairs:
            edit.put("checked", pair, ())


def is_open(project: Project, suspect: Suspect, checked: Collection[tuple[int, int]]) -> bool:
    """Whether nobody has dealt with a suspect since it was found."""
    state = project.catalog.states(suspect.picture).get(suspect.keyword, State.UNKNOWN)
    return (
        suspect.keyword in project.vocabulary
        and (suspect.picture, suspect.keyword) not in checked
        and state == (State.CONFIRMED if suspect.kind == "wrong" else State.UNKNOWN)
    )


def settle_suspects(project: Project, fixed: Sequence[Suspect], right: Sequence[Suspect]) -> None:
    """Turn the `fixed` ones round, and remember that the others were checked and are right."""
    with project.edit(f"Suspects: {len(fixed)} fixed, {len(right)} right") as edit:
        vocabulary = edit.catalog.vocabulary
        for each in (each for each in fixed if each.keyword in vocabulary):
            state = State.REJECTED if each.kind == "wrong" else State.CONFIRMED
            edit.decide(each.picture, each.keyword, state, Source.HAND)
        # A fix has been looked at too, and must not come back as a suspect of the other kind.
        for each in (each for each in (*fixed, *right) if each.keyword in vocabulary):
            edit.put("checked", (each.picture, each.keyword), ())


def _doubts(model: Predictor, together: Cooccurrence, rows: Ints) -> list[_Doubt]:
    """Each keyword's out-of-fold probability is given all the picture's other labels."""
    labels = model.evidence.labels
    probability, taught = model.predict(rows).probability, labels.taught(rows)
    wrong = chance_of_mistake(labels, together, rows, probability)
    confirmed = taught > 0
    score = np.where(confirmed, wrong, probability * (taught < 0))
    cells = np.nonzero(score > np.where(confirmed, ERROR_RATE, _LEAST_MISSING))
    pair = rows[cells[0]], model.keywords[cells[1]]
    columns = score[cells], *pair, confirmed[cells], probability[cells]
    return list(map(_Doubt, *(column.tolist() for column in columns)))


def _can_be(project: Project, picture: int, keyword: int, kind: SuspectKind) -> bool:
    """An implied parent is not itself wrong, and a rejection is an answer already."""
    catalog = project.catalog
    if project.pictures[picture].status != Status.PRESENT:
        return False
    if not catalog.vocabulary.is_suggestible(keyword):
        return False
    if kind == "wrong":
        return catalog.decision(picture, keyword) is not None
    return keyword not in catalog.states(picture)
