"""A project's folders, and how a file in one of them is named.

The first folder's name is empty, and its files go by their path in it. Those of a further folder
`N` are named `N:path/in/it.jpg`.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.names import fold

FIRST = ""
MAX_NAME_LENGTH = 60
_NOT_IN_A_NAME = re.compile(r'[:/\\|"*?<>#\x00-\x1f\ud800-\udfff]')


def prefix(root: str) -> str:
    """What the names of a folder's files begin with."""
    return root and f"{root}:"


@dataclass(frozen=True)
class Folders:
    first: Path
    further: Mapping[str, Path] = field(default_factory=dict)

    def __iter__(self) -> Iterator[tuple[str, Path]]:
        """Each with its name."""
        return iter([(FIRST, self.first), *self.further.items()])

    def __getitem__(self, root: str) -> Path:
        return self.further[root] if root else self.first

    def __truediv__(self, name: str) -> Path:
        root, inner = self.split(name)
        return self[root] / inner

    def split(self, name: str) -> tuple[str, str]:
        """The folder that a file is in, and its path there."""
        root, colon, inner = name.partition(":")
        return (root, inner.lstrip("/")) if colon and root in self.further else (FIRST, name)

    def name_of(self, file: Path) -> str | None:
        """None for a path that is in none of the folders."""
        for root, folder in self:
            if file.is_relative_to(folder):
                return prefix(root) + file.relative_to(folder).as_posix()
        return None

    def as_path(self, name: str) -> str:
        """What another program can open from the first folder: absolute in a further one."""
        return (self / name).as_posix() if self.split(name)[0] else name

    def find(self, name: str) -> str | None:
        """The further folder of that name, in any letter case."""
        return next((root for root in self.further if fold(root) == fold(name)), None)


def checked_name(name: str) -> str:
    name = name.strip()
    if not name.strip(".") or len(name) > MAX_NAME_LENGTH:
        raise TagfieldError(f"A folder needs a name of 1 to {MAX_NAME_LENGTH} characters.")
    if found := _NOT_IN_A_NAME.search(name):
        raise TagfieldError(f"A folder's name cannot hold {found[0]!a}. Choose another.")
    return name


def name_for(folder: Path) -> str:
    """A name to offer, with room for a number after it."""
    name = _NOT_IN_A_NAME.sub("", folder.name or folder.drive)
    return name[: MAX_NAME_LENGTH - 4].strip(". ") or "folder"
