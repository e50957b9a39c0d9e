"""What the store holds, as plain values."""

from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

from tagfield.folders import prefix


class State(IntEnum):
    REJECTED = -1
    UNKNOWN = 0
    CONFIRMED = 1


class Source(StrEnum):
    HAND = "hand"
    IMPORTED = "imported"
    BULK = "bulk"


class Signature(NamedTuple):
    """Who decided, and when in seconds since 1970. What is from format 1 has neither."""

    author: str = ""
    time: int = 0


class Decision(NamedTuple):
    state: State
    source: Source
    author: str = ""
    time: int = 0

    @property
    def signature(self) -> Signature:
        return Signature(self.author, self.time)


DONE_MARK = 0
"""Stands for a picture's done mark where a keyword's id belongs."""


class DisagreementKind(StrEnum):
    OPPOSITE = "opposite"
    DONE = "done"
    """One marked the picture done without the other's keyword."""
    ANNOTATIONS = "annotations"
    OUTSIDE = "outside"
    """Another program changed a sidecar or the picture."""


class Disagreement(NamedTuple):
    """Someone else's answer, which waits for a person to take it or turn it down."""

    picture: int
    keyword: int | str
    """Its id, or its path if it would be new."""
    kind: DisagreementKind
    origin: str
    """The file that the answer came from."""
    against: str
    """Of two annotations, the author of the one that lacks the keyword."""
    theirs: Decision
    """Its state is unknown where they have removed the keyword or left it out."""


class Status(StrEnum):
    PRESENT = "present"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    STACKED = "stacked"
    REMOVED = "removed"
    """Its folder is not in the project now. This is derived, and never stored."""


class Picture(NamedTuple):
    id: int
    path: str
    """Its name: `a/b.jpg`, or `N:a/b.jpg` in a further folder; a keyframe's ends in `#t=12.5`."""
    status: Status = Status.PRESENT
    size: int = 0
    modified: int = 0
    """The file's time of change in nanoseconds, when it was last read."""
    content: str = ""
    """A digest that follows the picture through renames and keys the caches; empty until read."""
    width: int = 0
    height: int = 0
    taken: str = ""
    """The file's own time of capture in ISO 8601, or empty. A person may have set another."""
    problem: str = ""
    latitude: float | None = None
    longitude: float | None = None
    camera: str = ""
    lens: str = ""
    rating: int = 0
    """Stars from 1 to 5; 0 for none, and -1 for rejected."""
    title: str = ""
    caption: str = ""
    touched: int = 0
    """Differs once the file has been renamed, replaced or written, even at equal size and time."""
    node: int = 0
    """The file's identity on disk, which stays through renames and edits in place."""
    sidecar: int = 0
    """A stamp of the file's XMP sidecars; 0 if it has none."""
    noted: int = 0
    """A stamp of the file and the sidecars that the time, the place and the rest were read from."""
    replaces: int = 0
    """The picture whose name this one took, where a scan could not tell whether they are one."""
    root: str = ""
    """The name of the further folder that it is in; empty in the first."""

    @property
    def inner_path(self) -> str:
        return self.path[len(prefix(self.root)) :]

    @property
    def directory(self) -> str:
        """`a/b`, `N:a/b` or `N:`; empty at the top of the first folder."""
        return prefix(self.root) + self.inner_path.rpartition("/")[0]

    @property
    def file_name(self) -> str:
        return self.inner_path.rpartition("/")[2]


class Keyword(NamedTuple):
    id: int
    name: str
    parent: int | None = None
    description: str = ""
    hotkey: str = ""
    suggestible: bool = True
    uri: str = ""
    """Of the concept in a thesaurus that it came from."""
    category: bool = False
    """It only files others, so it is neither suggested nor written as a flat keyword."""
    private: bool = False
    """No sidecar or picture gets it, or anything under it."""
    one_of: bool = False
    """At most one of its children holds on a picture."""
    suggestible_below: bool = True


class RuleKind(StrEnum):
    IMPLIES = "implies"
    EXCLUDES = "excludes"
    MUTED = "muted"


class Rule(NamedTuple):
    """`keyword` implies `other`, the two exclude each other, or their edges are muted."""

    kind: RuleKind
    keyword: int
    other: int


class StepKind(StrEnum):
    EDIT = "edit"
    IMPORT = "import"
    RESTORE = "restore"
    REMOVE_FOLDER = "remove folder"


class Step(NamedTuple):
    id: int
    label: str
    """For people to read. Programs go by `kind` and `subject`."""
    time: float
    undone: bool
    kind: StepKind = StepKind.EDIT
    subject: str = ""
    """The name of what was imported, or of the folder that was removed."""
    author: str = ""


Row = tuple[Any, ...]


class Change(NamedTuple):
    """One row of an undoable table before and after; `None` where there is no row."""

    table: str
    key: Row
    old: Row | None
    new: Row | None

    def inverse(self) -> "Change":
        return Change(self.table, self.key, self.new, self.old)
