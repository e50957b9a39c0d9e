"""An open project: the one thing that every workflow takes."""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from tagfield.errors import TagfieldError
from tagfield.store.backups import Backups
from tagfield.store.captures import Captures, CaptureTable, time_taken
from tagfield.store.catalog import Catalog
from tagfield.store.edit import Edit
from tagfield.store.features import FeatureCache
from tagfield.store.journal import Journal
from tagfield.store.pictures import Pictures
from tagfield.store.records import Picture, StepKind
from tagfield.store.recovery import open_database
from tagfield.store.settings import read_settings, write_settings
from tagfield.store.vocabulary import Vocabulary

PROJECT_DIRECTORY = ".tagfield"
DATABASE_NAME = "project.sqlite"

T = TypeVar("T")


class Project:
    """A folder of pictures with its decisions and caches. Any thread may use it."""

    def __init__(self, folder: Path, directory: Path | None = None) -> None:
        self.folder = folder.expanduser().resolve()
        self.directory = (directory or self.folder / PROJECT_DIRECTORY).expanduser().resolve()
        # With its own directory, a project opens while the pictures' drive is unplugged.
        if not self.folder.is_dir() and not (self.directory / DATABASE_NAME).exists():
            raise TagfieldError(f"There is no folder {folder}.")
        self.backups = Backups(self.directory / DATABASE_NAME)
        self.database, self.notices = open_database(self.directory / DATABASE_NAME, self.backups)
        self.journal = Journal(self.database)
        self.pictures = Pictures(self.database)
        self._captures = CaptureTable(self.pictures)
        self.settings = read_settings(self.database)
        self.cache_directory = self.directory / "cache"
        self.cache = FeatureCache(self.cache_directory)
        self._version = self.database.outside_version()
        self._parts: dict[Callable[[Any], Any], Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def catalog(self) -> Catalog:
        """Ask anew each time: it is replaced when another process has written."""
        return self.journal.catalog

    @property
    def vocabulary(self) -> Vocabulary:
        return self.journal.catalog.vocabulary

    @contextmanager
    def edit(self, label: str, kind: StepKind = StepKind.EDIT, subject: str = "") -> Iterator[Edit]:
        with self.journal.edit(label, kind, subject) as edit:
            yield edit
        self.backups.keep_up()

    def configure(self, **changes: Any) -> None:
        """Change and remember fields of `settings`."""
        self.settings = write_settings(self.database, **changes)

    def sync(self) -> bool:
        """Take in what another window or a command has stored. True if there was anything."""
        with self.database.lock:
            version = self.database.outside_version()
            if version == self._version:
                return False
            self._version = version
            self.pictures.reload()
            self.journal.sync()
            self.settings = read_settings(self.database)
            return True

    def file(self, name: str) -> Path:
        """Where a picture or a sidecar of that name lies. A keyframe's path keeps its `#t=`."""
        return self.folder / name

    def taken(self, picture: Picture) -> str:
        """The time of capture in ISO 8601, as a person set it or else as the file has it."""
        return time_taken(self.catalog, picture)

    def captures(self) -> Captures:
        return self._captures.current(self.catalog)

    def picture(self, name: str) -> Picture:
        """The picture that a person names by its path, relative to the folder or absolute."""
        path = Path(name)
        if path.is_absolute() and path.is_relative_to(self.folder):
            path = path.relative_to(self.folder)
        if found := self.pictures.at(path.as_posix()):
            return found
        wanted = unicodedata.normalize("NFC", path.as_posix().replace("\\", "/"))
        for picture in self.pictures:
            if unicodedata.normalize("NFC", picture.path) == wanted:
                return picture
        raise TagfieldError(f"There is no picture “{name}” in this project. Has it been indexed?")

    def part(self, make: Callable[[Self], T]) -> T:
        """The project's one `make(self)`, in which a workflow keeps what it has worked out."""
        if make not in self._parts:
            self._parts.setdefault(make, make(self))
        part: T = self._parts[make]
        return part

    def close(self) -> None:
        self._parts.clear()
        self.cache.close()
        # A project that is already closed, or whose drive has gone, has nothing to back up.
        with suppress(TagfieldError, OSError):
            step = self.journal.next_undo()
            if self.database.is_in_place():
                self.backups.finish(step.id if step else None)
        self.database.close()
