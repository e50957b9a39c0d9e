"""`evaluate`."""

import math
from typing import Annotated, Any

import numpy as np
import typer

from tagfield.cli.console import emit, print_table, progress_bar, warn
from tagfield.cli.options import Folder, Json, ProjectDirectory
from tagfield.evaluation.cross_validation import CrossValidation, cross_validate
from tagfield.evaluation.groups import Confusion, confusions
from tagfield.evaluation.judging import Basis
from tagfield.evaluation.quality import caveats
from tagfield.names import natural
from tagfield.project import Project

_WIDEST_MATRIX = 12
_FIGURES = ("precision", "recall", "f1", "average_precision")


def evaluate(
    folder: Folder,
    model: Annotated[
        str | None,
        typer.Option(metavar="fused|mmcrf|plsa-crf", help="The project's own, unless given."),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="How many parts to hide in turn.")] = 5,
    top: Annotated[
        int | None,
        typer.Option(min=1, metavar="K", help="Give each picture K keywords, not those suggested."),
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Cross-validate a model on the labelled pictures, leaving the project as it is."""
    with Project(folder, directory) as project, progress_bar() as progress:
        result = cross_validate(project, model, folds, top, progress)
        rows, summary = _keyword_rows(project, result), _summary(result)
        groups = confusions(project.vocabulary, result.judgement.scores)
        named = {project.vocabulary.path(group): each for group, each in groups.items()}
        summary["groups"] = [_group_row(*each) for each in named.items()]
        notes = caveats(project, result.judgement)
    for note in notes:
        warn(note)
    if as_json:
        for row in [*rows, summary]:
            emit(row)
        return
    print_table(("keyword", "examples", "precision", "recall", "F1", "AP"), map(_cells, rows))
    for path, confusion in named.items():
        _print_group(path, confusion)
    precision, recall, f1, mean = (
        _figure(summary[name]) for name in ("precision", "recall", "f1", "map")
    )
    print(
        f"\n{result.model}, context {'on' if result.context else 'off'}, {folds} folds, "
        f"{summary['pictures']:,} pictures, "
        f"{len(rows):,} keywords\nprecision {precision}, recall {recall}, F1 {f1}, mAP {mean}, "
        f"N+ {summary['n_plus']}, {summary['annotation_length']:.2f} keywords a picture"
    )


def _group_row(path: str, confusion: Confusion) -> dict[str, Any]:
    return {
        "keyword": path,
        "pictures": len(confusion.pictures),
        "accuracy": confusion.accuracy,
        "children": confusion.names,
        "confusion": confusion.matrix(),
    }


def _print_group(path: str, confusion: Confusion) -> None:
    print(f"\nOne of “{path}”: accuracy {confusion.accuracy:.3f}. {confusion.in_words()}")
    if len(confusion.names) <= _WIDEST_MATRIX:
        rows = zip(confusion.names, confusion.matrix(), strict=True)
        print_table(("is \\ taken for", *confusion.names), ([name, *row] for name, row in rows))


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


def _cells(row: dict[str, Any]) -> list[object]:
    rough = "≈" if row["basis"] == Basis.ANSWERS.name.lower() else ""
    return [row["keyword"], row["examples"], *(rough + _figure(row[name]) for name in _FIGURES)]


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _figure(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.3f}"
