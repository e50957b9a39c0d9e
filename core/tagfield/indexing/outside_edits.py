"""Noticing the keywords that another program has changed in a sidecar or a picture."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from operator import attrgetter

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.errors import TagfieldError
from tagfield.formats.keyword_counts import count_keywords
from tagfield.formats.sidecars import Sidecars
from tagfield.imaging.files import split_name
from tagfield.indexing.stacking import pictures_by_path
from tagfield.names import fold
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.foreground import give_way, politely
from tagfield.store.records import (
    Decision,
    Disagreement,
    DisagreementKind,
    Picture,
    Source,
    State,
    Status,
)

STAMPED = ("size", "modified", "touched", "sidecar")
_BATCH = 500
_WATCHED_AT_ONCE = 10_000
_STAMPS = """
    SELECT json_group_array(picture), json_group_array(stamp) FROM last_read
    WHERE picture >= ? AND picture < ?
"""
_STAGE = "Reading the files' own keywords"

Files = dict[str, Mapping[str, int]]
"""By place, in how many fields a picture's file or one of its sidecars has each keyword."""


def notice_outside_edits(project: Project, progress: Progress = silent) -> int:
    """Read the files that the last scan found changed. Returns how many changes now wait."""
    columns = project.pictures.columns
    is_stale = _stored_stamps(project, len(columns)) != columns.computed(keywords_stamp, *STAMPED)
    is_stale &= columns.having(Status.PRESENT, Status.STACKED) & ~columns.under(project.offline())
    stale, noticed = np.flatnonzero(is_stale), 0
    directories = columns.mapped("head", lambda head: hash(fold(head)), np.int64)
    for start in range(0, len(stale), _WATCHED_AT_ONCE):
        some = stale[start : start + _WATCHED_AT_ONCE]
        with closing(Watch(project, np.isin(directories, directories[some]))) as watch:
            for number, picture in enumerate(politely(some.tolist()), start):
                progress(_STAGE, number, len(stale))
                watch.look(columns.picture(picture))
        noticed += watch.noticed
    return noticed


def _stored_stamps(project: Project, count: int) -> Ints:
    stamps = np.zeros(count, np.int64)
    for start in range(0, count, _WATCHED_AT_ONCE):
        give_way()
        (lists,) = project.database.rows(_STAMPS, (start, min(start + _WATCHED_AT_ONCE, count)))
        pictures, stored = map(json.loads, lists)
        stamps[pictures] = stored
    return stamps


