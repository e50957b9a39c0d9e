"""Marks for tests that need what some system lacks."""

import ctypes
import sys

import pytest

ON_WINDOWS = sys.platform == "win32"

needs_links = pytest.mark.skipif(ON_WINDOWS, reason="links need a privilege on Windows")
needs_birth_times = pytest.mark.skipif(
    ON_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version"),
    reason="Wine gives a file's time of change for that of its creation",
)
