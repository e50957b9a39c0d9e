"""Copying a file on Windows with all that `shutil` leaves behind."""

import ctypes
import msvcrt
import sys
from ctypes.wintypes import DWORD, FILETIME, HANDLE
from pathlib import Path

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)
_DACL = 4


def copy_whole(path: Path, copy: Path) -> None:
    """With its attributes, its alternate streams, its time of creation and its access list."""
    _check(_kernel.CopyFileW(str(path), str(copy), True))
    created = ctypes.byref(FILETIME())
    with path.open("rb") as old, copy.open("rb+") as new:
        _check(_kernel.GetFileTime(HANDLE(msvcrt.get_osfhandle(old.fileno())), created, None, None))
        _check(_kernel.SetFileTime(HANDLE(msvcrt.get_osfhandle(new.fileno())), created, None, None))
    # Mostly both inherit their folder's list, and on a share one may have no right to set it.
    if (rights := _access_list(path)) and rights != _access_list(copy):
        _check(_security.SetFileSecurityW(str(copy), _DACL, rights))


def _access_list(path: Path) -> bytes:
    """Empty where the file system keeps none."""
    size = DWORD()
    _security.GetFileSecurityW(str(path), _DACL, None, 0, ctypes.byref(size))
    found = ctypes.create_string_buffer(size.value)
    if size.value:
        _check(_security.GetFileSecurityW(str(path), _DACL, found, size, ctypes.byref(size)))
    return found.raw


def _check(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
