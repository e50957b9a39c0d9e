"""`folders`: the further folders of a project."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from tagfield.browsing import folder_tree
from tagfield.cli.console import emit, print_result, print_table
from tagfield.cli.options import Folder, Json, ProjectDirectory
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

app = typer.Typer(
    help="Keep several folders or drives in one project.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="A further folder's name or path.")]


@app.command()
def add(
    folder: Folder,
    other: Annotated[Path, typer.Argument(metavar="OTHER", help="The further folder.")],
    name: Annotated[
        str | None,
        typer.Option(metavar="N", help="Name its pictures N:path/in/it.jpg."),
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Add a folder that shares the project's vocabulary and learning."""
    with Project(folder, directory) as project:
        added = _named(project, add_folder(project, other, name))
    text = f"Added {added.path} as “{added.name}”. `tagfield-cli index` reads its pictures."
    print_result(_record(added), text, as_json)


@app.command("list")
def list_all(folder: Folder, directory: ProjectDirectory = None, as_json: Json = False) -> None:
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
def move(
    folder: Folder,
    name: Name,
    place: Annotated[Path, typer.Argument(metavar="NEW", help="Where that folder is now.")],
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Even if none of its pictures is found there.")
    ] = False,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Point a folder to its new place. No file is moved."""
    with Project(folder, directory) as project:
        try:
            moved = _named(project, move_folder(project, name, place, anyway=anyway))
        except StrangePlace as error:
            raise TagfieldError(f"{error} If it is the right folder, add --anyway.") from error
    print_result(_record(moved), f"“{moved.name}” is now at {moved.path}.", as_json)


@app.command()
def remove(
    folder: Folder, name: Name, directory: ProjectDirectory = None, as_json: Json = False
) -> None:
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
