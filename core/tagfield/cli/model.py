"""`model`: the trained model as a file."""

from dataclasses import asdict
from pathlib import Path

import click

from tagfield.cli.commands import Listed
from tagfield.cli.console import print_result, progress_bar, warn
from tagfield.cli.index import warn_of_problems, weights_option
from tagfield.cli.options import PATH, json_option, on_project
from tagfield.cli.suggest import every_option, suggestion_line, top_option
from tagfield.errors import TagfieldError
from tagfield.exchange.feature_tables import matched_rows
from tagfield.exchange.model_files import VECTORS_NOTICE, export_model, use_model
from tagfield.folders import Folders
from tagfield.formats.embeddings import read_embeddings
from tagfield.imaging.files import walk
from tagfield.learning.portable import PortableModel
from tagfield.project import Project

app = Listed(help="Export the trained model, apply one, or start from one.")

_file_argument = click.argument("file", type=PATH, help="A file from `model export`.")


@app.command()
@on_project
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE", help="Write it here.")
def export(folder: Path, output: Path, directory: Path | None, as_json: bool) -> None:
    """Write the vocabulary, the rules and all that was learned as one file."""
    with Project(folder, directory) as project, progress_bar() as progress:
        report = export_model(project, output, progress)
    row = asdict(report) | {"notice": VECTORS_NOTICE}
    print_result(row, f"Wrote {report.summary()} {VECTORS_NOTICE}", as_json)


@app.command()
@_file_argument
@click.argument("pictures", type=PATH, help="A folder, or a picture.")
@top_option
@every_option
@weights_option
@click.option(
    "--features",
    type=PATH,
    metavar="TABLE",
    help="The pictures' vectors, for a model of own features.",
)
@json_option
def apply(
    file: Path,
    pictures: Path,
    top: int | None,
    every: bool,
    weights: Path | None,
    features: Path | None,
    as_json: bool,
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
@on_project
@_file_argument
@weights_option
def use(
    folder: Path, file: Path, weights: Path | None, directory: Path | None, as_json: bool
) -> None:
    """Start from another project's vocabulary and learning, and index the pictures."""
    with Project(folder, directory) as project, progress_bar() as progress:
        report, indexed = use_model(project, file, progress, weights=weights)
    warn_of_problems(indexed)
    row = asdict(report) | {"pictures": indexed.pictures}
    print_result(row, f"Started from {report.summary()}\n{indexed.summary()}", as_json)
