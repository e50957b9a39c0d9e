"""Listing the files in those of a project's folders that are there."""

from array import array
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.folders import Folders, prefix
from tagfield.imaging.files import Found, split_name, walk
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.row_sets import hashes_among
from tagfield.runtime.child import Child
from tagfield.runtime.drives import is_away
from tagfield.runtime.foreground import politely
from tagfield.stamps import mixed
from tagfield.store.columns import Columns
from tagfield.store.picture_rows import text_hash
from tagfield.store.records import Picture, Status

_APART_FROM = 5000
"""Pictures. A walk gives up the interpreter's lock at each file, and beside a busy window waits for
it each time."""

_FACTS = ("path_hash", *Found._fields[1:])


class Walk(NamedTuple):
    """An object for each file would be slow to pass between processes, and to free."""

    names: bytearray
    """End to end."""
    facts: Ints
    """(files, 6) Where its name ends, and its `_FACTS`."""
    problems: dict[str, str]
    """The cause for what was left out."""

    def without_unchanged(
        self, columns: Columns, pictures: Bools
    ) -> tuple[list[Picture], dict[str, Found]]:
        """The `pictures` and the files by name, less the pairs that are just as they were."""
        ours, theirs = mixed(*map(columns.__getitem__, _FACTS)), mixed(*self.facts.T[1:])
        is_there = pictures & ~columns.having(Status.MISSING) & hashes_among(ours, theirs)
        others = list(columns.where(pictures & ~is_there))
        named = np.array([text_hash(split_name(each.path)[0]) for each in politely(others)], int)
        is_wanted = ~hashes_among(theirs, ours[is_there]) | hashes_among(self.facts[:, 1], named)
        files = map(self._file, politely(np.flatnonzero(is_wanted).data))
        return others, {file.name: file for file in files}

    def _file(self, at: int) -> Found:
        end, _, *facts = self.facts[at].tolist()
        return Found(self.names[self.facts.item(at - 1, 0) if at else 0 : end].decode(), *facts)


def list_files(project: Project, apart: bool, progress: Progress) -> Walk:
    taken = project.pictures.roots() | project.folders.further.keys()
    if not apart or len(project.pictures) < _APART_FROM:
        return _walk(project.folders, taken, progress)
    with Child() as child:
        return child.run(_walk, project.folders, taken, progress=progress)


def _walk(folders: Folders, taken: set[str], progress: Progress) -> Walk:
    """`taken` are the names that further folders have or had."""
    names, facts, count, problems = bytearray(), array("q"), 0, dict[str, str]()
    for root, folder in folders:
        if is_away(folder, had_files=False):
            continue
        others = [place for other, place in folders if other != root]
        start, mistakable = prefix(root), () if root else tuple(map(prefix, taken))
        causes: dict[str, str] = {}
        for file in walk(folder, causes.__setitem__, others):
            if count % 200 == 0:
                progress("Finding pictures", count, 0)
            if file.name.startswith(mistakable):
                causes[file.name] = "its name begins like those in a further folder; rename it"
            else:
                names += (start + file.name).encode()
                facts.extend((len(names), text_hash(start + file.name), *file[1:]))
                count += 1
        problems |= {start + name: cause for name, cause in causes.items()}
    return Walk(names, np.frombuffer(facts, np.int64).reshape(count, 1 + len(_FACTS)), problems)
