"""What has changed in a project, derived from its revisions, whoever made the change."""

import threading
from dataclasses import astuple, dataclass

from tagfield.project import Project

_DECISION_TABLES = (
    "decisions",
    "spots",
    "done",
    "held_out",
    "splits",
    "checked",
    "dates",
    "settled",
    "disagreements",
)
_VOCABULARY_TABLES = ("keywords", "vocabulary", "aliases", "rules", "distinct_pairs", "searches")


@dataclass(frozen=True)
class Changed:
    keywords: frozenset[int] = frozenset()
    """Those that were decided about."""
    decisions: bool = False
    vocabulary: bool = False
    pictures: bool = False
    settings: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __or__(self, other: "Changed") -> "Changed":
        return Changed(*(a | b for a, b in zip(astuple(self), astuple(other), strict=True)))


class ChangeWatcher:
    """One thread calls `look`, which may wait for the database. Another calls `take`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._seen = self._state()
        self._lock = threading.Lock()
        self._untaken = Changed()
        self.history = ("", "")
        """The labels of the steps that undo and redo would take, as of the last look."""

    def look(self) -> Changed:
        """The changes since the last look."""
        project = self._project
        with project.database.lock:  # No gesture is halfway while this is held.
            (revision, *before), self._seen = self._seen, self._state()
            catalog = project.catalog
            keywords = catalog.vocabulary.ids() if catalog.revision > revision else ()
            changes = Changed(
                frozenset(k for k in keywords if catalog.revision_of(k) > revision),
                any(catalog.revision_of(table) > revision for table in _DECISION_TABLES),
                any(catalog.revision_of(table) > revision for table in _VOCABULARY_TABLES),
                *(old != new for old, new in zip(before, self._seen[1:], strict=True)),
            )
            undo, redo = project.journal.next_undo(), project.journal.next_redo()
        self.history = (undo.label if undo else "", redo.label if redo else "")
        with self._lock:
            self._untaken |= changes
        return changes

    def take(self) -> Changed:
        """All that the looks have found since the last take."""
        with self._lock:
            changes, self._untaken = self._untaken, Changed()
        return changes

    def _state(self) -> tuple[int, int, object]:
        return (
            self._project.catalog.revision,
            self._project.pictures.revision,
            self._project.settings,
        )
