"""`annotate`: the whole job in one command."""

from pathlib import Path

import click

from tagfield.cli.console import progress_bar, warn
from tagfield.cli.index import features_option, warn_of_problems
from tagfield.cli.options import PATH, json_option, project_option
from tagfield.cli.suggest import suggestion_lines
from tagfield.cli.train import model_option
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


@click.command()
@click.argument("folder", type=PATH, required=False)
@click.option("--sample", is_flag=True, help="Use the sample pictures.")
@click.option("--labels", type=PATH, metavar="FILE", help="Import these.")
@click.option(
    "--output", "-o", type=PATH, metavar="FILE", help="A table by its suffix, or JSON Lines."
)
@features_option
@model_option
@project_option
@json_option
def annotate(
    folder: Path | None,
    sample: bool,
    labels: Path | None,
    output: Path | None,
    features: str | None,
    model: str | None,
    directory: Path | None,
    as_json: bool,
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
