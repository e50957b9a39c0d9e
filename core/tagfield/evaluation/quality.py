"""How well each keyword is learned, and how far the keywording of the collection has come."""

import time
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.evaluation.advice import Advice, advise, advise_on_group
from tagfield.evaluation.groups import Confusion, confusions
from tagfield.evaluation.judging import Basis, Figures, Judgement, judge
from tagfield.evaluation.leakage import leak_notes, leaks
from tagfield.evaluation.split_scores import score_split
from tagfield.learning.inference import predictor
from tagfield.learning.neighbours import LOOKS, GoesBy, goes_by
from tagfield.learning.out_of_fold import MAX_PICTURES, out_of_fold_scores
from tagfield.memory.memo import Memo
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.search.decided import where_any
from tagfield.splits import Split
from tagfield.store.records import Source, State
from tagfield.wording import counted


class Stage(StrEnum):
    DONE = "done"
    PARTLY = "partly keyworded"
    BULK = "accepted in bulk only"
    UNTAGGED = "untagged"


@dataclass(frozen=True)
class KeywordQuality:
    keyword: int
    name: str
    basis: Basis
    figures: Figures
    advice: Advice
    confusion: Confusion | None = None
    """Of its children, if it is "one of"."""
    goes_by: GoesBy | None = None

    def in_words(self) -> str:
        figures, roughly = self.figures, "about " if self.basis == Basis.ANSWERS else ""
        if figures.examples == 0:
            return "There is no example to test it on."
        text = f"Finds {figures.found:,} of {figures.examples:,} unseen examples"
        if not np.isnan(figures.precision):
            text += f"; {roughly}{figures.precision:.0%} of its suggestions are right"
        return f"{text}."


@dataclass(frozen=True, eq=False)
class QualityReport:
    judgement: Judgement
    keywords: dict[int, KeywordQuality]
    overall: Figures
    caveats: list[str]
    seconds: float
    made_from: tuple[object, ...]
    split: Split | None = None
    """What was scored, if not the training pictures out of fold."""

    def is_stale(self, project: Project) -> bool:
        return self.made_from != _circumstances(project)


class QualityMeter:
    """Keeps one project's last report."""

    def __init__(self) -> None:
        self._report = Memo[QualityReport]()
        self.split: Split | None = None

    @property
    def latest(self) -> QualityReport | None:
        return self._report.latest

    def measure(self, project: Project, progress: Progress = silent) -> QualityReport:
        inputs = _circumstances(project), (split := self.split)
        return self._report.get(inputs, lambda: measure_quality(project, progress, split))


def stages(project: Project) -> dict[Stage, Ints]:
    """Every picture, under how far it has come."""
    shown = project.present()

    def having(kind: State | Source) -> Bools:
        return shown.fitted(where_any(project, kind))

    reached = [
        project.catalog.done.flags(shown.size),
        having(Source.HAND) | having(Source.IMPORTED),
        having(State.CONFIRMED),
    ]
    stage = np.select(reached, range(len(reached)), len(reached))[shown.ids]
    return {each: shown.ids[stage == at] for at, each in enumerate(Stage)}


