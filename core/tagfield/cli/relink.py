"""`relink`."""

from typing import Annotated

import typer

from tagfield.cli.console import print_result
from tagfield.cli.options import Folder, Json, ProjectDirectory
from tagfield.editing.keywords import keywords_on
from tagfield.indexing.questions import answer, open_questions, question_about
from tagfield.project import Project

_OUTCOMES = {None: "may be an edit of", True: "has the keywords of", False: "is not"}


def relink(
    folder: Folder,
    images: Annotated[
        list[str] | None,
        typer.Argument(metavar="IMAGE", help="Without any, all that are in doubt."),
    ] = None,
    same: Annotated[
        bool | None,
        typer.Option("--same/--different", help="Whether each is the picture whose name it took."),
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """List the files that may be edits of the pictures they replaced, or say whether they are."""
    with Project(folder, directory) as project:
        questions = [question_about(project, name) for name in images or ()]
        questions = questions or open_questions(project)
        waiting = [keywords_on(project, question.former.id) for question in questions]
        if same is not None:
            answer(project, questions, same=same)
    for (picture, former), keywords in zip(questions, waiting, strict=True):
        record = {"image": picture.path, "former": former.path, "keywords": keywords, "same": same}
        text = f"{picture.path} {_OUTCOMES[same]} {former.path}: {', '.join(keywords)}"
        print_result(record, text.removesuffix(": "), as_json)
