"""Telling a lossless export of this project, which restores, from a colleague's, which merges."""

import hashlib
from pathlib import Path

from tagfield.project import Project

_FILE = "exports.sha256"


def remember_export(project: Project, path: Path) -> None:
    with (project.directory / _FILE).open("a", encoding="ascii") as file:
        file.write(f"{_digest(path)}\n")


def is_own_export(project: Project, path: Path) -> bool:
    written = project.directory / _FILE
    return written.exists() and _digest(path).encode() in written.read_bytes()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
