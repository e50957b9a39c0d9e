"""Finding pictures by the folder that they lie in or below."""

import numpy as np

from tagfield.arrays import Bools
from tagfield.folders import FIRST, Folders, prefix
from tagfield.memory.present import Present
from tagfield.names import fold
from tagfield.search.query import quote


def in_folder(folders: Folders, present: Present, text: str) -> Bools:
    """`a/b` is found at any depth; `N:a/b` starts at a further folder, and `./a/b` at the first."""
    text = text.replace("\\", "/")
    name, colon, inner = text.partition(":")
    root = folders.find(name) if colon else None
    if text.partition("/")[0] == ".":
        root, inner = FIRST, text[1:]
    if root is None:
        wanted = _levels(text)
        found = [wanted != "/" and wanted in _levels(*each) for each in present.directories]
    else:
        wanted = _levels(inner)
        found = [r == root and _levels(path).startswith(wanted) for r, path in present.directories]
    return np.array([*found, False], bool)[present.folders]


def folder_query(root: str, path: str) -> str:
    """The search for just this directory of a folder, and all below it."""
    return "folder:" + quote(prefix(root) + path if root else f"./{path}".rstrip("/"))


def _levels(*parts: str) -> str:
    return "".join(f"/{fold(part).strip('/')}" for part in parts if part.strip("/")) + "/"
