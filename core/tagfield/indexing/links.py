"""A picture as the project last knew it, a file as a scan finds it, and a link between the two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

from tagfield.imaging.files import keyframe_name, split_name
from tagfield.project import Project
from tagfield.store.catalog import Catalog
from tagfield.store.records import Picture, Status

NO_FILE = -1
"""The size of a keyframe that its video no longer has, so that no scan takes it for present."""


class Likeness(Enum):
    """How a file compares with a picture that has other content."""

    ALIKE = auto()
    LOOKALIKE = auto()
    """Alike, but taken at another time, as the frames of a camera trap are."""
    UNLIKE = auto()
    """Unlike, or there is nothing to compare."""
    ANOTHER = auto()
    """Unlike, and taken at another time."""
    UNREADABLE = auto()


class Sighting(NamedTuple):
    """A file that is not simply where and as it was. The first five are those of `Found`."""

    name: str
    size: int
    modified: int
    touched: int
    sidecar: int
    node: int
    digest: str
    """Empty if the file cannot be read, or no picture is sought."""
    is_trusted: bool
    """Taken to be unchanged without being read."""
    root: str = ""

    @property
    def size_and_time(self) -> tuple[int, int]:
        return self.size, self.modified

    def as_file_of(self, picture: Picture) -> Picture:
        return picture._replace(
            path=keyframe_name(self.name, split_name(picture.path)[1]),
            root=self.root,
            size=self.size,
            modified=self.modified,
            touched=self.touched,
            sidecar=self.sidecar,
            node=self.node,
            noted=picture.noted if self.is_trusted else 0,
        )


@dataclass(frozen=True, eq=False)
class Record:
    """What the project knows of one file: a picture, or the keyframes of a video."""

    name: str
    size_and_time: tuple[int, int]
    node: int
    digest: str
    """Empty for a file that was never read."""
    pictures: Sequence[Picture]
    decided: Sequence[int]
    """The ids of those about which a person has decided anything."""

    @property
    def was_missing(self) -> bool:
        return self.pictures[0].status == Status.MISSING

    @property
    def is_at_stake(self) -> bool:
        """Whether it is worth, and possible, to compare a file with it."""
        return bool(self.decided and self.digest)

    @property
    def is_video(self) -> bool:
        return self.pictures[0].path != self.name

    @property
    def has_file(self) -> bool:
        return self.size_and_time[0] != NO_FILE


class Link(NamedTuple):
    record: Record
    file: Sighting

    @property
    def is_moved(self) -> bool:
        return self.file.name != self.record.name

    @property
    def is_intact(self) -> bool:
        if self.record.digest:
            return self.file.digest == self.record.digest
        return self.file.size_and_time == self.record.size_and_time

    @property
    def is_changed(self) -> bool:
        return not self.is_intact and not self.is_moved

    def pictures(self) -> Iterator[Picture]:
        """The record's pictures at their new place. A changed one is to be read again."""
        for picture in self.record.pictures:
            yield self.file.as_file_of(picture)._replace(
                status=Status.PRESENT if picture.status == Status.MISSING else picture.status,
                content=picture.content if self.is_intact else "",
                problem=picture.problem if self.is_intact else "",
            )


def is_decided(catalog: Catalog, picture: int) -> bool:
    """Whether a person has decided anything about the picture."""
    has_marks = any(picture in each for each in (catalog.done, catalog.held_out, catalog.splits))
    return has_marks or bool(catalog.decisions_on(picture) or catalog.get("dates", (picture,)))


def records_of(pictures: Iterable[Picture], catalog: Catalog) -> list[Record]:
    """Those that were present until now come first, and so have first claim to a file."""
    grouped: defaultdict[tuple[str, tuple[int, int], int, str], list[Picture]] = defaultdict(list)
    for each in sorted(pictures, key=lambda picture: picture.status == Status.MISSING):
        name, digest = split_name(each.path)[0], split_name(each.content)[0]
        grouped[name, (each.size, each.modified), each.node, digest].append(each)
    return [
        Record(*file, members, [each.id for each in members if is_decided(catalog, each.id)])
        for file, members in grouped.items()
    ]


def save_making_room(
    project: Project, pictures: Sequence[Picture], names: Iterable[str] = ()
) -> None:
    """Saves pictures. A missing file whose name is taken over waits under a name of its own.

    `names` are further names of files that are taken over.
    """
    saved = {picture.id: picture for picture in pictures if picture.id}
    taken = {*names} | {
        split_name(picture.path)[0]
        for picture in pictures
        if (holder := project.pictures.at(picture.path))
        and holder.id != picture.id
        and saved.get(holder.id, holder).path == picture.path
    }
    if taken:
        saved |= {picture.id: picture for picture in _moved_aside(project, saved, taken)}
    project.pictures.save([*saved.values(), *(picture for picture in pictures if not picture.id)])


def _moved_aside(project: Project, saved: dict[int, Picture], taken: set[str]) -> Iterator[Picture]:
    columns = project.pictures.columns
    matters = columns.containing("name", " (replaced ")
    matters |= columns.having(Status.MISSING)
    pictures = (
        {each.id: each for each in columns.where(matters & columns.listed)} | saved
    ).values()
    in_use = {split_name(picture.path)[0] for picture in pictures}
    for picture in pictures:
        file, seconds = split_name(picture.path)
        if file in taken and picture.status == Status.MISSING:
            names = (f"{file} (replaced {number})" for number in count(1))
            free = next(name for name in names if name not in in_use)
            yield picture._replace(path=keyframe_name(free, seconds))
