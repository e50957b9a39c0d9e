"""Keeping glibc from sitting on freed memory. Other systems' allocators need no such help."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_freed() -> None:
    """Call before most threads start. Each would keep what it frees for itself, and a window has
    twenty: that is 500 MB with a million pictures.
    """
    _call("mallopt", _M_ARENA_MAX, 1)


def release_freed() -> None:
    """Hand it back to the system: 400 MB after a large training."""
    _call("malloc_trim", ctypes.c_size_t(0))


def _call(name: str, *arguments: object) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
