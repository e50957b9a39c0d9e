"""The history of a project: every gesture is one transaction and one step to undo."""

import json
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from tagfield.runtime.author import current_author
from tagfield.runtime.foreground import politely
from tagfield.store.catalog import Catalog
from tagfield.store.database import Database
from tagfield.store.edit import Edit
from tagfield.store.records import Change, Row, Signature, Step, StepKind
from tagfield.store.tables import COLUMNS, default_values, write_changes

_CHANGES_AT_ONCE = 1000


class Journal:
    """Keeps `catalog` equal to the database, whoever writes to it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.stored: Callable[[], None] = lambda: None
        """Called after each step, undo and redo, before another can begin."""
        self.author = ""
        """Signs the steps in place of the person at this computer, if it is set."""
        with database.transaction(write=False) as connection:
            self._defaults = {table: default_values(connection, table) for table in COLUMNS}
        self._load()

    def signer(self) -> str:
        return self.author or current_author()

    def sync(self) -> bool:
        """Take in what other processes have committed. True if there was anything."""
        with self._database.lock:
            behind = self._version != self._database.outside_version()
            if behind:
                self._catch_up()
            return behind

    @contextmanager
    def edit(self, label: str, kind: StepKind = StepKind.EDIT, subject: str = "") -> Iterator[Edit]:
        """Store what the block does as one step; a block that changes nothing leaves none."""
        with self._transaction() as connection:
            by = Signature(self.signer(), int(time.time()))
            edit = Edit(self.catalog, connection, label, by)
            yield edit
            if changes := edit.changes():
                write_changes(connection, changes)
                connection.execute("DELETE FROM steps WHERE id > ?", (self._last_taken(),))
                connection.execute(
                    "INSERT INTO steps (label, time, kind, subject, author, changes) "
                    "VALUES (?, ?, ?, ?, ?, ?)",
                    (edit.label, time.time(), kind, subject, by.author, _encoded(changes)),
                )

    def undo(self) -> Step | None:
        with self._transaction() as connection:
            if step := self.next_undo():
                self._replay(connection, step, self._inverse(step.id))
            return step

    def redo(self) -> Step | None:
        with self._transaction() as connection:
            if step := self.next_redo():
                self._replay(connection, step, self.changes(step.id))
            return step

    def next_undo(self) -> Step | None:
        return next(iter(self._steps("WHERE NOT undone ORDER BY id DESC LIMIT 1")), None)

    def next_redo(self) -> Step | None:
        return next(iter(self._steps("WHERE undone ORDER BY id LIMIT 1")), None)

    def steps(self) -> list[Step]:
        """Oldest first; the undone ones are at the end."""
        return self._steps("ORDER BY id")

    def changes(self, step: int) -> list[Change]:
        ((text,),) = self._database.rows("SELECT changes FROM steps WHERE id = ?", (step,))

        @cache  # The rows of a gesture share their values.
        def widened(table: str, *values: object) -> Row:
            """A step of an earlier format lacks the columns that have been added since."""
            return (*values, *self._defaults[table][len(values) :])

        changes = []
        for table, key, *both in politely(_decoded(text)):
            old, new = (None if values is None else widened(table, *values) for values in both)
            changes.append(Change(sys.intern(table), tuple(key), old, new))
        return changes

    def _steps(self, clause: str) -> list[Step]:
        rows = self._database.rows(
            f"SELECT id, label, time, undone, kind, subject, author FROM steps {clause}"
        )
        return [
            Step(step, label, when, bool(undone), StepKind(kind), subject, author)
            for step, label, when, undone, kind, subject, author in rows
        ]

    def _replay(
        self, connection: sqlite3.Connection, step: Step, changes: Sequence[Change]
    ) -> None:
        write_changes(connection, changes)
        connection.execute("UPDATE steps SET undone = NOT undone WHERE id = ?", (step.id,))
        self._apply(changes)

    def _inverse(self, step: int) -> list[Change]:
        return [change.inverse() for change in reversed(self.changes(step))]

    def _apply(self, changes: Sequence[Change]) -> None:
        for table, key, _, new in politely(changes):
            self.catalog.put(table, key, new)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._database.lock:
            revision = self.catalog.revision
            try:
                with self._database.transaction() as connection:
                    self.sync()
                    yield connection
                    reached = self._last_taken()
                self._reached = reached
                self.catalog.decisions.pack()
            except BaseException:
                if self.catalog.revision != revision:
                    self._load()
                raise
            finally:
                self.stored()

    def _last_taken(self) -> int:
        """The id of the last step that is not undone, or 0. Ids are never used again."""
        last = self._database.rows("SELECT id FROM steps WHERE NOT undone ORDER BY id DESC LIMIT 1")
        return int(last[0][0]) if last else 0

    def _catch_up(self) -> None:
        """Walk the history from the catalog's step to the last, unless a new step cut it off."""
        with self._database.transaction(write=False) as connection:
            here, there = self._reached, self._last_taken()
            between = "SELECT id FROM steps WHERE id BETWEEN ? AND ? ORDER BY id"
            path = [step for (step,) in connection.execute(between, sorted((here, there)))]
            if here and here not in path:
                self._load()
                return
            self.catalog.read_new_scopes(connection)
            try:
                for step in (each for each in path if each > here):
                    self._apply(self.changes(step))
                for step in (each for each in reversed(path) if each > there):
                    self._apply(self._inverse(step))
            except BaseException:
                self._load()
                raise
            self._version, self._reached = self._database.outside_version(), there
        self.catalog.decisions.pack()

    def _load(self) -> None:
        with self._database.transaction(write=False) as connection:
            self._version, self._reached = self._database.outside_version(), self._last_taken()
            self.catalog: Catalog = Catalog(connection)


def _encoded(changes: Sequence[Change]) -> str:
    """A JSON array, in pieces: `json` holds the interpreter's lock for the whole of a call."""
    pieces = (
        changes[at : at + _CHANGES_AT_ONCE] for at in range(0, len(changes), _CHANGES_AT_ONCE)
    )
    return f"[{','.join(json.dumps(piece, separators=(',', ':'))[1:-1] for piece in pieces)}]"


def _decoded(text: str) -> Iterator[Any]:
    """The arrays within a JSON array, one at a time, for the same reason."""
    decode, end = json.JSONDecoder().raw_decode, 1
    while (start := text.find("[", end)) > 0:
        change, end = decode(text, start)
        yield change
