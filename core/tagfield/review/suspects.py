"""Keywords that are probably wrong or missing, by out-of-fold scores and the concept graph."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from tagfield.arrays import Ints
from tagfield.learning.neighbours import neighbours_in_words, picture_edges
from tagfield.learning.out_of_fold import out_of_fold_predictor
from tagfield.models.graph import Cooccurrence, cooccurrence
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.review.mistakes import ERROR_RATE, chance_of_mistake
from tagfield.runtime.parallel import blocks, in_parallel
from tagfield.store.records import Source, State, Status

SuspectKind = Literal["wrong", "missing"]

_LEAST_MISSING = 0.5
_LEAST_LIFT = 1.0
"""The log-odds from which the neighbouring pictures are given as the reason."""


@dataclass(frozen=True)
class Suspect:
    picture: int
    keyword: int
    kind: SuspectKind
    score: float
    """From 0 to 1: how likely the mistake is."""
    reason: str


class _Doubt(NamedTuple):
    score: float
    picture: int
    column: int
    confirmed: bool
    probability: float


def find_suspects(
    project: Project,
    limit: int | None = None,
    kind: SuspectKind | None = None,
    progress: Progress = silent,
) -> list[Suspect]:
    """Worst first. A keyword is missing only from a done picture on which it was not rejected."""
    model = out_of_fold_predictor(project, progress)
    labels = model.evidence.labels
    together = cooccurrence(labels)
    judged = blocks(labels.own.labelled) if len(model.keywords) else []
    found = in_parallel(partial(_doubts, model, together), judged, progress, "Looking for suspects")
    checked, reasons = project.catalog.checked(), _Reasons(project, model, together)

    def suspects() -> Iterator[Suspect]:
        for doubt in sorted(chain.from_iterable(found), reverse=True):
            pair = doubt.picture, int(model.keywords[doubt.column])
            each: SuspectKind = "wrong" if doubt.confirmed else "missing"
            if kind in (None, each) and pair not in checked and _can_be(project, *pair, each):
                yield Suspect(*pair, each, doubt.score, reasons.of(doubt))

    return list(islice(suspects(), limit))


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
    columns = score[cells], rows[cells[0]], cells[1], confirmed[cells], probability[cells]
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


class _Reasons:
    def __init__(self, project: Project, model: Predictor, together: Cooccurrence) -> None:
        self._project, self._model, self._together = project, model, together
        self._vocabulary, self._labels = project.vocabulary, model.evidence.labels

    def of(self, doubt: _Doubt) -> str:
        _, picture, column, confirmed, probability = doubt
        together = self._together
        percent = "under 1%" if probability < 0.01 else f"{min(probability, 0.99):.0%}"
        reason = f"Its chance is {percent}."
        edges = picture_edges(self._model, picture, int(self._labels.keywords[column]))
        lift = sum(edge.value for edge in edges)
        if (-lift if confirmed else lift) >= _LEAST_LIFT:
            telling = [edge for edge in edges if edge.on != confirmed]
            (side,) = neighbours_in_words(self._project, picture, telling)
            return f"{reason} It is {side.words}."
        others = [c for c in self._labels.present[[picture]].indices.tolist() if c != column]
        if not others:
            return reason
        met = together.pairs[[column]].toarray()[0, others]
        if not confirmed and (shares := met / together.counts[others]).max() >= 0.3:
            other = self._name(others[shares.argmax()])
            return f"{reason} Of the pictures with “{other}”, {shares.max():.0%} have it."
        if confirmed and (met == 1).any():
            strangers = np.array(others)[met == 1]
            other = self._name(strangers[together.counts[strangers].argmax()])
            return f"{reason} No other picture has it together with “{other}”."
        return reason

    def _name(self, column: int) -> str:
        return self._vocabulary.label(int(self._labels.keywords[column]))
