"""A file's identity on disk, which stays through a rename and through an edit in place."""

import ctypes
import os
import struct
import sys
from pathlib import Path

_statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None
_AT_FDCWD, _STATX_BTIME = -100, 0x800
_STATX_BYTES, _BTIME_OFFSET = 256, 80
_BITS = 2**62 - 1


def node_of(file: Path) -> int:
    """0 where the file system gives its files no number, or the file has gone.

    A deleted file's number is soon given to another, so the time of birth is part of the identity.
    Where the file system keeps none, the result is negative: see `is_certain`.
    """
    try:
        status = file.stat()
    except OSError:
        return 0
    born = _birth(file, status) if status.st_ino else 0
    return 1 + (hash((status.st_ino, born)) & _BITS) if born else -(status.st_ino & _BITS)


def is_certain(node: int) -> bool:
    """Whether no later file can have had the same identity."""
    return node > 0


def _birth(file: Path, status: os.stat_result) -> int:
    if _statx is None:
        # Windows reports the time of birth where the other systems report a change of status.
        seconds = status.st_ctime if os.name == "nt" else getattr(status, "st_birthtime", 0)
        return round(seconds * 1e6)
    # On Linux, Python's own `stat` leaves the time of birth out.
    facts = ctypes.create_string_buffer(_STATX_BYTES)
    failed = _statx(_AT_FDCWD, os.fsencode(file), 0, _STATX_BTIME, facts)
    if failed or not struct.unpack_from("I", facts)[0] & _STATX_BTIME:
        return 0
    seconds, nanoseconds = struct.unpack_from("qI", facts, _BTIME_OFFSET)
    return int(seconds * 10**9 + nanoseconds)
