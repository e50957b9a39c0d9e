"""A Windows shortcut, written by the shell's own `IShellLinkW`.

PowerShell could do it in fewer lines, but is often locked on an institution's computers.
"""

import ctypes
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from uuid import UUID

assert sys.platform == "win32"

_SHELL_LINK = UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_IN_PROCESS = 1

# Each method's place in its interface's table.
_QUERY_INTERFACE, _RELEASE = 0, 2
_SET_DESCRIPTION, _SET_ARGUMENTS, _SET_ICON_LOCATION, _SET_PATH = 7, 11, 17, 20
_SAVE = 6


def write_shortcut(path: Path, program: Path, arguments: str, icon: Path, purpose: str) -> None:
    """A step that fails raises `OSError`."""
    link, file = ctypes.c_void_p(), ctypes.c_void_p()
    with ExitStack() as afterwards:
        ctypes.oledll.ole32.CoInitialize(None)
        afterwards.callback(ctypes.windll.ole32.CoUninitialize)
        create = ctypes.oledll.ole32.CoCreateInstance
        create(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK, ctypes.byref(link))
        afterwards.callback(_call, link, _RELEASE)
        _call(link, _SET_PATH, str(program))
        _call(link, _SET_ARGUMENTS, arguments)
        _call(link, _SET_ICON_LOCATION, str(icon), 0)
        _call(link, _SET_DESCRIPTION, purpose)
        _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(file))
        afterwards.callback(_call, file, _RELEASE)
        _call(file, _SAVE, str(path), True)


def _call(interface: ctypes.c_void_p, place: int, *arguments: Any) -> None:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    signature = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * (1 + len(arguments)))
    signature(table[place])(interface, *arguments)
