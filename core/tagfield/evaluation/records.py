"""An evaluation as the plain values that `evaluate --json` and Python give."""

import math
from typing import Any, NamedTuple

import numpy as np

from tagfield.evaluation.cross_validation import CrossValidation, cross_validate, evaluate_split
from tagfield.evaluation.groups import Confusion, confusions
from tagfield.evaluation.judging import Basis
from tagfield.evaluation.quality import caveats
from tagfield.names import natural
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.splits import Split, required_split


class Evaluation(NamedTuple):
    rows: list[dict[str, Any]]
    summary: dict[str, Any]
    groups: dict[str, Confusion]
    notes: list[str]


def evaluation_records(
    project: Project,
    split: str | None = None,
    model: str | None = None,
    folds: int = 5,
    top: int | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """On the validation or test `split`, or else by cross-validating the training pictures."""
    apart = required_split(split) if split else None
    if apart and apart != Split.TRAIN:
        result = evaluate_split(project, apart, model, top, progress)
    else:
        apart, result = None, cross_validate(project, model, folds, top, progress)
    groups = confusions(project.vocabulary, result.judgement.scores)
    named = {project.vocabulary.path(group): each for group, each in groups.items()}
    summary = _summary(result) | {"split": apart and apart.value}
    summary["groups"] = [_group_row(*each) for each in named.items()]
    notes = caveats(project, result.judgement, apart, progress)
    return Evaluation(_keyword_rows(project, result), summary, named, notes)


def _keyword_rows(project: Project, result: CrossValidation) -> list[dict[str, Any]]:
    judged, quality, rows = result.judgement, result.quality(result.taught), []
    two_sided = result.two_sided
    for at, column in enumerate(np.flatnonzero(result.taught)):
        keyword = int(judged.scores.keywords[column])
        rows.append(
            {
                "keyword": project.vocabulary.path(keyword),
                "examples": judged.figures(keyword).examples,
                "basis": Basis(judged.basis[column]).name.lower(),
                "precision": float(quality.precisions[at]) if two_sided[column] else None,
                "recall": float(quality.recalls[at]),
                "f1": float(quality.f1s[at]) if two_sided[column] else None,
                "average_precision": _known(judged.average_precisions[column]),
            }
        )
    return sorted(rows, key=lambda row: (-row["examples"], natural(row["keyword"])))


def _summary(result: CrossValidation) -> dict[str, Any]:
    every, two_sided = result.quality(result.taught), result.quality(result.two_sided)
    precise = result.two_sided.any()
    return {
        "model": result.model,
        "context": result.context,
        "folds": result.folds,
        "pictures": len(result.judgement.scores.pictures),
        "keywords": int(result.taught.sum()),
        "precision": two_sided.precision if precise else None,
        "recall": every.recall,
        "f1": two_sided.f1 if precise else None,
        "n_plus": every.recalled,
        "annotation_length": every.length,
        "map": _known(result.judgement.figures(None).average_precision),
    }


def _group_row(path: str, confusion: Confusion) -> dict[str, Any]:
    return {
        "keyword": path,
        "pictures": len(confusion.pictures),
        "accuracy": confusion.accuracy,
        "children": confusion.names,
        "confusion": confusion.matrix(),
    }


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
