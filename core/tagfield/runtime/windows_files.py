"""What Windows keeps of a file, and Python neither copies nor lists."""

import ctypes
import msvcrt
import struct
import sys
from ctypes.wintypes import DWORD, FILETIME, HANDLE
from pathlib import Path

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)
_kernel.CreateFileW.restype = HANDLE
_DACL = 4
_LIST_DIRECTORY, _SHARE_ALL, _OPEN_EXISTING, _BACKUP_SEMANTICS = 1, 7, 3, 0x02000000
_ID_BOTH_DIRECTORY_INFO = 10
_ENTRY = struct.Struct("<I28xq20xI32xq")
"""Of FILE_ID_BOTH_DIR_INFO: NextEntryOffset, ChangeTime, FileNameLength, FileId. Then the name."""


def change_marks(directory: str) -> dict[str, tuple[int, int]]:
    """By name, each entry's time of last status change and its number, in one listing.

    Python gives the time of creation and 0 for them. Empty where the file system will not say.
    """
    how = _LIST_DIRECTORY, _SHARE_ALL, None, _OPEN_EXISTING, _BACKUP_SEMANTICS, None
    handle, page = HANDLE(_kernel.CreateFileW(directory, *how)), ctypes.create_string_buffer(2**16)
    marks = {}
    while _kernel.GetFileInformationByHandleEx(handle, _ID_BOTH_DIRECTORY_INFO, page, len(page)):
        start, step = 0, 1
        while step:
            step, changed, length, number = _ENTRY.unpack_from(page, start)
            name = ctypes.wstring_at(ctypes.addressof(page) + start + _ENTRY.size, length // 2)
            marks[name], start = (changed, number), start + step
    _kernel.CloseHandle(handle)
    return marks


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
