"""The vectors that a person brought. They are kept beside the database, and copied to the cache."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.features.kinds import Own
from tagfield.project import Project
from tagfield.store.records import Status
from tagfield.store.snapshots import load_snapshot


@dataclass(frozen=True)
class OwnVectors:
    """It is a stored format: add to it only what has a default."""

    contents: tuple[str, ...]
    vectors: Floats
    """As they were given."""
    edition: int = 0
    """Is new when a vector is replaced, so that nothing learned from the old one stays."""

    @classmethod
    def read(cls, project: Project, kind: Own) -> Self:
        if not (path := own_path(project, kind)).exists():
            if any(project.cache.described(kind.name)):
                raise TagfieldError(f"{path} is gone. Import your features again.")
            return cls((), np.empty((0, kind.size), np.float32))
        if (kept := load_snapshot(path, cls)) is None:
            raise TagfieldError(f"{path} is damaged. Delete it, and import the features again.")
        return kept

    def by_content(self) -> dict[str, Floats]:
        return dict(zip(self.contents, self.vectors, strict=True))


def own_path(project: Project, kind: Own) -> Path:
    return project.directory / "features" / f"{kind.name}.safetensors"


def latest_own(project: Project) -> str:
    """The name of the own features that were last imported."""
    if not (kept := list((project.directory / "features").glob("own-*.safetensors"))):
        raise TagfieldError("This project has no features of your own. Import a table of them.")
    return max(kept, key=lambda path: path.stat().st_mtime_ns).stem


def supply(project: Project, kind: Own) -> int:
    """Gives the cache the vectors that it lacks. Returns how many pictures have none."""
    kept, cache = OwnVectors.read(project, kind), project.cache
    cache.use_source(kind.name, str(kept.edition))
    cached = set(cache.described(kind.name))
    if at := [at for at, content in enumerate(kept.contents) if content not in cached]:
        contents = [kept.contents[each] for each in at]
        vectors = kind.comparable(kept.vectors[at], contents)
        cache.put_vectors(kind.name, zip(contents, vectors, strict=True))
    cached.update(kept.contents)
    columns = project.pictures.columns
    return int((columns.having(Status.PRESENT) & ~columns.among("content", cached)).sum())
