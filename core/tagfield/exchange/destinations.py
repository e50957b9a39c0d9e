"""Where an output may go. Every command and window action that writes a file asks here first."""

import os
from collections.abc import Iterable
from pathlib import Path

from tagfield.errors import TagfieldError, cannot_write
from tagfield.folders import Folders
from tagfield.formats.matching import without_extension
from tagfield.imaging import files
from tagfield.names import fold
from tagfield.project import PROJECT_DIRECTORY, Project
from tagfield.runtime.drives import Unplugged, is_away, is_empty, require_drive

_SQLITE = b"SQLite format 3\0"


def destination(
    project: Project, path: Path | None, inputs: Iterable[Path | None] = (), *, image: bool = False
) -> Path:
    """`path`, with its folder made, unless it is something precious under any name or link.

    `inputs` are the other files that the command reads. Only an `image` may be named like one.
    """
    if path is None:
        raise TagfieldError("Name the file to write with -o.")
    try:
        real = Path(os.path.realpath(path))
        if os.path.lexists(real) and not real.is_file():
            raise TagfieldError(f"{path} is not a file. Name the file to write.")
        endings = {files.suffix(path), files.suffix(real)}
        if not image and not endings.isdisjoint(files.STILLS | files.VIDEOS):
            what = "a picture's name"
        else:
            what = _precious(project, real, [each for each in inputs if each])
        if what:
            raise TagfieldError(
                f"An export cannot be written over {path.name}, which is {what}. "
                "Choose another name."
            )
        if path.is_symlink() and not real.parent.exists():
            raise Unplugged(real.parent)
        require_drive(path.parent)
        make_folder(project, real.parent)
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from error
    return path


def make_folder(project: Project, folder: Path) -> None:
    """Make a folder for outputs, unless what is missing may be a drive, or once held pictures."""
    require_drive(folder)
    real = folder.resolve()
    for root, home in project.folders:
        _spare(project, root, home, real)
    real.mkdir(parents=True, exist_ok=True)


def mirror(project: Project, folder: Path) -> Folders:
    """Where sidecars go that are not beside their pictures. A further folder `N` is `folder/N`."""
    top, further = folder.resolve(), project.folders.further
    used = {fold(p.path.partition("/")[0]) for p in project.pictures if further and not p.root}
    places = {}
    for root in further:
        name = root
        while fold(name) in used:
            name += "_"
        used.add(fold(name))
        places[root] = top / name
    mirrored = Folders(top, places)
    for root, place in mirrored:
        for other, home in project.folders:
            if other != root and (place == home or (other and place.is_relative_to(home))):
                raise TagfieldError(
                    f"Sidecars cannot go into {place}, where other pictures would take them for "
                    "their own. Choose another folder."
                )
    make_folder(project, folder)
    return mirrored


def _spare(project: Project, root: str, home: Path, real: Path) -> None:
    """Refuse to make `real` if that would make one of the project's folders, or a part of it."""
    missing = [each for each in (real, *real.parents) if not each.exists()]
    if is_away(home, had_files=project.pictures.has_any(root)):
        there = next(each for each in (home, *home.parents) if each.exists())
        is_on_the_way = bool(missing) and home.is_relative_to(missing[-1])
        if is_on_the_way or (is_empty(there) and real.is_relative_to(there)):
            raise Unplugged(home)
    for each in (each for each in missing if each.is_relative_to(home)):
        start = f"{project.folders.name_of(each)}/"
        if each == home or any(picture.path.startswith(start) for picture in project.pictures):
            raise Unplugged(each)


def _is_a_projects(project: Project, real: Path) -> bool:
    """Whether a resolved path is one of the files that this project, or another, keeps."""
    for directory in real.parents:
        if directory.name == PROJECT_DIRECTORY or _same(directory, project.directory):
            # `--project` may name a folder that holds other things as well.
            top = real.relative_to(directory).parts[0].lower()
            if top in ("backups", "cache") or top.startswith(("project.", "exported.", "damaged-")):
                return True
    return False


def _precious(project: Project, real: Path, inputs: list[Path]) -> str:
    """What would be lost, or nothing."""
    if _is_a_projects(project, real):
        return "a project's own file"
    if not real.exists():
        return ""
    if any(_same(real, each) for each in inputs):
        return "an input of this command"
    with real.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            return "a database"
    if files.suffix(real) == ".xmp" or _is_caption(project, real):
        return "a picture's sidecar"
    size = real.stat().st_size
    # Only a file that is named like a picture, or is as large as one, is worth looking them up.
    is_named = files.suffix(real) in files.STILLS | files.VIDEOS
    columns = project.pictures.columns
    suspects = columns.where(columns.listed & (is_named | (columns["size"] == size)))
    alike = (files.split_name(picture.path)[0] for picture in suspects)
    is_among_them = is_named and project.folders.name_of(real) is not None
    if is_among_them or any(_same(real, project.file(name)) for name in alike):
        return "one of the pictures"
    return ""


def _is_caption(project: Project, real: Path) -> bool:
    if files.suffix(real) != ".txt" or not (name := project.folders.name_of(real.with_suffix(""))):
        return False
    stem, columns = fold(name), project.pictures.columns
    beside = columns.where(columns.listed & columns.matching("head", stem.startswith))
    return any(stem in (fold(p.path), fold(without_extension(p.path))) for p in beside)


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
