"""What a keyword's figures mean, and what to do about them, in plain words."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from tagfield.evaluation.groups import Confusion
from tagfield.evaluation.judging import Basis, Figures, Judgement

_ENOUGH_EXAMPLES = 15
_LEAST_EXAMPLES = 5
_GOOD = 0.75
_FAIR = 0.4
"""Both are average precisions."""
_LEAST_RECALL = 0.25
_LEAST_PRECISION = 0.4
_LEAST_CONFUSIONS = 3
_CONFUSED_SHARE = 0.3
_CONFUSED_LIFT = 6
_IN_WORDS = {5: "five", 10: "ten", 15: "fifteen"}


class Diagnosis(IntEnum):
    """From the most to the least in need of attention."""

    CONFUSED = auto()
    WEAK = auto()
    FEW_EXAMPLES = auto()
    FEW_REJECTIONS = auto()
    SHY = auto()
    EAGER = auto()
    FAIR = auto()
    GOOD = auto()


@dataclass(frozen=True)
class Advice:
    verdict: Diagnosis
    headline: str
    next_step: str


def advise(
    judgement: Judgement, keyword: int, name: Callable[[int], str], taught: int = 0
) -> Advice:
    """`name` gives a keyword's name by its id. Where the judgement is of a sample, `taught` is how
    many examples the keyword has in all.
    """
    column, figures = judgement.columns[keyword], judgement.figures(keyword)
    examples, quality = int(judgement.truth[:, column].sum()), figures.average_precision
    if examples >= _LEAST_EXAMPLES and judgement.basis[column] == Basis.CONFIRMATIONS:
        step = "Review it with the most doubtful first; until then only recall is known."
        return Advice(Diagnosis.FEW_REJECTIONS, "Needs some rejections", step)
    if examples < _LEAST_EXAMPLES or (examples < _ENOUGH_EXAMPLES and quality < _GOOD):
        if taught >= _ENOUGH_EXAMPLES:
            step = f"The pictures that were scored hold {examples} of its {taught:,} examples."
            return Advice(Diagnosis.FEW_EXAMPLES, "Too rare to measure", step)
        more = _IN_WORDS[max(5 * round((_ENOUGH_EXAMPLES - max(examples, taught)) / 5), 5)]
        step = "Review it: each sheet shows the likeliest candidates first."
        return Advice(Diagnosis.FEW_EXAMPLES, f"Needs about {more} more examples", step)
    if quality < _GOOD and (other := _confused_with(judgement, column)) is not None:
        step = "Its wrong suggestions may just lack the keyword. If the two are one, merge them."
        return Advice(Diagnosis.CONFUSED, f"Often confused with “{name(other)}”", step)
    return _by_figures(figures)


def advise_on_group(confusion: Confusion) -> Advice:
    """A "one of" keyword is as good as the choice among its children."""
    accuracy, count = confusion.accuracy, len(confusion.names)
    verdict = Diagnosis.GOOD if accuracy >= _GOOD else Diagnosis.FAIR
    if count < 2 or len(confusion.pictures) < _LEAST_EXAMPLES * count:
        verdict = Diagnosis.FEW_EXAMPLES
    elif accuracy < _FAIR:
        verdict = Diagnosis.WEAK
    return Advice(verdict, f"{accuracy:.0%} accuracy as one of {count:,}", confusion.in_words())


def _by_figures(figures: Figures) -> Advice:
    if figures.average_precision < _FAIR:
        step = "It may be hard to see, or given unevenly. Look through its suspects and its misses."
        return Advice(Diagnosis.WEAK, "Hard to learn", step)
    if figures.recall < _LEAST_RECALL:
        step = "Review it by keyword, or ask for more, rarer suggestions."
        return Advice(Diagnosis.SHY, "Ranked well, seldom suggested", step)
    if figures.precision < _LEAST_PRECISION:
        step = "Reject its wrong suggestions, or ask for fewer, surer ones."
        return Advice(Diagnosis.EAGER, "Suggested too freely", step)
    if figures.average_precision < _GOOD:
        return Advice(Diagnosis.FAIR, "Getting there", "Correcting its mistakes will help most.")
    return Advice(Diagnosis.GOOD, "Well learned", "Its surest suggestions can be accepted in bulk.")


def _confused_with(judgement: Judgement, column: int) -> int | None:
    """The keyword of many wrong suggestions that is rare both overall and beside this one."""
    truth, scores = judgement.truth, judgement.scores
    wrong = judgement.counted[:, column] & scores.suggested[:, column] & ~truth[:, column]
    if not wrong.any():
        return None
    among_wrong = truth[wrong].mean(axis=0)
    expected = np.maximum(truth[truth[:, column]].mean(axis=0), judgement.prevalence)
    excess = np.where(among_wrong > _CONFUSED_LIFT * expected, among_wrong, 0)
    other = int(excess.argmax())
    often = excess[other] >= max(_CONFUSED_SHARE, _LEAST_CONFUSIONS / wrong.sum())
    return int(scores.keywords[other]) if often else None
