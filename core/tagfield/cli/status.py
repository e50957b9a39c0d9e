"""`status`."""

from pathlib import Path

import click

from tagfield.cli.console import emit, print_table
from tagfield.cli.options import on_project
from tagfield.learning.evidence import project_vectors
from tagfield.learning.training import stale_keywords
from tagfield.project import Project
from tagfield.search.decided import where_any
from tagfield.store.records import State, Status


@click.command()
@on_project
def status(folder: Path, directory: Path | None, as_json: bool) -> None:
    """Say where a project stands, and which files could not be read."""
    with Project(folder, directory) as project:
        catalog, settings = project.catalog, project.settings
        counts = {each: int(project.pictures.columns.having(each).sum()) for each in Status}
        stale = stale_keywords(project) if settings.features else []
        facts = {
            "pictures": counts[Status.PRESENT],
            "indexed": int(project_vectors(project).ready.sum()) if settings.features else 0,
            "missing": counts[Status.MISSING],
            "unreadable": counts[Status.UNREADABLE],
            "tagged": int(where_any(project, State.CONFIRMED).sum()),
            "done": len(catalog.done),
            "held_out": len(catalog.held_out),
            "keywords": len(catalog.vocabulary),
            "features": settings.features or None,
            "model": settings.model,
        }
        names = [catalog.vocabulary.path(keyword) for keyword in stale]
        problems = [
            {"image": picture.path, "problem": picture.problem or "the file is missing"}
            for picture in project.pictures.having(Status.MISSING, Status.UNREADABLE)
        ]
    if as_json:
        emit({**facts, "stale": names, "problems": problems})
        return
    for name, value in {**facts, "stale keywords": len(names)}.items():
        print(f"{name.replace('_', ' '):16}{'none yet' if value is None else value}")
    if problems:
        print()
        print_table(("file", "problem"), (list(problem.values()) for problem in problems))
