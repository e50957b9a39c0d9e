"""The model files that a project goes on from. They lie beside its database: no cache."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tagfield.errors import TagfieldError
from tagfield.memory.stored import Stored

if TYPE_CHECKING:
    from tagfield.memory.model_file import ModelFile


def kept_path(project: Stored, digest: str) -> Path:
    return project.directory / "models" / f"{digest}.tagfield"


def inherited_file(project: Stored, digest: str) -> "ModelFile":
    if not (path := kept_path(project, digest)).is_file():
        raise TagfieldError(
            f"This project goes on from a model, whose copy {path} is gone. "
            "Start from that model again, or undo that step."
        )
    return _read(path)


@lru_cache(maxsize=2)
def _read(path: Path) -> "ModelFile":
    """A file is named by its content, and so never changes."""
    from tagfield.memory.model_file import ModelFile  # Loads all the models.

    return ModelFile.read(path)
