"""`features`: tables of embeddings."""

from dataclasses import asdict
from pathlib import Path

import click

from tagfield.cli.commands import Listed
from tagfield.cli.console import print_result, progress_bar
from tagfield.cli.options import PATH, on_project
from tagfield.errors import TagfieldError
from tagfield.exchange.feature_tables import CouldGoOn, export_features, import_features
from tagfield.project import Project
from tagfield.wording import counted

app = Listed(help="Bring features of your own, or write the project's.")


@app.command("import")
@on_project
@click.argument("table", type=PATH, help="A .npz or .parquet file.")
@click.option("--replace", is_flag=True, help="Drop the rows from before.")
@click.option("--partial", is_flag=True, help="Leave out the names that match no picture.")
def import_table(
    folder: Path, table: Path, replace: bool, partial: bool, directory: Path | None, as_json: bool
) -> None:
    """Use a table of names and vectors as the features, or add its rows to them."""
    with Project(folder, directory) as project, progress_bar() as progress:
        try:
            report = import_features(project, table, progress, replace=replace, partial=partial)
        except CouldGoOn as error:
            raise TagfieldError(f"{error.reason} {error.offer} with --{error.option}.") from error
    print_result(asdict(report), report.summary(), as_json)


@app.command()
@on_project
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE", help=".npz or .parquet")
def export(folder: Path, output: Path, directory: Path | None, as_json: bool) -> None:
    """Write each picture's name and vector."""
    with Project(folder, directory) as project:
        count, features = export_features(project, output), project.settings.features
    row = {"file": str(output), "features": features, "pictures": count}
    print_result(row, f"Wrote the {features} features of {counted(count, 'picture')}.", as_json)
