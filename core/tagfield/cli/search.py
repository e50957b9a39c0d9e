"""`search`, `similar` and `duplicates`."""

from typing import Annotated

import numpy as np
import typer

from tagfield.cli.console import emit, print_result, progress_bar, warn
from tagfield.cli.options import Folder, Image, Json, ProjectDirectory
from tagfield.editing.keywords import keywords_on
from tagfield.errors import TagfieldError
from tagfield.evaluation.leakage import is_leak, leak_notes
from tagfield.project import Project
from tagfield.review.duplicates import near_duplicates
from tagfield.search import finding
from tagfield.search.query import ORDERS, QueryError
from tagfield.search.similar import likeness_to_picture


def search(
    folder: Folder,
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY")] = None,
    sort: Annotated[str, typer.Option(metavar="|".join(ORDERS))] = "",
    limit: Annotated[int | None, typer.Option(metavar="N", min=0)] = None,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Save the query.")] = None,
    saved: Annotated[str | None, typer.Option(metavar="NAME", help="Run a saved one.")] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """List the pictures that match a query, such as 'tiger -water is:untagged'."""
    query = " ".join(words or ())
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


def similar(
    folder: Folder,
    image: Image,
    limit: Annotated[int, typer.Option(metavar="N", min=0)] = 20,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """List the pictures that look most like one."""
    with Project(folder, directory) as project:
        picture = project.picture(image).id
        likeness = likeness_to_picture(project, picture)
        likeness[picture] = 0
        for other in np.argsort(-likeness)[: min(limit, np.count_nonzero(likeness))].tolist():
            path = project.pictures[other].path
            print_result({"image": path, "likeness": float(likeness[other])}, path, as_json)


def duplicates(folder: Folder, directory: ProjectDirectory = None, as_json: Json = False) -> None:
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
