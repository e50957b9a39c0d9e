"""Asking whether a file is the picture whose name it took, where a scan could not tell."""

from collections.abc import Sequence
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.imaging.files import split_name
from tagfield.indexing.links import is_decided
from tagfield.indexing.stacking import hand_over
from tagfield.project import Project
from tagfield.store.edit import Edit
from tagfield.store.records import Picture, Status


class Question(NamedTuple):
    """Is `picture` an edit of `former`? Until it is answered, `former` keeps its decisions."""

    picture: Picture
    former: Picture


def open_questions(project: Project) -> list[Question]:
    """One for each file, by name."""
    catalog, found = project.catalog, dict[str, Question]()
    columns = project.pictures.columns
    for picture in columns.where(columns.having(Status.PRESENT) & (columns["replaces"] != 0)):
        question = Question(picture, project.pictures[picture.replaces])
        found.setdefault(split_name(picture.path)[0], question)
    return [
        question
        for _, question in sorted(found.items())
        if catalog.get("settled", (question.picture.id, question.former.id)) is None
        and is_decided(catalog, question.former.id)
    ]


def question_about(project: Project, name: str) -> Question:
    file = split_name(project.picture(name).path)[0]
    for question in open_questions(project):
        if split_name(question.picture.path)[0] == file:
            return question
    raise TagfieldError(f"There is no open question about “{name}”.")


def answer(project: Project, questions: Sequence[Question], *, same: bool) -> None:
    """With `same`, each file gets its former picture's decisions, and a missing one loses them."""
    label = "Keep the keywords of replaced files" if same else "Take replaced files for new ones"
    with project.edit(label) as edit:
        for picture, former in questions:
            edit.put("settled", (picture.id, former.id), ())
            if same:
                _move_decisions(edit, _frames(project, former), _frames(project, picture))


def _frames(project: Project, picture: Picture) -> list[Picture]:
    """The pictures of its file: itself, or all the keyframes of its video."""
    file, seconds = split_name(picture.path)
    if seconds is None:
        return [picture]
    columns = project.pictures.columns
    timed = columns.having(picture.status) & columns.containing("name", "#t=")
    return [each for each in columns.where(timed) if each.path.startswith(f"{file}#t=")]


def _move_decisions(edit: Edit, sources: list[Picture], targets: list[Picture]) -> None:
    def seconds(picture: Picture) -> float:
        return split_name(picture.path)[1] or 0

    for source in sources:
        nearest = min(targets, key=lambda target: abs(seconds(target) - seconds(source)))
        hand_over(edit, source.id, nearest.id)
        if source.status == Status.MISSING:  # It would otherwise teach the same a second time.
            for keyword in edit.catalog.decisions_on(source.id):
                edit.put("decisions", (source.id, keyword), None)
            edit.put("done", (source.id,), None)
