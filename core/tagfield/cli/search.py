"""`search`, `similar` and `duplicates`."""

from collections.abc import Sequence
from pathlib import Path

import click

from tagfield.cli.console import emit, print_result, progress_bar, warn
from tagfield.cli.options import TAKES_A_QUERY, image_argument, on_project
from tagfield.editing.keywords import keywords_on
from tagfield.errors import TagfieldError
from tagfield.evaluation.leakage import is_leak, leak_notes
from tagfield.models.likeness import highest
from tagfield.project import Project
from tagfield.search import finding
from tagfield.search.duplicates import near_duplicates
from tagfield.search.query import ORDERS, QueryError
from tagfield.search.similar import likeness_to_picture


@click.command(context_settings=TAKES_A_QUERY)
@on_project
@click.argument("words", nargs=-1, metavar="[QUERY]...")
@click.option("--sort", default="", metavar="|".join(ORDERS))
@click.option("--limit", type=click.IntRange(0), metavar="N")
@click.option("--save", metavar="NAME", help="Save the query.")
@click.option("--saved", metavar="NAME", help="Run a saved one.")
def search(
    folder: Path,
    words: Sequence[str],
    sort: str,
    limit: int | None,
    save: str | None,
    saved: str | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """List the pictures that match a query, such as 'tiger -water is:untagged'."""
    query = " ".join(words)
    with Project(folder, directory) as project:
        if saved is not None:
            if saved not in (searches := project.catalog.searches()):
                raise TagfieldError(f"There is no saved search “{saved}”.")
            if searches[saved].strip():
                query = f"({searches[saved]}) {query}"
        try:
            found = finding.search(project, query, sort, rescore=True)[:limit].tolist()
        except QueryError as error:
            marked = f"{query[: error.position]}▶{query[error.position :]}"
            raise TagfieldError(f"{error}: {marked[max(error.position - 40, 0) :][:80]}") from error
        if save is not None:
            finding.save_search(project, save, query)
        for picture in found:
            path = project.pictures[picture].path
            if as_json:
                emit({"image": path, "keywords": keywords_on(project, picture)})
            else:
                print(path)


@click.command()
@on_project
@image_argument
@click.option("--limit", type=click.IntRange(0), default=20, metavar="N")
def similar(folder: Path, image: str, limit: int, directory: Path | None, as_json: bool) -> None:
    """List the pictures that look most like one."""
    with Project(folder, directory) as project:
        picture = project.picture(image).id
        likeness = likeness_to_picture(project, picture)
        likeness[picture] = 0
        for other in highest(likeness, limit).tolist():
            path = project.pictures[other].path
            print_result({"image": path, "likeness": float(likeness[other])}, path, as_json)


@click.command()
@on_project
def duplicates(folder: Path, directory: Path | None, as_json: bool) -> None:
    """List the groups of pictures that look all but the same."""
    with Project(folder, directory) as project:
        with progress_bar() as progress:
            groups = near_duplicates(project, progress)
        for group in groups:
            paths = sorted(project.pictures[picture].path for picture in group)
            marked = {"across_splits": True} if is_leak(project, group) else {}
            print_result({"images": paths, **marked}, "\t".join(paths), as_json)
        for note in leak_notes([group for group in groups if is_leak(project, group)]):
            warn(f"{note} `tagfield-cli split` lists them.")
