"""Telling the folder of a drive that is not plugged in from one that is merely new."""

import os
from pathlib import Path

from tagfield.errors import TagfieldError

_MOUNT_POINTS = ("/mnt/*", "/Volumes/*", "/media/*", "/media/*/*", "/run/media/*", "/run/media/*/*")


class Unplugged(TagfieldError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"The folder {folder} is not there. Is its drive plugged in?")


def require_drive(folder: Path) -> None:
    """Refuse a folder that would lie on a missing drive, before anything makes it.

    A file made there would seem saved, and be hidden by the drive when that returns.
    """
    folder = folder.absolute()
    is_on_a_drive = False
    for each in (*reversed(folder.parents), folder):
        is_on_a_drive |= each != each.parent and os.path.ismount(each)
        is_mount_point = not is_on_a_drive and any(map(each.match, _MOUNT_POINTS))
        if not each.exists():
            if is_mount_point or each.is_symlink() or each == each.parent:
                raise Unplugged(each)
            return
        if is_mount_point and is_empty(each):
            raise Unplugged(each)


def is_away(folder: Path, *, had_files: bool) -> bool:
    """Whether a folder's drive seems to be unplugged."""
    try:
        is_left_behind = had_files and is_empty(folder) and not os.path.ismount(folder)
        return is_left_behind or not folder.is_dir()
    except OSError:  # As from a network drive that has stopped answering.
        return True


def is_empty(folder: Path) -> bool:
    """As is the folder that an unmounted drive leaves behind."""
    return folder.is_dir() and not any(folder.iterdir())
