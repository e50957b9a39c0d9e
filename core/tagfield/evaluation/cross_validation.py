"""Cross-validating a model on a project. Nothing that it fits is kept."""

from dataclasses import dataclass, replace

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.errors import TagfieldError
from tagfield.evaluation.judging import Basis, Judgement, judge
from tagfield.evaluation.metrics import AnnotationQuality, annotation_quality, top_k
from tagfield.evaluation.split_scores import score_split
from tagfield.learning.evidence import gather_evidence, project_rules
from tagfield.learning.out_of_fold import MAX_PICTURES, OutOfFoldScores, score_as_untagged
from tagfield.learning.training import model_named
from tagfield.models.labels import Decided, Labels
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.search.duplicates import near_duplicates
from tagfield.splits import Split
from tagfield.stamps import scramble


@dataclass(frozen=True)
class CrossValidation:
    model: str
    folds: int | None
    """None where a split was scored."""
    judgement: Judgement
    context: bool
    """Whether the model went by other pictures, captions and names too."""

    def quality(self, columns: Bools) -> AnnotationQuality:
        """The papers' figures for some keywords; the annotation length is that of all."""
        judged = self.judgement
        arrays = judged.truth, judged.scores.suggested, judged.counted
        quality = annotation_quality(*(array[:, columns] for array in arrays))
        return replace(quality, length=float(judged.scores.suggested.sum(axis=1).mean()))

    @property
    def taught(self) -> Bools:
        """(keywords,) Those with an example."""
        return self.judgement.prevalence > 0

    @property
    def two_sided(self) -> Bools:
        """(keywords,) Those with an example and with enough answers of "no" for a precision."""
        return self.taught & (self.judgement.basis != Basis.CONFIRMATIONS)


def cross_validate(
    project: Project,
    model: str | None = None,
    folds: int = 5,
    top: int | None = None,
    progress: Progress = silent,
) -> CrossValidation:
    """Fit the whole model once for each fold, with that fold's decisions hidden, and score it.

    With `top`, each picture is given that many keywords, and not those that the model suggests.
    """
    settings = project.settings
    model = model or settings.model
    kind, parameters = model_named(model), settings.parameters if model == settings.model else {}
    evidence = gather_evidence(project, progress, model)
    labels, rules = evidence.labels, project_rules(project, evidence.labels)
    if labels.own.present.nnz == 0:
        raise TagfieldError("There is nothing to evaluate: no picture has a confirmed keyword.")
    twins = near_duplicates(project, progress, labels.own.labelled)
    parts = []
    for number, hidden in enumerate(deal_folds(labels.own.labelled, twins, folds), 1):
        told = _within_fold(progress, f"Fold {number} of {folds}")
        rest = _hiding(labels, hidden)
        field = kind.fit(replace(evidence, labels=rest), parameters, told)
        # Nor may the fold's pictures vouch for each other through the edges between pictures.
        scoring = replace(evidence, labels=replace(labels, elsewhere=rest))
        fitted = Predictor(field, scoring, rules, settings.eagerness)
        scored = hidden[: max((MAX_PICTURES + number - 1) // folds, 1)]
        parts.append(score_as_untagged(fitted, scored, told))
    scores = _joined(parts)
    if top:
        scores = replace(scores, suggested=top_k(scores.probability, top))
    return CrossValidation(model, folds, judge(scores), evidence.surroundings is not None)


def evaluate_split(
    project: Project,
    split: Split,
    model: str | None = None,
    top: int | None = None,
    progress: Progress = silent,
) -> CrossValidation:
    """As `cross_validate`, with the validation or the test pictures as the only fold."""
    scores, fitted = score_split(project, split, progress, model)
    if top:
        scores = replace(scores, suggested=top_k(scores.probability, top))
    context = fitted.evidence.surroundings is not None
    return CrossValidation(model or project.settings.model, None, judge(scores), context)


def deal_folds(rows: Ints, twins: list[list[int]], folds: int) -> list[Ints]:
    """Folds of about one size, each group of `twins` within one, the same on every run."""
    alone = np.setdiff1d(rows, [row for group in twins for row in group])
    groups = [*twins, *([row] for row in alone[np.argsort(scramble(~alone))].tolist())]
    if not 2 <= folds <= len(groups):
        raise TagfieldError(
            f"Cannot make {folds} folds of {len(groups)} labelled pictures that are not "
            "near-duplicates: there must be at least two folds, and a picture for each."
        )
    dealt: list[list[int]] = [[] for _ in range(folds)]
    for group in groups:
        min(dealt, key=len).extend(group)
    return [rows[np.isin(rows, fold)] for fold in dealt]


def _hiding(labels: Labels, rows: Ints) -> Labels:
    """These labels with nothing known of `rows`, which cannot stand in for negatives either."""
    shown = np.ones(len(labels.scope), bool)
    shown[rows] = False
    decided = {
        keyword: Decided(*(group[shown[group]] for group in groups))
        for keyword, groups in labels.decided.items()
    }
    return replace(
        labels, decided=decided, scope=labels.scope * shown, trainable=labels.trainable & shown
    )


def _within_fold(progress: Progress, fold: str) -> Progress:
    return lambda stage, done, total: progress(f"{fold}: {stage.lower()}", done, total)


def _joined(parts: list[OutOfFoldScores]) -> OutOfFoldScores:
    by_picture = vars(parts[0]).keys() - {"keywords"}
    arrays = {name: np.concatenate([vars(part)[name] for part in parts]) for name in by_picture}
    return replace(parts[0], **arrays)
