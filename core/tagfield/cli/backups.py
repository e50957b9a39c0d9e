"""`backups`: list, make and restore."""

from collections.abc import Iterable
from pathlib import Path

import click

from tagfield.cli.console import emit, print_result, print_table
from tagfield.cli.options import on_project
from tagfield.editing.backups import Backup, back_up, list_backups, restore
from tagfield.errors import TagfieldError
from tagfield.project import Project


@click.command()
@on_project
@click.option("--now", is_flag=True, help="Make a backup now.")
@click.option(
    "--restore", "chosen", metavar="N", help="Go back to one, by its number or file name."
)
def backups(
    folder: Path, now: bool, chosen: str | None, directory: Path | None, as_json: bool
) -> None:
    """List the backups of the decisions, newest first; make one; or restore one."""
    if now and chosen is not None:
        raise TagfieldError("Give --now or --restore, not both.")
    with Project(folder, directory) as project:
        listed = list_backups(project.directory)
        if chosen is not None:
            backup = _find(listed, chosen)
            restore(project, backup)
            text = f"Restored {backup.path.name}. `tagfield-cli undo` takes that back."
            print_result(
                {"restored": backup.path.name, "decisions": backup.decisions}, text, as_json
            )
        else:
            _show([back_up(project)] if now else listed, as_json)


def _find(listed: list[Backup], chosen: str) -> Backup:
    for number, backup in enumerate(listed, 1):
        if Path(chosen).name in (str(number), backup.path.name):
            return backup
    raise TagfieldError(f"There is no backup “{chosen}”. `tagfield-cli backups` lists them.")


def _show(listed: Iterable[Backup], as_json: bool) -> None:
    rows = [
        (number, f"{time.astimezone():%Y-%m-%d %H:%M:%S}", decisions, str(path))
        for number, (path, time, decisions) in enumerate(listed, 1)
    ]
    columns = ("number", "time", "decisions", "file")
    if as_json:
        for row in rows:
            emit(dict(zip(columns, row, strict=True)))
    else:
        print_table(columns, [["damaged" if c is None else c for c in row] for row in rows])
