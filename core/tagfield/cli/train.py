"""`train` and `settings`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from tagfield.cli.console import emit, print_table, progress_bar
from tagfield.cli.options import NumberRange, on_project
from tagfield.errors import TagfieldError
from tagfield.learning import training
from tagfield.project import Project

_SWITCH = {"": True, "on": True, "true": True, "1": True, "off": False, "false": False, "0": False}

model_option = click.option(
    "--model", metavar="fused|mmcrf|plsa-crf", help="The project remembers it."
)


@click.command()
@on_project
@model_option
@click.option("--all", "everything", is_flag=True, help="Fit everything afresh.")
def train(
    folder: Path, model: str | None, everything: bool, directory: Path | None, as_json: bool
) -> None:
    """Retrain the keywords whose examples have changed."""
    with Project(folder, directory) as project, progress_bar() as progress:
        report = training.train(project, model, everything, progress)
        names = [project.vocabulary.path(keyword) for keyword in report.retrained]
    if as_json:
        emit({"retrained": names, "seconds": report.seconds, "refitted": report.refitted})
    elif names:
        listed = ", ".join(names) if len(names) <= 12 else f"{len(names)} keywords"
        print(f"Learned {listed} in {report.seconds:.2f} s.")
    else:
        print("There is nothing new to learn from.")


@click.command()
@on_project
@model_option
@click.option(
    "--eagerness", type=NumberRange(0, 1), help="From 0, fewer and surer, to 1, more and rarer."
)
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="A parameter or context. Empty resets.",
)
def settings(
    folder: Path,
    model: str | None,
    eagerness: float | None,
    assignments: Sequence[str],
    directory: Path | None,
    as_json: bool,
) -> None:
    """Show or change the model, how eagerly it suggests, and its parameters."""
    with Project(folder, directory) as project:
        with project.database.transaction():
            if model is not None:
                training.choose_model(project, model)
            if eagerness is not None:
                project.configure(eagerness=eagerness)
            for assignment in assignments:
                _assign(project, assignment)
        current = project.settings
    if as_json:
        emit(asdict(current))
        return
    rows = [("model", current.model, ""), ("eagerness", current.eagerness, "")]
    rows.append(("context", "on" if current.context else "off", "Go by time, place and folder too"))
    for each in training.MODELS[current.model].PARAMETERS:
        rows.append((each.name, current.parameters.get(each.name, "default"), each.title))
    print_table(("setting", "value", ""), rows)


def _assign(project: Project, assignment: str) -> None:
    name, _, value = (part.strip() for part in assignment.partition("="))
    if name == "context":
        if value.lower() not in _SWITCH:
            raise TagfieldError(f"context is “on” or “off”, not “{value}”.")
        project.configure(context=_SWITCH[value.lower()])
        return
    try:
        number = float(value) if value else None
    except ValueError:
        raise TagfieldError(f"“{value}” is not a number.") from None
    training.set_parameter(project, name, number)
