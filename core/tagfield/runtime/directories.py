"""The user's own directories. `TAGFIELD_HOME` puts all of them under one folder."""

import os
from pathlib import Path

import platformdirs


def cache_directory() -> Path:
    """For what can be built again, such as converted backbones."""
    return _directory("cache", platformdirs.user_cache_path("tagfield", appauthor=False))


def data_directory() -> Path:
    """For the writable copy of the sample, the window's settings and the log."""
    return _directory("data", platformdirs.user_data_path("tagfield", appauthor=False))


def _directory(name: str, usual: Path) -> Path:
    home = os.environ.get("TAGFIELD_HOME")
    directory = Path(home, name) if home else usual
    directory.mkdir(parents=True, exist_ok=True)
    return directory
