"""`author`, `history` and `disagreements`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from tagfield.browsing.authors import decision_records, step_records
from tagfield.cli.console import emit, print_result, print_table, warn
from tagfield.cli.options import json_option, on_project
from tagfield.errors import TagfieldError
from tagfield.exchange import disagreements as waiting
from tagfield.project import Project
from tagfield.runtime.author import current_author, set_author
from tagfield.store.records import Disagreement
from tagfield.wording import counted


@click.command()
@click.argument("name", required=False, help="Empty for the login name.")
@json_option
def author(name: str | None, as_json: bool) -> None:
    """Show or set the name that your decisions carry, in every project on this computer."""
    if name is not None:
        set_author(name)
    print_result({"author": current_author()}, current_author(), as_json)


@click.command()
@on_project
@click.argument("image", required=False, help="A picture.")
def history(folder: Path, image: str | None, directory: Path | None, as_json: bool) -> None:
    """List the steps taken, or one picture's decisions, each with its author and time."""
    with Project(folder, directory) as project:
        if image is None:
            _print(step_records(project), as_json)
        else:
            _print(decision_records(project, project.picture(image).id), as_json)


@click.command()
@on_project
@click.argument("images", nargs=-1, metavar="[IMAGE]...", help="Only on these pictures.")
@click.option("--keyword", multiple=True, metavar="K", help="Only about this.")
@click.option("--keep-mine", is_flag=True, help="Turn their answers down.")
@click.option("--take-theirs", is_flag=True, help="Take their answers.")
def disagreements(
    folder: Path,
    images: Sequence[str],
    keyword: Sequence[str],
    keep_mine: bool,
    take_theirs: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """List where a colleague, an import or another program disagrees with you, or settle that."""
    if keep_mine and take_theirs:
        raise TagfieldError("Give --keep-mine or --take-theirs, not both.")
    with Project(folder, directory) as project:
        found = waiting.open_disagreements(project, images, keyword)
        if keep_mine or take_theirs:
            _settle(project, found, take_theirs, as_json)
        else:
            _print([_row(project, each, as_json) for each in found], as_json)


def _settle(project: Project, found: Sequence[Disagreement], theirs: bool, as_json: bool) -> None:
    problems = waiting.settle(project, found, theirs=theirs)
    settled, verb = len(found) - len(problems), "Took theirs" if theirs else "Kept mine"
    print_result({"settled": settled}, f"{verb}: {counted(settled, 'disagreement')}.", as_json)
    for problem in dict.fromkeys(problems):
        warn(problem)
    if problems:
        sys.exit(1)


def _row(project: Project, each: Disagreement, as_json: bool) -> dict[str, Any]:
    row = waiting.disagreement_record(project, each)
    if not as_json:
        row["mine"] = waiting.my_answer(project.catalog, each)
        row["theirs"] = waiting.their_answer(each)
    return row


def _print(rows: Sequence[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            emit(row)
    elif rows:
        print_table(list(rows[0]), [[cell or "" for cell in row.values()] for row in rows])
    else:
        print("There are none.")
