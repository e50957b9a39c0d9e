"""`evaluate`."""

from typing import Annotated, Any

import typer

from tagfield.cli.console import emit, print_table, progress_bar, warn
from tagfield.cli.options import Folder, Json, ProjectDirectory
from tagfield.evaluation.groups import Confusion
from tagfield.evaluation.judging import Basis
from tagfield.evaluation.records import evaluation_records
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
    split: Annotated[
        str | None,
        typer.Option(metavar="validation|test", help="Score these pictures, and make no folds."),
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Cross-validate a model, or score it on a split, leaving the project as it is."""
    with Project(folder, directory) as project, progress_bar() as progress:
        rows, summary, named, notes = evaluation_records(
            project, split, model, folds, top, progress
        )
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
    scored = f"{summary['split']} split" if summary["split"] else f"{folds} folds"
    print(
        f"\n{summary['model']}, context {'on' if summary['context'] else 'off'}, {scored}, "
        f"{summary['pictures']:,} pictures, "
        f"{len(rows):,} keywords\nprecision {precision}, recall {recall}, F1 {f1}, mAP {mean}, "
        f"N+ {summary['n_plus']}, {summary['annotation_length']:.2f} keywords a picture"
    )


def _print_group(path: str, confusion: Confusion) -> None:
    print(f"\nOne of “{path}”: accuracy {confusion.accuracy:.3f}. {confusion.in_words()}")
    if len(confusion.names) <= _WIDEST_MATRIX:
        rows = zip(confusion.names, confusion.matrix(), strict=True)
        print_table(("is \\ taken for", *confusion.names), ([name, *row] for name, row in rows))


def _cells(row: dict[str, Any]) -> list[object]:
    rough = "≈" if row["basis"] == Basis.ANSWERS.name.lower() else ""
    return [row["keyword"], row["examples"], *(rough + _figure(row[name]) for name in _FIGURES)]


def _figure(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.3f}"
