"""`annotate`: the whole job in one command."""

from pathlib import Path
from typing import Annotated

import typer

from tagfield.cli.console import progress_bar, warn
from tagfield.cli.index import Features, warn_of_problems
from tagfield.cli.options import Json, ProjectDirectory
from tagfield.cli.suggest import suggestion_lines
from tagfield.cli.train import Model
from tagfield.cli.transfer import TABLES, warn_about
from tagfield.errors import TagfieldError, cannot_write
from tagfield.exchange.destinations import destination
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.indexing import index
from tagfield.learning.training import choose_model, train
from tagfield.project import Project
from tagfield.runtime.atomic import replacing
from tagfield_datasets.sample import copy_sample, prepare_sample


def annotate(
    folder: Annotated[Path | None, typer.Argument(metavar="FOLDER")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Use the sample pictures.")] = False,
    labels: Annotated[Path | None, typer.Option(metavar="FILE", help="Import these.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A table by its suffix, or JSON Lines."
        ),
    ] = None,
    features: Features = None,
    model: Model = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Index, import, train and write suggestions."""
    if sample == (folder is not None):
        raise TagfieldError("Give either a folder or --sample.")
    if labels and not labels.is_file():
        raise TagfieldError(f"There is no file {labels}.")
    with Project(folder or copy_sample(), directory) as project:
        output = output and destination(project, output, [labels])
        if model:
            choose_model(project, model)
        _learn(project, sample, labels, features)
        if not project.vocabulary:
            warn("There are no keywords to suggest yet: give --labels FILE, or use `keywords add`.")
        if output is None:
            for line in suggestion_lines(project, as_json=as_json):
                print(line)
        else:
            _write(project, output)


def _learn(project: Project, sample: bool, labels: Path | None, features: str | None) -> None:
    with progress_bar() as progress:
        if not sample:
            warn_of_problems(index(project, features, progress))
        elif notice := prepare_sample(project, progress, features):
            warn(notice)
        if labels:
            plan = plan_file(project, labels, progress=progress)
            apply_import(project, plan, progress)
            warn_about(project, plan)
        train(project, progress=progress)


def _write(project: Project, path: Path) -> None:
    if (suffix := path.suffix[1:].lower()) in TABLES:
        export(project, suffix, path, suggestions=True)
    else:
        try:
            with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in suggestion_lines(project, as_json=True))
        except OSError as error:
            raise cannot_write(path, error) from error
    warn(f"Wrote {path}.")
