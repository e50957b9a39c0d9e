"""`evaluate`."""

from pathlib import Path
from typing import Any

import click

from tagfield.cli.console import emit, print_table, progress_bar, warn
from tagfield.cli.options import on_project
from tagfield.evaluation.groups import Confusion
from tagfield.evaluation.judging import Basis
from tagfield.evaluation.records import evaluation_records
from tagfield.project import Project

_WIDEST_MATRIX = 12
_FIGURES = ("precision", "recall", "f1", "average_precision")


@click.command()
@on_project
@click.option("--model", metavar="fused|mmcrf|plsa-crf", help="The project's own, unless given.")
@click.option("--folds", type=click.IntRange(2), default=5, help="How many parts to hide in turn.")
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="K",
    help="Give each picture K keywords, not those suggested.",
)
@click.option("--split", metavar="validation|test", help="Score these pictures, and make no folds.")
def evaluate(
    folder: Path,
    model: str | None,
    folds: int,
    top: int | None,
    split: str | None,
    directory: Path | None,
    as_json: bool,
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
