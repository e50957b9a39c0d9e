"""Where an output may go. Every command and window action that writes a file asks here first."""

import os
from collections.abc import Iterable
from pathlib import Path

from tagfield.errors import TagfieldError, cannot_write
from tagfield.formats.matching import without_extension
from tagfield.imaging import files
from tagfield.names import fold
from tagfield.project import PROJECT_DIRECTORY, Project

_SQLITE = b"SQLite format 3\0"
_MOUNTS = ("/mnt", "/Volumes", "/media", "/media/*", "/run/media", "/run/media/*")
"""Where the folders of drives appear while they are plugged in."""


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
        make_folder(project, real.parent)
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from error
    return path


def make_folder(project: Project, folder: Path) -> None:
    """Make a folder for outputs, unless a drive that is not plugged in may be what is missing.

    A file made there would seem saved, and be hidden by the drive when it returns.
    """
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    if folder.is_relative_to(project.folder):
        require_pictures(project)
        gone = tuple(f"{each.relative_to(project.folder).as_posix()}/" for each in missing)
        is_doubtful = bool(gone) and any(p.path.startswith(gone) for p in project.pictures)
    elif missing:
        top = missing[-1]
        is_drive = top == top.parent or any(map(top.parent.match, _MOUNTS))
        is_doubtful = len(missing) > 1 or is_drive or project.folder.is_relative_to(top)
    else:
        return
    if is_doubtful:
        raise TagfieldError(
            f"The folder {missing[-1]} is not there. Plug its drive in, or make the folder first."
        )
    folder.mkdir(parents=True, exist_ok=True)


def require_pictures(project: Project) -> None:
    """A drive that is not mounted leaves no folder, or an empty one."""
    folder = project.folder
    if not folder.is_dir() or (len(project.pictures) and not any(folder.iterdir())):
        raise TagfieldError(f"The folder {folder} is not there. Is its drive plugged in?")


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
    alike = {files.split_name(p.path)[0] for p in project.pictures if is_named or p.size == size}
    is_among_them = is_named and real.is_relative_to(project.folder)
    if is_among_them or any(_same(real, project.file(name)) for name in alike):
        return "one of the pictures"
    return ""


def _is_caption(project: Project, real: Path) -> bool:
    if files.suffix(real) != ".txt" or not real.is_relative_to(project.folder):
        return False
    stem = fold(real.relative_to(project.folder).with_suffix("").as_posix())
    return any(stem in (fold(p.path), fold(without_extension(p.path))) for p in project.pictures)


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
