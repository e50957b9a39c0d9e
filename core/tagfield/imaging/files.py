"""Which files are pictures, how one picture within a video is named, and finding them all."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tagfield.errors import TagfieldError


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


JPEG = _suffixes("jpg jpeg jpe jfif")
HEIC = _suffixes("heic heif hif")
RAW = _suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl sr2 "
    "srf srw"
)
_OTHER_STILLS = "png tif tiff webp avif gif bmp jxl jp2 j2k jpf jpx mpo psd pbm pgm ppm pnm"
STILLS = JPEG | HEIC | RAW | _suffixes(_OTHER_STILLS)
VIDEOS = _suffixes("3gp avi m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv")
SIDECAR = ".xmp"
_UNSUPPORTED = _suffixes(
    "afphoto apng bpg cur czi dcm dds dib dicom dpx emf eps exr fit fits fts gpr hdr heics icns "
    "ico insp jls jxr kra lif nd2 ndpi pcd pct pcx pict psb qoi sgi svg svs tga wdp wmf x3f xcf "
    "3g2 asf braw dv flv insv m2v mxf r3d vob"
)
"""Pictures and videos to other programs. They are listed, so that nobody waits for them."""
_STARTS = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp", re.S)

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
    touched: int = 0
    """Differs once the file has been renamed, replaced or written, even at equal size and time."""
    sidecar: int = 0
    """A stamp of its XMP sidecars; 0 if it has none."""


def suffix(name: str | Path) -> str:
    return os.path.splitext(name)[1].lower()  # noqa: PTH122 - a Path per file slows a large walk


def sidecar_names(name: str) -> tuple[str, str]:
    """`IMG.jpg.xmp`, as digiKam and darktable write it, and then Lightroom's `IMG.xmp`."""
    return name + SIDECAR, name.removesuffix(name[-len(suffix(name)) :]) + SIDECAR


def keyframe_name(file: str, seconds: float | None) -> str:
    """`clip.mp4#t=12.5`; a still picture, which has no time, goes by its file's name."""
    return file if seconds is None else f"{file}#t={seconds:.3f}".rstrip("0").removesuffix(".")


def split_name(name: str) -> tuple[str, float | None]:
    """The file that holds a picture and, for a keyframe, its time in seconds."""
    match = _KEYFRAME.fullmatch(name) if "#t=" in name else None
    return (match[1], float(match[2])) if match else (name, None)


def walk(
    folder: Path, report: Callable[[str, str], None], but: Sequence[Path] = ()
) -> Iterator[Found]:
    """Every picture and video below `folder`, in a fixed order, but for hidden ones.

    Links to folders are followed last, and only to a folder that has not been seen, so that loops
    end and a picture goes by its real path. What cannot be listed goes to `report(name, cause)`.
    No link is followed into one of the folders `but`.
    """
    pending, linked = [(str(folder), "")], list[tuple[str, str]]()
    seen = {str(parent) for parent in folder.resolve().parents}
    while pending or linked:
        directory, prefix = pending.pop() if pending else linked.pop(0)
        real = os.path.realpath(directory)
        if real in seen or any(Path(real).is_relative_to(other) for other in but):
            continue
        seen.add(real)
        below = []
        entries = list(_entries(directory, prefix, report))
        sidecars = {e.name.lower(): s for e, ending, s in entries if ending == SIDECAR}
        marks = _change_marks(directory)
        for entry, ending, status in entries:
            name = prefix + entry.name
            if not stat.S_ISDIR(status.st_mode):
                if ending != SIDECAR:
                    beside = _sidecar_stamp(entry.name, sidecars) if sidecars else 0
                    changed, number = marks.get(entry.name) or (status.st_ctime_ns, status.st_ino)
                    touched = (changed + 7919 * number) % 2**63
                    yield Found(name, status.st_size, status.st_mtime_ns, touched, beside)
            elif entry.is_symlink():
                linked.append((entry.path, f"{name}/"))
            else:
                below.append((entry.path, f"{name}/"))
        pending += reversed(below)


def _change_marks(directory: str) -> dict[str, tuple[int, int]]:
    """Each entry's time of last status change and its number, where `stat` lacks them."""
    if sys.platform == "win32":
        from tagfield.runtime.windows_files import change_marks

        return change_marks(directory)
    return {}


def _sidecar_stamp(name: str, sidecars: dict[str, os.stat_result]) -> int:
    found = (sidecars.get(each.lower()) for each in sidecar_names(name))
    return sum(each.st_size + each.st_mtime_ns + each.st_ctime_ns for each in found if each) % 2**63


def _entries(
    directory: str, prefix: str, report: Callable[[str, str], None]
) -> Iterator[tuple[os.DirEntry[str], str, os.stat_result]]:
    """The visible folders, pictures, videos and sidecars in one directory, with their suffixes."""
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
            if not (entry.is_dir() or ((wanted or ending == SIDECAR) and entry.is_file())):
                if cause := _why_left_out(entry, ending):
                    report(prefix + os.fsencode(entry.name).decode(errors="replace"), cause)
                continue
            entry.name.encode()
            status = entry.stat()
        except UnicodeEncodeError:
            shown = prefix + os.fsencode(entry.name).decode(errors="replace")
            if ending != SIDECAR:
                report(shown, "its name is not valid UTF-8; rename it")
        except OSError as error:
            if wanted:
                report(prefix + entry.name, f"the file cannot be opened ({error.strerror})")
        else:
            if not getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
                yield entry, ending, status


def _why_left_out(entry: os.DirEntry[str], ending: str) -> str:
    """Empty for what nobody would take for a picture."""
    if ending in STILLS or ending in VIDEOS:
        return "it is a link to a file that is not there" if entry.is_symlink() else ""
    if ending in _UNSUPPORTED:
        return f"{ending[1:].upper()} is not a supported format"
    # Such as `IMG_1`, or the `a.jpg_large` and `a.jpg?w=800` that browsers save.
    is_misnamed = not ending or (ending.startswith(".jp") and not ending.endswith("_original"))
    if is_misnamed and entry.is_file():
        with open(entry.path, "rb") as file:  # noqa: PTH123
            if _STARTS.match(file.read(12)):
                return "it looks like a picture, but its name does not end like one; rename it"
    return ""