class Watch:
    """Compares files with how they were when last read or written. A first look only remembers."""

    def __init__(self, project: Project, among: Bools | None = None) -> None:
        """`among` flags whole directories, if it is not to watch them all."""
        self._project = project
        self._pictures = pictures_by_path(project, missing=False, among=among)
        self._sidecars = Sidecars(project.folders, self._pictures)
        self._read: dict[int, tuple[int, Files]] = {}
        self._changes: list[tuple[int, str, str, State]] = []
        self.noticed = 0

    def look(self, picture: Picture) -> None:
        if len(self._read) >= _BATCH and not self._changes:
            self.close()
        before = self._last_read(picture)
        now, stamp = dict(before or {}), keywords_stamp(*attrgetter(*STAMPED)(picture))
        for file in self._files(picture):
            place = _place(picture, file)
            try:
                now[place] = count_keywords(self._project.file(file))
            except TagfieldError:  # Damaged, which is no removal. An import says what is wrong.
                continue
            except OSError:
                stamp = 0
                continue
            if before is not None:
                owner = self._pictures.get(picture.path, picture.id)
                changes = _differences(before, place, now[place])
                self._changes += [(owner, file, *change) for change in changes]
        self._read[picture.id] = stamp, now

    @contextmanager
    def writing(self, picture: Picture, file: str, changed: Iterable[str]) -> Iterator[None]:
        """What the block writes is ours. What has changed before it is noticed first.

        Until `close`, the `changed` keywords are stored as known and in no field. So after a kill
        on either side of the writing, neither their coming nor their going is news.
        """
        self.look(picture)
        if (stored := self._stored(picture)) is not None:
            place = _place(picture, file)
            either = {**_before(stored, place), **dict.fromkeys(changed, 0)}
            self._store({picture.id: (0, stored | {place: either})})
        yield
        with suppress(TagfieldError, OSError):
            counts = count_keywords(self._project.file(file))
            self._read[picture.id][1][_place(picture, file)] = counts

    def close(self) -> None:
        """Store what has been seen. The changes go first, so that a kill in between loses none."""
        if self._changes:
            with self._project.edit("Notice keywords that another program changed") as edit:
                for picture, file, text, state in self._changes:
                    keyword, is_confirmed = self._standing(picture, text)
                    waits = edit.catalog.get("disagreements", (picture, keyword)) or ()
                    if is_confirmed != (state == State.CONFIRMED):
                        theirs = Decision(state, Source.IMPORTED, "", edit.signature.time)
                        origin = file.rpartition("/")[2]
                        kind = DisagreementKind.OUTSIDE
                        edit.put_disagreement(
                            Disagreement(picture, keyword, kind, origin, "", theirs)
                        )
                    elif DisagreementKind.OUTSIDE in waits[:1]:  # They have changed it back.
                        edit.put("disagreements", (picture, keyword), None)
                self.noticed += sum(change.new is not None for change in edit.changes())
        if self._read:
            self._store(self._read)
        self._read, self._changes = {}, []

    def _store(self, read: Mapping[int, tuple[int, Files]]) -> None:
        rows = [(picture, stamp, json.dumps(files)) for picture, (stamp, files) in read.items()]
        with self._project.database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO last_read VALUES (?, ?, ?)", rows)

    def _standing(self, picture: int, text: str) -> tuple[int | str, bool]:
        """The keyword, or the text if there is none, and whether it is confirmed here."""
        keyword = None
        with suppress(TagfieldError):
            keyword = self._project.vocabulary.find(text)
        is_confirmed = self._project.catalog.states(picture).get(keyword or 0) == State.CONFIRMED
        return keyword or text, is_confirmed

    def _files(self, picture: Picture) -> Iterable[str]:
        file, _ = split_name(picture.path)
        owners = dict.fromkeys((picture.path, file))
        return [file, *(s for name in owners for s in self._sidecars.existing(name, ".xmp"))]

    def _last_read(self, picture: Picture) -> Files | None:
        return self._read[picture.id][1] if picture.id in self._read else self._stored(picture)

    def _stored(self, picture: Picture) -> Files | None:
        query = "SELECT files FROM last_read WHERE picture = ?"
        rows = self._project.database.rows(query, (picture.id,))
        return json.loads(rows[0][0]) if rows else None


def keywords_stamp(*facts: int) -> int:
    """Of a picture's `STAMPED` fields."""
    return 1 + zlib.crc32(repr(facts).encode())


def _place(picture: Picture, file: str) -> str:
    """Which of the picture's files it is, in a word that outlasts a renaming."""
    own, _ = split_name(picture.path)
    places = {fold(f"{picture.path}.xmp"): "frame", fold(f"{own}.xmp"): "name", fold(own): "inside"}
    return places.get(fold(file), "stem")


def _before(files: Files, place: str) -> Mapping[str, int]:
    """A new sidecar starts from what the picture's other files have."""
    return files.get(place, {keyword: 0 for counts in files.values() for keyword in counts})


def _differences(before: Files, place: str, now: Mapping[str, int]) -> Iterator[tuple[str, State]]:
    """Many programs edit one field only, so a keyword that has left any has been removed."""
    old = _before(before, place)
    known, present = set(map(fold, old)), Counter({fold(k): n for k, n in now.items()})
    yield from ((k, State.UNKNOWN) for k, count in old.items() if present[fold(k)] < count)
    yield from ((k, State.CONFIRMED) for k in now if fold(k) not in known)
