"""An open project: the one thing that every room takes."""

import threading
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tagfield.errors import DiskFull, TagfieldError
from tagfield.folders import Folders
from tagfield.memory.memo import Memo
from tagfield.memory.present import Present
from tagfield.models.occasions import Occasions, group_occasions
from tagfield.names import fold
from tagfield.runtime.drives import is_away
from tagfield.store.backups import Backups
from tagfield.store.captures import Captures, captures_of, time_taken
from tagfield.store.catalog import Catalog
from tagfield.store.edit import Edit
from tagfield.store.features import FeatureCache
from tagfield.store.journal import Journal
from tagfield.store.listing import Kept
from tagfield.store.pictures import Pictures
from tagfield.store.records import Picture, StepKind
from tagfield.store.recovery import open_database
from tagfield.store.settings import read_settings, write_settings
from tagfield.store.vocabulary import Vocabulary

if TYPE_CHECKING:
    from tagfield.arrays import Floats
    from tagfield.memory.labels import LabelGatherer
    from tagfield.memory.regions import RegionLoader
    from tagfield.memory.scores import Scores
    from tagfield.memory.surroundings import SurroundingsGatherer
    from tagfield.memory.trainer import Trainer
    from tagfield.memory.vectors import VectorLoader
    from tagfield.models.field import Evidence, Field

PROJECT_DIRECTORY = ".tagfield"
DATABASE_NAME = "project.sqlite"

T = TypeVar("T")


class _Part(cached_property[T]):
    """Made once, also when two threads ask together."""

    _making = threading.RLock()

    def __get__(self, instance: Any, owner: Any = None) -> T:  # type: ignore[override]
        with self._making:
            return super().__get__(instance, owner)


