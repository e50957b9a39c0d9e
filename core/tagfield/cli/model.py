"""`model`: the trained model as a file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tagfield.cli.console import print_result, progress_bar, warn
from tagfield.cli.index import WeightsFolder, warn_of_problems
from tagfield.cli.options import Folder, Json, ProjectDirectory
from tagfield.cli.suggest import Every, Top, suggestion_line
from tagfield.errors import TagfieldError
from tagfield.exchange.feature_tables import matched_rows
from tagfield.exchange.model_files import VECTORS_NOTICE, export_model, use_model
from tagfield.folders import Folders
from tagfield.formats.embeddings import read_embeddings
from tagfield.imaging.files import walk
from tagfield.learning.portable import PortableModel
from tagfield.project import Project

app = typer.Typer(
    help="Export the trained model, apply one, or start from one.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

File = Annotated[Path, typer.Argument(metavar="FILE", help="A file from `model export`.")]


@app.command()
def export(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")],
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Write the vocabulary, the rules and all that was learned as one file."""
    with Project(folder, directory) as project, progress_bar() as progress:
        report = export_model(project, output, progress)
    row = asdict(report) | {"notice": VECTORS_NOTICE}
    print_result(row, f"Wrote {report.summary()} {VECTORS_NOTICE}", as_json)


@app.command()
def apply(
    file: File,
    pictures: Annotated[Path, typer.Argument(metavar="PICTURES", help="A folder, or a picture.")],
    top: Top = None,
    every: Every = False,
    weights: WeightsFolder = None,
    features: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="The pictures' vectors, for a model of own features."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Suggest keywords as `suggest` does, with no project made or changed."""
    if top and every:
        raise TagfieldError("Give --top or --every, not both.")
    if not pictures.exists():
        raise TagfieldError(f"There is no folder or picture {pictures}.")
    problems: dict[str, str] = {}
    folder = pictures if pictures.is_dir() else pictures.parent
    walked = (each.name for each in walk(folder, problems.__setitem__))
    files = {name: folder / name for name in (walked if pictures.is_dir() else [pictures.name])}
    with progress_bar() as progress:
        model, vectors = PortableModel(file, weights, progress), None
        if features:
            table, folders = read_embeddings(features), Folders(folder.resolve(), {})
            vectors, unmatched = matched_rows(table, files, folders)
            if unmatched:
                warn(f"{len(unmatched):,} of the table's names match no picture: {unmatched[0]}…")
        for image, ranked in model.suggest_all(files, top, problems, vectors):
            print(suggestion_line(image, ranked, model.paths.__getitem__, top, every, as_json))
    for name, cause in sorted(problems.items()):
        warn(f"Cannot read {name}: {cause}")
    if not files or (files.keys() <= problems.keys()):
        raise TagfieldError(f"{pictures} has no picture that can be read.")


@app.command()
def use(
    folder: Folder,
    file: File,
    weights: WeightsFolder = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Start from another project's vocabulary and learning, and index the pictures."""
    with Project(folder, directory) as project, progress_bar() as progress:
        report, indexed = use_model(project, file, progress, weights=weights)
    warn_of_problems(indexed)
    row = asdict(report) | {"pictures": indexed.pictures}
    print_result(row, f"Started from {report.summary()}\n{indexed.summary()}", as_json)