def caveats(
    project: Project, judgement: Judgement, split: Split | None = None, progress: Progress = silent
) -> list[str]:
    """What a reader of the figures should know about the labels behind them."""
    scores, found = judgement.scores, []
    taught, reached = judgement.truth.any(axis=0), stages(project)
    if partly := int((~scores.done.any(axis=1)).sum()):
        found.append(
            f"{partly:,} of {len(scores.pictures):,} labelled pictures are not marked done. "
            "A keyword that is merely absent from them counts as neither right nor wrong."
        )
    begun = np.concatenate([reached[Stage.DONE], reached[Stage.PARTLY]])
    is_apart = _is_in_another(project, split, begun)
    if split:
        found += leak_notes(leaks(project, progress))
    elif apart := int(is_apart.sum()):
        found.append(f"Validation and test pictures ({apart:,}) are scored apart.")
    begun, tested = begun[~is_apart], scores.pictures
    if (left_out := int((~np.isin(begun, tested)).sum())) and len(tested) < MAX_PICTURES:
        found.append(f"The figures leave out {counted(left_out, 'picture')} held out or unread.")
    if missing := int((~np.isin(tested, begun)).sum()):
        found.append(f"The figures count {counted(missing, 'picture')} missing from the folder.")
    if one_sided := int((taught & (judgement.basis == Basis.CONFIRMATIONS)).sum()):
        found.append(
            f"Precision and the curves leave out {counted(one_sided, 'keyword')} with too few "
            "rejections; recall counts them all."
        )
    if (taught & (judgement.basis == Basis.ANSWERS)).any():
        found.append("Figures marked ≈ rest on single answers and not on done pictures.")
    by_hand = np.isin(tested, np.flatnonzero(where_any(project, Source.HAND)))
    if by_hand.sum() > len(tested) / 10 and len(reached[Stage.UNTAGGED]):
        found.append(
            "Pictures that you or the review queue chose are no random sample, so the rest of "
            "the collection may fare better or worse."
        )
    if len(scores.pictures) == MAX_PICTURES:
        found.append(f"The figures are from a random {MAX_PICTURES:,} of the labelled pictures.")
    return found


def measure_quality(
    project: Project, progress: Progress = silent, split: Split | None = None
) -> QualityReport:
    """From out-of-fold scores, or those of a split. It takes about as long as training."""
    started, made_from = time.perf_counter(), _circumstances(project)

    def told(stage: str, done: int, total: int) -> None:
        progress("Measuring quality", done, total)

    if split:
        scores, model = score_split(project, split, told)
    else:
        scores, model = out_of_fold_scores(project, told), predictor(project)
    judgement, field, labels = judge(scores), model.field, model.evidence.labels.own
    with project.database.lock:
        names = {
            k: project.vocabulary.label(k) for k in judgement.columns if k in project.vocabulary
        }
        groups = confusions(project.vocabulary, scores)

    def advice(keyword: int) -> Advice:
        if keyword in groups:
            return advise_on_group(groups[keyword])
        is_sample = not split and len(scores.pictures) == MAX_PICTURES and keyword in labels.decided
        taught = len(labels.positives(keyword)) if is_sample else 0
        return advise(judgement, keyword, lambda k: names.get(k, "a removed keyword"), taught)

    keywords = {
        keyword: KeywordQuality(
            keyword,
            names[keyword],
            Basis(judgement.basis[column]),
            judgement.figures(keyword),
            advice(keyword),
            groups.get(keyword),
            goes_by(field, keyword),
        )
        for keyword, column in judgement.columns.items()
        if keyword in names
    }
    overall, notes = judgement.figures(None), caveats(project, judgement, split, told)
    if any(each.goes_by and each.goes_by.shares.get(LOOKS, 0) < 0.5 for each in keywords.values()):
        notes.append(
            "Context is on: each picture is scored beside its labelled neighbours. On a new day "
            "or in a new folder, keywords that go by them will fare worse."
        )
    elif split:
        notes.append(f"Context is {'off' if model.evidence.surroundings is None else 'on'}.")
    seconds = time.perf_counter() - started
    return QualityReport(judgement, keywords, overall, notes, seconds, made_from, split)


def _is_in_another(project: Project, split: Split | None, pictures: Ints) -> Bools:
    """None is the training split, and also takes in the pictures that are in no split."""
    catalog, size = project.catalog, int(pictures.max(initial=0)) + 1
    others = (
        ~catalog.splits.flags(size, lambda its: its == split) if split else catalog.tested(size)
    )
    return others[pictures]


def _circumstances(project: Project) -> tuple[object, ...]:
    tables = ("decisions", "done", "held_out", "splits", "keywords", "rules", "dates", "aliases")
    return (*map(project.catalog.revision_of, tables), project.pictures.revision, project.settings)
