"""Adding a further folder to a project, pointing it to a new place, and removing it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.folders import checked_name, name_for, prefix
from tagfield.imaging.files import split_name
from tagfield.names import fold
from tagfield.project import Project
from tagfield.runtime.drives import Unplugged
from tagfield.store.edit import Edit
from tagfield.store.records import Row, Status, StepKind
from tagfield.store.tables import COLUMNS

_SAMPLE = 50
"""How many of a folder's pictures are looked for at a place, to tell whether it is that folder."""


def add_folder(project: Project, place: Path, name: str | None = None) -> str:
    """Returns its name. The next scan finds its pictures.

    A folder that was removed gets its decisions back if it is added under the same name.
    """
    place = _existing(place)
    with project.edit("") as edit:
        require_room(project, place)
        name = offered_name(project, place) if name is None else checked_name(name)
        require_free(project, name)
        edit.label = f"Add the folder “{name}”"
        edit.put("folders", (name,), (str(place),))
        if _holds_pictures_of(project, name, place):
            _revive(project, edit, name)
    return name


def move_folder(project: Project, name: str, place: Path, *, anyway: bool = False) -> str:
    """Say where a folder is now. No file is moved. Returns its name."""
    place = _existing(place)
    with project.edit("") as edit:
        name = further_folder(project, name)
        require_room(project, place, but=name)
        if not anyway and _holds_pictures_of(project, name, place) is False:
            raise StrangePlace(f"{place} has none of the pictures of “{name}” where they were.")
        edit.label = f"Point the folder “{name}” to {place}"
        edit.put("folders", (name,), (str(place),))
    return name


def remove_folder(project: Project, name: str) -> str:
    """Its pictures leave the project, with what was decided about them. Returns its name."""
    project.sync()
    name = further_folder(project, name)
    with project.edit(f"Remove the folder “{name}”", StepKind.REMOVE_FOLDER, name) as edit:
        pictures = set(project.pictures.columns.under({name}).nonzero()[0].tolist())
        for table in (table for table, (key, _) in COLUMNS.items() if key[0] == "picture"):
            for key in edit.catalog.keys(table):
                if key[0] in pictures:
                    edit.put(table, key, None)
        edit.put("folders", (name,), None)
    return name


class StrangePlace(TagfieldError):
    """Probably the wrong folder was chosen, such as the one above it."""


def further_folder(project: Project, text: str) -> str:
    """The name of the one that a person means by its name or its place."""
    folders, place = project.folders, _resolved(Path(text))
    named = (root for root, folder in folders.further.items() if folder == place)
    if found := folders.find(text.removesuffix(":")) or next(named, None):
        return found
    if place == folders.first or text == folders.first.name:
        raise TagfieldError(
            "That is the project's first folder, which cannot be removed. If it has moved, open "
            "the project at its new place."
        )
    known = ", ".join(f"“{root}”" for root in folders.further) or "no further folders"
    raise TagfieldError(f"There is no folder “{text}” in this project. It has {known}.")


def offered_name(project: Project, place: Path) -> str:
    """The name that the folder had before, or else a new one after its own."""
    former = sorted(project.pictures.roots() - project.folders.further.keys())
    had = (name for name in former if _holds_pictures_of(project, name, place))
    own = name_for(place)
    fresh = (own if number == 1 else f"{own} {number}" for number in count(1))
    free = (name for name in fresh if name not in former and not _why_taken(project, name))
    return next(had, None) or next(free)


def require_free(project: Project, name: str) -> None:
    if reason := _why_taken(project, name):
        raise TagfieldError(f"{reason} Choose another name.")


def require_room(project: Project, place: Path, but: str | None = None) -> None:
    """No file may be in two of a project's folders."""
    if place.is_relative_to(project.cache_directory):
        raise TagfieldError(f"{place} is the project's own cache.")
    for root, folder in project.folders:
        known = f"the folder “{root}” ({folder})" if root else f"the first folder ({folder})"
        if root == but:
            continue
        if _is_same(place, folder):
            raise TagfieldError(f"{place} is in this project already, as {known}.")
        if any(_is_same(above, folder) for above in place.parents):
            raise TagfieldError(f"{place} is inside {known}, which is in this project already.")
        if any(_is_same(above, place) for above in folder.parents):
            raise TagfieldError(f"{place} holds {known}. A project's folders cannot be nested.")


def _why_taken(project: Project, name: str) -> str:
    if taken := project.folders.find(name):
        return f"There is a folder “{taken}” already."
    start = fold(prefix(name))
    for picture in project.pictures:
        if not picture.root and ":" in picture.path and fold(picture.path).startswith(start):
            return f"{picture.path} would seem to be in the folder “{name}”."
    return ""


def _holds_pictures_of(project: Project, name: str, place: Path) -> bool | None:
    """None if the project knows of none to look for."""
    known = [each for each in project.pictures.under(name) if each.status != Status.MISSING]
    sample = known[:: 1 + len(known) // _SAMPLE]
    files = (place / split_name(picture.inner_path)[0] for picture in sample)
    return any(map(os.path.exists, files)) if sample else None


def _revive(project: Project, edit: Edit, name: str) -> None:
    """But for what was said of keywords that have been deleted or merged away since."""
    vocabulary = edit.catalog.vocabulary
    for table, key, values in _last_removed(project, name):
        keyword = dict(zip(COLUMNS[table][0], key, strict=True)).get("keyword")
        if not (isinstance(keyword, int) and keyword) or keyword in vocabulary:
            edit.put(table, key, values)


def _last_removed(project: Project, name: str) -> Iterator[tuple[str, Row, Row | None]]:
    wanted = (StepKind.REMOVE_FOLDER, name, False)
    steps = [s for s in project.journal.steps() if (s.kind, s.subject, s.undone) == wanted]
    for table, key, old, _ in project.journal.changes(steps[-1].id) if steps else ():
        if table != "folders":
            yield table, key, old


def _existing(place: Path) -> Path:
    place = _resolved(place)
    if not os.path.exists(place):  # noqa: PTH110 - Path's raises for a name that is too long
        raise Unplugged(place)
    if not place.is_dir():
        raise TagfieldError(f"{place} is a file. Name a folder.")
    try:
        str(place).encode()
    except UnicodeEncodeError:
        raise TagfieldError(f"The name of {str(place)!a} is not valid UTF-8. Rename it.") from None
    return place


def _resolved(place: Path) -> Path:
    try:
        return place.expanduser().resolve()
    except (ValueError, RuntimeError) as error:
        raise TagfieldError(f"{str(place)!a} is no path: {error}") from error


def _is_same(one: Path, other: Path) -> bool:
    """Also under another letter case or mount point."""
    with suppress(OSError):
        return one.samefile(other)
    return one == other
