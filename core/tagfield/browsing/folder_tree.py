"""A project's folders, and the directories in them, with how many pictures each holds."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tagfield.names import natural
from tagfield.project import Project


@dataclass(frozen=True)
class Folder:
    """One of a project's folders, from `Collection.folders`.

    >>> pictures.folders()[0].offline
    False
    """

    name: str
    """What its pictures' names begin with, before the colon. Empty for the first folder."""
    path: Path
    pictures: int
    offline: bool


def list_folders(project: Project) -> list[Folder]:
    """The first, and then the further ones by name."""
    counts, away = directory_counts(project), folders_away(project)
    folders = sorted(project.folders, key=lambda each: natural(each[0]))
    return [Folder(root, place, counts.get((root, ""), 0), root in away) for root, place in folders]


def folders_away(project: Project) -> frozenset[str]:
    """Those that are offline, or the only one if it is not there."""
    return frozenset(project.offline() | (set() if project.folder.is_dir() else {""}))


def directory_counts(project: Project) -> dict[tuple[str, str], int]:
    """By a folder's name and a path in it, the pictures there and below. The top's path is ""."""
    present, counts = project.present(), Counter[tuple[str, str]]()
    own = np.bincount(present.folders[present.ids]).tolist()
    for (root, path), count in zip(present.directories, own, strict=True):
        levels = path.split("/") if path else []
        for depth in range(len(levels) + 1):
            counts[root, "/".join(levels[:depth])] += count
    return dict(counts)
