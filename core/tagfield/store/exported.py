"""What exports have done to sidecars and pictures, so that the next one can take it back.

It describes files, which do not go back in time when a backup replaces the database. So it is a
file of its own: JSON Lines, in which a later line overrules an earlier one.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from filelock import FileLock, Timeout

from tagfield.errors import TagfieldError
from tagfield.runtime.atomic import replacing
from tagfield.store.database import Database
from tagfield.store.pictures import Pictures
from tagfield.store.records import Picture

FILE_NAME = "exported.jsonl"


class Difference(NamedTuple):
    """How the keywords of a file differ from those that it would have without any export."""

    added: Sequence[str] = ()
    taken: Sequence[str] = ()


class Ledger:
    """Goes by picture, so it follows a move. A `place` is one of the picture's files."""

    def __init__(self, file: TextIO, database: Database, pictures: Pictures) -> None:
        self._file, self._pictures = file, pictures
        self._differences: dict[tuple[int, str], Difference] = {}
        self._format_1 = dict(database.rows("SELECT file, keywords FROM exported"))
        file.seek(0)
        for line in file:
            with suppress(ValueError, TypeError):  # A kill may have cut a line short.
                picture, path, content, place, added, taken = json.loads(line)
                if (owner := self._owner(picture, path, content)) is not None:
                    self._differences[owner, place] = Difference(added, taken)

    def get(self, picture: Picture, place: str, file: str) -> Difference:
        """`file` is the name by which format 1 knew the place."""
        if (picture.id, place) not in self._differences and file in self._format_1:
            return Difference(json.loads(self._format_1[file]))
        return self._differences.get((picture.id, place), Difference())

    def put(self, picture: Picture, place: str, difference: Difference) -> None:
        self._differences[picture.id, place] = difference
        self._file.write("\n" + self._line(picture.id, place))
        self._file.flush()

    @contextmanager
    def writing(
        self, picture: Picture, place: str, old: Difference, new: Difference
    ) -> Iterator[None]:
        """Both hold while the block writes the file, so a kill on either side loses nothing."""
        self.put(picture, place, Difference([*old.added, *new.added], [*old.taken, *new.taken]))
        os.fsync(self._file.fileno())
        try:
            yield
        except (TagfieldError, OSError):
            self.put(picture, place, old)
            raise
        self.put(picture, place, new)

    def lines(self) -> Iterator[str]:
        return (self._line(picture, place) for picture, place in self._differences)

    def _line(self, picture: int, place: str) -> str:
        record = self._pictures[picture]
        difference = self._differences[picture, place]
        return json.dumps([picture, record.path, record.content, place, *difference])

    def _owner(self, picture: int, path: str, content: str) -> int | None:
        """A database that was recovered from a backup has numbered its newer pictures anew."""
        numbered = None
        with suppress(KeyError):
            numbered = self._pictures[picture]
        named = self._pictures.at(path)
        for candidate in (numbered, named):
            if candidate and content and candidate.content == content:
                return candidate.id
        return found.id if (found := numbered or named) else None


@contextmanager
def open_ledger(directory: Path, database: Database, pictures: Pictures) -> Iterator[Ledger]:
    """For one export at a time."""
    path = directory / FILE_NAME
    try:
        lock = FileLock(path.with_suffix(".lock")).acquire(timeout=0)
    except Timeout:
        raise TagfieldError("Another export is writing beside these pictures. Try again.") from None
    with lock:
        with path.open("a+", encoding="ascii", errors="replace") as file:
            ledger = Ledger(file, database, pictures)
            yield ledger
        with replacing(path) as draft:
            draft.write_text("\n".join(ledger.lines()), encoding="ascii")
