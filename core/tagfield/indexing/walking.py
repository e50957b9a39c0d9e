"""Listing the files in those of a project's folders that are there."""

import numpy as np

from tagfield.arrays import Ints
from tagfield.folders import Folders, prefix
from tagfield.imaging.files import walk
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.runtime.child import Child
from tagfield.runtime.drives import is_away

_APART_FROM = 5000
"""Pictures. A walk gives up the interpreter's lock at each file, and beside a busy window waits for
it each time."""

Walk = tuple[list[str], Ints, dict[str, str]]
"""The files' names, the rest of each `Found` (files, 4), and the cause for what was left out.
An object for each file would be slow to pass between processes, and to free."""


def list_files(project: Project, apart: bool, progress: Progress) -> Walk:
    taken = project.pictures.roots() | project.folders.further.keys()
    if not apart or len(project.pictures) < _APART_FROM:
        return _walk(project.folders, taken, progress)
    with Child() as child:
        return child.run(_walk, project.folders, taken, progress=progress)


def _walk(folders: Folders, taken: set[str], progress: Progress) -> Walk:
    """`taken` are the names that further folders have or had."""
    names: list[str] = []
    facts, problems = [], dict[str, str]()
    for root, folder in folders:
        if is_away(folder, had_files=False):
            continue
        others = [place for other, place in folders if other != root]
        start, mistakable = prefix(root), () if root else tuple(map(prefix, taken))
        causes: dict[str, str] = {}
        for file in walk(folder, causes.__setitem__, others):
            if len(names) % 200 == 0:
                progress("Finding pictures", len(names), 0)
            if file.name.startswith(mistakable):
                causes[file.name] = "its name begins like those in a further folder; rename it"
            else:
                names.append(start + file.name)
                facts.append(file[1:])
        problems |= {start + name: cause for name, cause in causes.items()}
    return names, np.array(facts, np.int64), problems
