"""`relink`."""

from collections.abc import Sequence
from pathlib import Path

import click

from tagfield.cli.console import print_result
from tagfield.cli.options import on_project
from tagfield.editing.keywords import keywords_on
from tagfield.indexing.questions import answer, open_questions, question_about
from tagfield.project import Project

_OUTCOMES = {None: "may be an edit of", True: "has the keywords of", False: "is not"}


@click.command()
@on_project
@click.argument(
    "images", nargs=-1, metavar="[IMAGE]...", help="Without any, all that are in doubt."
)
@click.option(
    "--same/--different", default=None, help="Whether each is the picture whose name it took."
)
def relink(
    folder: Path, images: Sequence[str], same: bool | None, directory: Path | None, as_json: bool
) -> None:
    """List the files that may be edits of the pictures they replaced, or say whether they are."""
    with Project(folder, directory) as project:
        questions = [question_about(project, name) for name in images]
        questions = questions or open_questions(project)
        waiting = [keywords_on(project, question.former.id) for question in questions]
        if same is not None:
            answer(project, questions, same=same)
    for (picture, former), keywords in zip(questions, waiting, strict=True):
        record = {"image": picture.path, "former": former.path, "keywords": keywords, "same": same}
        text = f"{picture.path} {_OUTCOMES[same]} {former.path}: {', '.join(keywords)}"
        print_result(record, text.removesuffix(": "), as_json)
