"""Which files are pictures, how one picture within a video is named, and finding them all."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tagfield.errors import TagfieldError


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


JPEG = _suffixes("jpg jpeg jpe jfif")
HEIC = _suffixes("heic heif hif")
RAW = _suffixes("3fr arw cr2 cr3 crw dcr dng erf iiq kdc mrw nef nrw orf pef raf rw2 rwl sr2 srw")
STILLS = JPEG | HEIC | RAW | _suffixes("png tif tiff webp avif gif bmp")
VIDEOS = _suffixes("3gp avi m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv")

_KEYFRAME = re.compile(r"(.+)#t=(\d+(?:\.\d+)?)", re.DOTALL)
_SYSTEM_FOLDERS = {"@eaDir", "__MACOSX", "$RECYCLE.BIN", "#recycle", "System Volume Information"}


class Unreadable(TagfieldError):
    """A file that gives no picture. `cause` says why without naming the file."""

    def __init__(self, cause: str, path: object = None) -> None:
        super().__init__(f"Cannot read {path}: {cause}." if path else cause)
        self.cause = cause


class Found(NamedTuple):
    name: str
    """Relative to the folder that was walked, with `/`."""
    size: int
    modified: int


def suffix(name: str | Path) -> str:
    return os.path.splitext(name)[1].lower()  # noqa: PTH122 - a Path per file slows a large walk


def keyframe_name(file: str, seconds: float | None) -> str:
    """`clip.mp4#t=12.5`; a still picture, which has no time, goes by its file's name."""
    return file if seconds is None else f"{file}#t={seconds:.3f}".rstrip("0").removesuffix(".")


def split_name(name: str) -> tuple[str, float | None]:
    """The file that holds a picture and, for a keyframe, its time in seconds."""
    match = _KEYFRAME.fullmatch(name) if "#t=" in name else None
    return (match[1], float(match[2])) if match else (name, None)


def walk(folder: Path, report: Callable[[str, str], None]) -> Iterator[Found]:
    """Every picture and video below `folder`, in a fixed order, but for hidden ones.

    Links to folders are followed last, and only to a folder that has not been seen, so that loops
    end and a picture goes by its real path. What cannot be listed goes to `report(name, cause)`.
    """
    pending, linked = [(str(folder), "")], list[tuple[str, str]]()
    seen = {str(parent) for parent in folder.resolve().parents}
    while pending or linked:
        directory, prefix = pending.pop() if pending else linked.pop(0)
        real = os.path.realpath(directory)
        if real in seen:
            continue
        seen.add(real)
        below = []
        for entry, status in _entries(directory, prefix, report):
            name = prefix + entry.name
            if not stat.S_ISDIR(status.st_mode):
                yield Found(name, status.st_size, status.st_mtime_ns)
            elif entry.is_symlink():
                linked.append((entry.path, f"{name}/"))
            else:
                below.append((entry.path, f"{name}/"))
        pending += reversed(below)


def _entries(
    directory: str, prefix: str, report: Callable[[str, str], None]
) -> Iterator[tuple[os.DirEntry[str], os.stat_result]]:
    """The visible folders, pictures and videos in one directory."""
    try:
        entries = sorted(os.scandir(directory), key=lambda entry: entry.name)
    except OSError as error:
        report(prefix or ".", f"the folder cannot be listed ({error.strerror})")
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name in _SYSTEM_FOLDERS:
            continue
        wanted = (ending := suffix(entry.name)) in STILLS or ending in VIDEOS
        try:
            if not (entry.is_dir() or (wanted and entry.is_file())):
                continue
            entry.name.encode()
            status = entry.stat()
        except UnicodeEncodeError:
            shown = prefix + os.fsencode(entry.name).decode(errors="replace")
            report(shown, "its name is not valid UTF-8; rename it")
        except OSError as error:
            if wanted:
                report(prefix + entry.name, f"the file cannot be opened ({error.strerror})")
        else:
            if not getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
                yield entry, status