class Project:
    """Folders of pictures with their decisions and caches. Any thread may use it."""

    def __init__(self, folder: Path, directory: Path | None = None) -> None:
        self.folder = folder.expanduser().resolve()
        self.directory = (directory or self.folder / PROJECT_DIRECTORY).expanduser().resolve()
        # With its own directory, a project opens while the pictures' drive is unplugged.
        if not self.folder.is_dir() and not (self.directory / DATABASE_NAME).exists():
            raise TagfieldError(f"There is no folder {folder}.")
        self.backups = Backups(self.directory / DATABASE_NAME)
        self.cache_directory = self.directory / "cache"
        with ThreadPoolExecutor(1) as reader:
            kept = reader.submit(Kept.read, self.cache_directory)
            self.database, self.notices = open_database(
                self.directory / DATABASE_NAME, self.backups
            )
            self.journal = Journal(self.database)
        self._folders: Memo[Folders] = Memo()
        self.pictures = Pictures(self.database, self.folders.further, kept.result())
        self.journal.stored = self._follow_folders
        self._captures: Memo[Captures] = Memo()
        self.settings = read_settings(self.database)
        self.cache = FeatureCache(self.cache_directory)
        self._version = self.database.outside_version()
        self.evidence: Memo[Evidence] = Memo()
        self.inheritance: Memo[Any] = Memo()
        self.region_words: Memo[Floats] = Memo()
        self.out_of_fold: Memo[Field] = Memo()
        self.near_duplicates: Memo[list[list[int]]] = Memo()
        self.text_vectors: dict[str, Floats] = {}
        self._occasions: Memo[Occasions] = Memo()
        self._present: Memo[Present] = Memo()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        # The backup would fail as well, and say so a second time.
        self.close(back_up=not isinstance(error, DiskFull))

    @property
    def catalog(self) -> Catalog:
        """Ask anew each time: it may be replaced when another process has written."""
        return self.journal.catalog

    @property
    def vocabulary(self) -> Vocabulary:
        return self.journal.catalog.vocabulary

    @property
    def folders(self) -> Folders:
        """`folder`, and the further ones."""
        catalog = self.catalog
        return self._folders.get(catalog.revision_of("folders"), lambda: self._folders_in(catalog))

    def offline(self) -> set[str]:
        """The names of the folders that are away. It asks the disk, and so may have to wait.

        A project's only folder is never offline: without it there is nothing to scan or write to.
        """
        folders, has_any = self.folders, self.pictures.has_any
        several = folders if folders.further else ()
        return {root for root, place in several if is_away(place, had_files=has_any(root))}

    def _folders_in(self, catalog: Catalog) -> Folders:
        rows = ((key[0], catalog.get("folders", key)) for key in sorted(catalog.keys("folders")))
        return Folders(self.folder, {name: Path(row[0]) for name, row in rows if row})

    def _follow_folders(self) -> None:
        self.pictures.follow(self.folders.further)

    def present(self) -> Present:
        """The pictures that can be browsed now. The same object until one comes, goes or moves."""

        def gather() -> Present:
            before, now = self._present.latest, Present(self.pictures)
            return before if before and now.is_like(before) else now

        return self._present.get(self.pictures.columns, gather)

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
            self.pictures.sync()
            self.journal.sync()
            self._follow_folders()
            self.settings = read_settings(self.database)
            return True

    def file(self, name: str) -> Path:
        """Where a picture or a sidecar of that name lies. A keyframe's path keeps its `#t=`."""
        return self.folders / name

    def taken(self, picture: Picture) -> str:
        """The time of capture in ISO 8601, as a person set it or else as the file has it."""
        return time_taken(self.catalog, picture)

    def captures(self) -> Captures:
        """The same object until a time or a position changes, or a picture is added."""
        columns, catalog, memo = self.pictures.columns, self.catalog, self._captures
        inputs = columns, catalog.revision_of("dates")
        return memo.get(inputs, lambda: captures_of(columns, catalog, memo.latest))

    def occasions(self) -> Occasions:
        """Of the present pictures. The same object until one of them or its time changes."""
        present, taken = self.present(), self.captures()

        def group() -> Occasions:
            when_and_where = taken.seconds, taken.clock, taken.positions
            return group_occasions(present.by_name, present.folders, *when_and_where)

        return self._occasions.get((present, taken), group)

    def picture(self, name: str) -> Picture:
        """The picture that a person means by its name, or by its file's absolute path."""
        folders = self.folders
        root, colon, inner = name.partition(":")
        further = folders.find(root) if colon and not Path(name).is_absolute() else None
        file = folders[further] / inner.lstrip("/") if further else self.folder / name
        path = folders.name_of(file) or file.as_posix()
        if found := self.pictures.at(name) or self.pictures.at(path):
            return found
        wanted = unicodedata.normalize("NFC", path.replace("\\", "/"))
        columns, last = self.pictures.columns, fold(wanted.rpartition("/")[2])
        alike = columns.matching("name", lambda name: bool(name) and last.endswith(name))
        for picture in columns.where(alike & columns.listed):
            if unicodedata.normalize("NFC", picture.path) == wanted:
                return picture
        raise TagfieldError(f"There is no picture “{name}” in this project. Has it been indexed?")

    # Each part is imported on first use, so that a command that needs no model loads none.

    @_Part
    def vectors(self) -> "VectorLoader":
        from tagfield.memory.vectors import VectorLoader

        return VectorLoader(self)

    @_Part
    def region_vectors(self) -> "VectorLoader":
        from tagfield.memory.vectors import VectorLoader

        return VectorLoader(self, may_map=False)

    @_Part
    def regions(self) -> "RegionLoader":
        from tagfield.memory.regions import RegionLoader

        return RegionLoader(self)

    @_Part
    def labels(self) -> "LabelGatherer":
        from tagfield.memory.labels import LabelGatherer

        return LabelGatherer()

    @_Part
    def surroundings(self) -> "SurroundingsGatherer":
        from tagfield.memory.surroundings import SurroundingsGatherer

        return SurroundingsGatherer(self)

    @_Part
    def trainer(self) -> "Trainer":
        from tagfield.memory.trainer import Trainer

        return Trainer(self)

    @_Part
    def scores(self) -> "Scores":
        from tagfield.memory.scores import Scores

        return Scores(self, self.trainer)

    def close(self, *, back_up: bool = True) -> None:
        for name, attribute in vars(Project).items():
            if isinstance(attribute, _Part):  # They refer back here, and would outlive the project.
                vars(self).pop(name, None)
        self.journal.stored = lambda: None
        self.cache.close()
        # A project that is already closed, or whose drive has gone, has nothing to back up.
        with suppress(TagfieldError, OSError):
            step = self.journal.next_undo()
            if back_up and self.database.is_in_place():
                self.backups.finish(step.id if step else None)
        with suppress(TagfieldError, OSError):
            if back_up and self.database.is_in_place():
                self.pictures.keep(self.cache_directory)
        self.database.close()
