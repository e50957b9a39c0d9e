"""`occasions`."""

from collections.abc import Sequence
from pathlib import Path

import click

from tagfield.browsing.occasions import list_occasions
from tagfield.cli.console import emit, print_table, warn
from tagfield.cli.options import TAKES_A_QUERY, on_project
from tagfield.project import Project
from tagfield.search.finding import search


@click.command(context_settings=TAKES_A_QUERY)
@on_project
@click.argument("words", nargs=-1, metavar="[QUERY]...")
def occasions(folder: Path, words: Sequence[str], directory: Path | None, as_json: bool) -> None:
    """List the occasions: pictures grouped by gaps in time and place, or else by folder.

    With a query, only those that hold a picture that matches.
    """
    with Project(folder, directory) as project:
        found = list_occasions(project, search(project, " ".join(words), rescore=True))
        if as_json:
            for each in found:
                emit(vars(each))
            return
        rows = [
            [each.title, (each.start or "")[11:16], len(each.images), each.images[0], keywords]
            for each in found
            for keywords in [", ".join(each.keywords)]
        ]
    if rows:
        print_table(["occasion", "from", "pictures", "first", "keywords of most"], rows)
    else:
        warn("No picture matches." if words else "There are no pictures. Has it been indexed?")
