"""`benchmark`: the papers' tables, measured again."""

from dataclasses import asdict
from enum import StrEnum
from importlib import import_module
from pathlib import Path

import click

from tagfield.cli.commands import Listed
from tagfield.cli.console import emit, print_table, progress_bar
from tagfield.cli.options import PATH, json_option
from tagfield_datasets.papers.tables import Figure, Table, averaged

app = Listed(help="Reproduce published experiments.")


class Paper(StrEnum):
    """Each is a module of `tagfield_datasets.papers`."""

    XIANG = "xiang"
    TIAN = "tian"


@app.command()
@click.argument("directory", type=PATH, metavar="DIR", help="The copy of Corel5k; it is only read.")
@click.option(
    "--paper", type=click.Choice(Paper, case_sensitive=False), help="Run this paper alone."
)
@click.option(
    "--seeds",
    type=click.IntRange(1, 100),
    default=1,
    help="Give the mean and spread of this many runs.",
)
@json_option
def corel5k(directory: Path, paper: Paper | None, seeds: int, as_json: bool) -> None:
    """Print the tables of Xiang 2010 and Tian 2017, with the published figures in brackets."""
    from tagfield_datasets.corel5k import load_corel5k
    from tagfield_datasets.papers.bench import Bench

    collection = load_corel5k(directory)
    for name in [paper] if paper else Paper:
        experiments = import_module(f"tagfield_datasets.papers.{name}")
        with progress_bar() as progress:
            runs = [experiments.tables(Bench(collection, progress), seed) for seed in range(seeds)]
        for table in map(averaged, zip(*runs, strict=True)):
            if as_json:
                _emit(table)
            else:
                _print(table)


def _emit(table: Table) -> None:
    for name, figures in table.rows.items():
        cells = dict(zip(table.columns, map(asdict, figures), strict=True))
        emit({"table": table.title, "row": name, "figures": cells, "note": table.note})


def _print(table: Table) -> None:
    places = [_decimal_places(column) for column in zip(*table.rows.values(), strict=True)]
    rows = [[name, *map(_cell, figures, places)] for name, figures in table.rows.items()]
    print_table(["", *table.columns], rows, table.title)
    print(f"{table.note}\n" if table.note else "")


def _decimal_places(column: tuple[Figure, ...]) -> int:
    """Three for shares; counts and lengths need fewer."""
    return 3 if all(abs(figure.measured or 0) <= 1 for figure in column) else 1


def _cell(figure: Figure, places: int) -> str:
    parts = ["–" if figure.measured is None else f"{figure.measured:.{places}f}"]
    if figure.spread is not None:
        parts.append(f"± {figure.spread:.{places}f}")
    if figure.published is not None:
        parts.append(f"({figure.published:g})")
    return " ".join(parts)
