"""`info` and `date`."""

from pathlib import Path

import click

from tagfield import times
from tagfield.browsing.facts import facts_in_words, facts_record
from tagfield.cli.console import print_result, warn
from tagfield.cli.options import TAKES_A_QUERY, image_argument, on_project
from tagfield.editing.dating import set_date, shift_date
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.search.finding import search
from tagfield.wording import counted


@click.command()
@on_project
@image_argument
def info(folder: Path, image: str, directory: Path | None, as_json: bool) -> None:
    """Show when, where and with what a picture was taken, and its title, caption and rating."""
    with Project(folder, directory) as project:
        picture = project.picture(image)
        lines = [f"{name}: {text}" for name, text in facts_in_words(project, picture).items()]
        print_result(facts_record(project, picture), "\n".join([picture.path, *lines]), as_json)


@click.command(context_settings=TAKES_A_QUERY)
@on_project
@click.argument("query", metavar="IMAGE|QUERY", help="A picture, or for example folder:scans.")
@click.option("--set", "new", metavar="DATE", help="Such as 1962, 1962-07 or 1962-07-14.")
@click.option("--shift", metavar="TIME", help="Such as +2h or -1y3d.")
@click.option("--reset", is_flag=True, help="Go back to the files' own.")
def date(
    folder: Path,
    query: str,
    new: str | None,
    shift: str | None,
    reset: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Set or shift the date of pictures, in the project only. No file is written to."""
    if (new is not None) + (shift is not None) + reset != 1:
        raise click.UsageError("Give one of --set, --shift and --reset.")
    with Project(folder, directory) as project:
        try:
            pictures = [project.picture(query).id]
        except TagfieldError:
            pictures = search(project, query, rescore=True).tolist()
        if shift is None:
            changed = set_date(project, pictures, new)
        else:
            changed = shift_date(project, pictures, times.parse_shift(shift))
        undated = sum(not project.taken(project.pictures[picture]) for picture in pictures)
    if shift and undated:
        warn(f"Without a date to shift: {counted(undated, 'picture')}.")
    record = {"pictures": len(pictures), "changed": changed, "undated": undated}
    print_result(record, f"Changed the date of {counted(changed, 'picture')}.", as_json)
