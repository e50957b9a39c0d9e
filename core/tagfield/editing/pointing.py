"""Pointing at where a keyword is in a picture. Each function is one step to undo."""

from tagfield.editing.tagging import Named, resolve
from tagfield.project import Project
from tagfield.regions import Spot
from tagfield.store.records import Source, State


def point(project: Project, picture: int, keyword: Named, spot: Spot) -> int:
    """Confirm a keyword, say where it is, and return its id. It has one spot in a picture."""
    with project.edit("") as edit:
        found = resolve(edit, keyword)
        edit.decide(picture, found, State.CONFIRMED, Source.HAND)
        edit.put("spots", (picture, found), spot)
        name, file = project.vocabulary[found].name, project.pictures[picture].file_name
        edit.label = f"Point at “{name}” on {file}"
    return found


def forget_spot(project: Project, picture: int, keyword: int) -> None:
    """The keyword stays confirmed."""
    name, file = project.vocabulary[keyword].name, project.pictures[picture].file_name
    with project.edit(f"Forget where “{name}” is on {file}") as edit:
        edit.put("spots", (picture, keyword), None)
