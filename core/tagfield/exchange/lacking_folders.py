"""The further folders that a lossless export names and this project lacks."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.folders import FIRST, Folders, checked_name
from tagfield.formats.matching import Match
from tagfield.formats.records import Entry, KeywordFile
from tagfield.indexing.further_folders import require_free, require_room
from tagfield.indexing.locking import PICTURES, turn
from tagfield.progress import silent
from tagfield.project import Project
from tagfield.store.records import Picture, Status


def false_namesakes(
    project: Project, listing: KeywordFile, matches: Mapping[str, Match]
) -> dict[str, Match]:
    """No match where a name misleads, since the two projects differ in their folders."""
    theirs, ours = _folders(project, listing), project.folders
    roots = {p.content: p.root for p in project.pictures if p.content} if ours.further else {}

    def misleads(entry: Entry, picture: Picture) -> bool:
        root, content = theirs.split(entry.name)[0], entry.details.content if entry.details else ""
        if content and content == picture.content:
            return False
        return (
            bool(root and not ours.find(root)) or roots.get(content, picture.root) != picture.root
        )

    matched = ((entry, matches[entry.name].picture) for entry in listing.entries)
    return {e.name: Match(None) for e, p in matched if p and misleads(e, project.pictures[p])}


def with_lacking_folders(
    project: Project, listing: KeywordFile, matches: Mapping[str, Match]
) -> tuple[KeywordFile, dict[str, Match]]:
    """The listing with just the folders that the import will add, and its pictures' matches.

    A folder whose pictures were all found here under other names is not added. The others'
    pictures get rows now, which stay out of sight until their folder is in the project.
    """
    theirs, matches = _folders(project, listing), dict(matches)
    added, notes = dict[str, str](), list(listing.notes)
    for root, place in theirs.further.items():
        entries = [entry for entry in listing.entries if theirs.split(entry.name)[0] == root]
        unmatched = [entry for entry in entries if matches[entry.name].picture is None]
        if project.folders.find(root) or (entries and not unmatched):
            continue
        try:
            _require_usable(project, root, place, added)
        except TagfieldError as error:
            notes.append(f"Its folder “{root}” was left out. {error}")
            continue
        added[root] = str(place)
        notes.append(f"It adds the folder “{root}” ({place}) to this project.")
        matches |= _rows_for(project, root, unmatched)
    return replace(listing, folders=added, notes=notes), matches


def _folders(project: Project, listing: KeywordFile) -> Folders:
    places = {root: Path(place) for root, place in listing.folders.items() if root != FIRST}
    return Folders(project.folder, places)


def _require_usable(project: Project, root: str, place: Path, added: Mapping[str, str]) -> None:
    if checked_name(root) != root or not place.is_absolute() or not str(place).isprintable():
        raise TagfieldError("Add it yourself, and import again.")
    if any(
        place.is_relative_to(each) or Path(each).is_relative_to(place) for each in added.values()
    ):
        raise TagfieldError("A project's folders cannot be nested.")
    require_free(project, root)
    require_room(project, place)


def _rows_for(project: Project, root: str, entries: list[Entry]) -> dict[str, Match]:
    """They are missing until a scan has seen their files."""
    with turn(project, PICTURES, silent):
        known = {picture.path: picture.id for picture in project.pictures.under(root)}
        contents = {e.name: e.details.content for e in entries if e.details and e.name not in known}
        new = (Picture(0, n, Status.MISSING, content=c, root=root) for n, c in contents.items())
        known |= {picture.path: picture.id for picture in project.pictures.save(new)}
    return {entry.name: Match(known.get(entry.name)) for entry in entries}
