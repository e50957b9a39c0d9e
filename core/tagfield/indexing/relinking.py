"""Deciding which of the files found is which of the pictures known."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from posixpath import basename

from tagfield.imaging.digest import Identity
from tagfield.imaging.files import Found, keyframe_name, split_name
from tagfield.project import Project
from tagfield.store.records import Picture, Status


@dataclass(frozen=True, eq=False)
class Record:
    """What the project knows of one file: a picture, or the keyframes of a video."""

    file: Found
    digest: str
    """Empty for a file that was never read."""
    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Link:
    record: Record
    file: Found
    identity: Identity | None

    @property
    def is_moved(self) -> bool:
        return self.file.name != self.record.file.name

    @property
    def is_intact(self) -> bool:
        return self.identity is not None and self.identity.digest == self.record.digest

    @property
    def is_changed(self) -> bool:
        return not self.is_intact and not self.is_moved

    def pictures(self) -> Iterator[Picture]:
        """The record's pictures at their new place. A changed one is to be read again."""
        for picture in self.record.pictures:
            yield picture._replace(
                path=keyframe_name(self.file.name, split_name(picture.path)[1]),
                status=Status.PRESENT if picture.status == Status.MISSING else picture.status,
                size=self.file.size,
                modified=self.file.modified,
                content=picture.content if self.is_intact else "",
                problem=picture.problem if self.is_intact else "",
                taken=(self.identity and self.identity.taken) or picture.taken,
            )


def records_of(pictures: Iterable[Picture]) -> list[Record]:
    """Those that were present until now come first, and so have first claim to a file."""
    grouped: defaultdict[tuple[Found, str], list[Picture]] = defaultdict(list)
    for picture in sorted(pictures, key=lambda picture: picture.status == Status.MISSING):
        file = Found(split_name(picture.path)[0], picture.size, picture.modified)
        grouped[file, split_name(picture.content)[0]].append(picture)
    return [Record(file, digest, members) for (file, digest), members in grouped.items()]


def link_files(
    records: Sequence[Record], files: Sequence[Found], identities: Mapping[str, Identity]
) -> tuple[list[Link], list[Record]]:
    """Pairs records with files, on the surest evidence first. Also gives the records left over.

    Content counts before the path, so that renumbered files keep their own keywords.
    """
    if not records:
        return [], []
    stamps = Counter(file[1:] for file in files)
    recorded_stamps = Counter(record.file[1:] for record in records)

    def unread_stamp(file: Found) -> Hashable:
        return file[1:] if stamps[file[1:]] == recorded_stamps[file[1:]] == 1 else None

    pairing = _Pairing(records, files, identities)
    pairing.match(lambda file, digest: digest and (digest, file.name))
    pairing.match(lambda file, digest: digest and (digest, basename(file.name)))
    pairing.match(lambda _, digest: digest)
    # Without a digest, a size and time that nothing else shares is all there is to go by.
    pairing.match(lambda file, _: unread_stamp(file), lambda record: not record.digest)
    pairing.match(lambda file, _: file.name)
    return pairing.links, list(pairing.records)


class _Pairing:
    def __init__(
        self, records: Sequence[Record], files: Sequence[Found], identities: Mapping[str, Identity]
    ) -> None:
        self.links: list[Link] = []
        self.records = dict.fromkeys(records)
        self._files = dict.fromkeys(files)
        self._identities = identities

    def match(
        self,
        key: Callable[[Found, str], Hashable],
        applies: Callable[[Record], bool] = lambda record: True,
    ) -> None:
        """Links what is still free and has the same `key(file, digest)`, unless that is empty."""
        waiting: defaultdict[Hashable, list[Record]] = defaultdict(list)
        for record in reversed(self.records):
            if applies(record) and (value := key(record.file, record.digest)):
                waiting[value].append(record)
        for file in list(self._files):
            identity = self._identities.get(file.name)
            if claimants := waiting.get(key(file, identity.digest if identity else "")):
                record = claimants.pop()
                self.links.append(Link(record, file, identity))
                del self.records[record], self._files[file]


def save_making_room(project: Project, pictures: Sequence[Picture]) -> None:
    """Saves pictures. A missing file whose name is taken over waits under a name of its own."""
    saved = {picture.id: picture for picture in pictures if picture.id}
    taken = {
        split_name(picture.path)[0]
        for picture in pictures
        if (holder := project.pictures.at(picture.path))
        and holder.id != picture.id
        and saved.get(holder.id, holder).path == picture.path
    }
    if taken:
        after = [saved.get(picture.id, picture) for picture in project.pictures]
        saved |= {picture.id: picture for picture in _moved_aside(after, taken)}
    project.pictures.save([*saved.values(), *(picture for picture in pictures if not picture.id)])


def _moved_aside(pictures: Sequence[Picture], taken: set[str]) -> Iterator[Picture]:
    in_use = {split_name(picture.path)[0] for picture in pictures}
    for picture in pictures:
        file, seconds = split_name(picture.path)
        if file in taken and picture.status == Status.MISSING:
            names = (f"{file} (replaced {number})" for number in count(1))
            free = next(name for name in names if name not in in_use)
            yield picture._replace(path=keyframe_name(free, seconds))
