"""`folders`: the further folders of a project."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tagfield.browsing import folder_tree
from tagfield.cli.commands import Listed
from tagfield.cli.console import emit, print_result, print_table
from tagfield.cli.options import PATH, on_project
from tagfield.errors import TagfieldError
from tagfield.indexing.further_folders import (
    StrangePlace,
    add_folder,
    further_folder,
    move_folder,
    remove_folder,
)
from tagfield.project import Project
from tagfield.wording import counted

app = Listed(help="Keep several folders or drives in one project.")

_name_argument = click.argument("name", help="A further folder's name or path.")


@app.command()
@on_project
@click.argument("other", type=PATH, help="The further folder.")
@click.option("--name", metavar="N", help="Name its pictures N:path/in/it.jpg.")
def add(folder: Path, other: Path, name: str | None, directory: Path | None, as_json: bool) -> None:
    """Add a folder that shares the project's vocabulary and learning."""
    with Project(folder, directory) as project:
        added = _named(project, add_folder(project, other, name))
    text = f"Added {added.path} as “{added.name}”. `tagfield-cli index` reads its pictures."
    print_result(_record(added), text, as_json)


@app.command("list")
@on_project
def list_all(folder: Path, directory: Path | None, as_json: bool) -> None:
    """List the folders with their counts, and say which are offline."""
    with Project(folder, directory) as project:
        found = folder_tree.list_folders(project)
    if as_json:
        for each in found:
            emit(_record(each))
        return
    rows = ((f.name or "(first)", f.path, f.pictures, "offline" * f.offline) for f in found)
    print_table(("name", "path", "pictures", ""), rows)


@app.command()
@on_project
@_name_argument
@click.argument("place", type=PATH, metavar="NEW", help="Where that folder is now.")
@click.option("--anyway", is_flag=True, help="Even if none of its pictures is found there.")
def move(
    folder: Path, name: str, place: Path, anyway: bool, directory: Path | None, as_json: bool
) -> None:
    """Point a folder to its new place. No file is moved."""
    with Project(folder, directory) as project:
        try:
            moved = _named(project, move_folder(project, name, place, anyway=anyway))
        except StrangePlace as error:
            raise TagfieldError(f"{error} If it is the right folder, add --anyway.") from error
    print_result(_record(moved), f"“{moved.name}” is now at {moved.path}.", as_json)


@app.command()
@on_project
@_name_argument
def remove(folder: Path, name: str, directory: Path | None, as_json: bool) -> None:
    """Take a folder and its pictures out of the project. No file is deleted."""
    with Project(folder, directory) as project:
        removed = _named(project, further_folder(project, name))
        remove_folder(project, removed.name)
    text = (
        f"Removed “{removed.name}” with its {counted(removed.pictures, 'picture')}. No file was "
        "deleted, and `tagfield-cli undo` brings it back."
    )
    print_result(_record(removed), text, as_json)


def _named(project: Project, name: str) -> folder_tree.Folder:
    return next(each for each in folder_tree.list_folders(project) if each.name == name)


def _record(folder: folder_tree.Folder) -> dict[str, Any]:
    return asdict(folder) | {"path": str(folder.path)}
