"""Handing freed memory back to the system."""

import ctypes
import sys


def release_freed() -> None:
    """glibc keeps what a thread frees for that thread alone: 400 MB after a large training."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
