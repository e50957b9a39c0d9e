"""The files that are still to be read, handed out in the order in which they are wanted."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from tagfield.arrays import Bools
from tagfield.imaging.files import split_name
from tagfield.project import Project
from tagfield.runtime.foreground import politely
from tagfield.store.records import Picture, Status


class Pending:
    """Only the pictures of the files under way are held: there may be a million to come."""

    def __init__(self, project: Project, lacking: Bools, with_vectors: Bools) -> None:
        """Both are by picture id."""
        self._project, self._waiting, self._with_vectors = project, lacking.copy(), with_vectors
        self._frames: defaultdict[str, list[int]] = defaultdict(list)
        columns = project.pictures.columns
        timed = columns.containing("name", "#t=")[: len(lacking)]
        for picture in columns.where(lacking & timed):
            self._frames[split_name(picture.path)[0]].append(picture.id)
        self._count = int((lacking & ~timed).sum()) + len(self._frames)
        self.under_way: dict[str, list[Picture]] = {}
        """By file, the pictures that the project had for it when it was handed out."""

    def __len__(self) -> int:
        """The files, as they were at the start."""
        return self._count

    def has_vector(self, name: str) -> bool:
        """Whether a file under way lacks only its regions."""
        return bool(self._with_vectors[self.under_way[name][0].id])

    def names(self, first: Callable[[], Iterable[int]]) -> Iterator[str]:
        """What `first` names at that moment; then files with decisions, which training awaits."""
        ids, waiting = np.flatnonzero(self._waiting), self._waiting
        decisions = map(self._project.catalog.decisions_on, politely(ids.data))
        is_undecided = ~np.fromiter(map(bool, decisions), bool, len(ids))
        for picture in ids[np.argsort(is_undecided, kind="stable")].data:
            while waiting[picture]:
                urgent = (each for each in first() if each < len(waiting) and waiting[each])
                yield from self._hand_out(next(urgent, picture))

    def _hand_out(self, picture: int) -> Iterator[str]:
        """Nothing, if a scan has meanwhile found the file gone, or stacked it."""
        pictures = self._project.pictures
        name = split_name(pictures[picture].path)[0]
        ids = sorted({picture, *self._frames.get(name, ())})
        known = [pictures[each] for each in ids if self._waiting[each]]
        self._waiting[ids] = False
        is_wanted = all(each.status in (Status.PRESENT, Status.UNREADABLE) for each in known)
        if is_wanted and name not in self.under_way:
            self.under_way[name] = known
            yield name
