"""`features`: tables of embeddings."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tagfield.cli.console import print_result, progress_bar
from tagfield.cli.options import Folder, Json, ProjectDirectory
from tagfield.errors import TagfieldError
from tagfield.exchange.feature_tables import CouldGoOn, export_features, import_features
from tagfield.project import Project
from tagfield.wording import counted

app = typer.Typer(
    help="Bring features of your own, or write the project's.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command("import")
def import_table(
    folder: Folder,
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A .npz or .parquet file.")],
    replace: Annotated[bool, typer.Option("--replace", help="Drop the rows from before.")] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Leave out the names that match no picture.")
    ] = False,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Use a table of names and vectors as the features, or add its rows to them."""
    with Project(folder, directory) as project, progress_bar() as progress:
        try:
            report = import_features(project, table, progress, replace=replace, partial=partial)
        except CouldGoOn as error:
            raise TagfieldError(f"{error.reason} {error.offer} with --{error.option}.") from error
    print_result(asdict(report), report.summary(), as_json)


@app.command()
def export(
    folder: Folder,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help=".npz or .parquet")
    ],
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Write each picture's name and vector."""
    with Project(folder, directory) as project:
        count, features = export_features(project, output), project.settings.features
    row = {"file": str(output), "features": features, "pictures": count}
    print_result(row, f"Wrote the {features} features of {counted(count, 'picture')}.", as_json)
