"""The pictures of a project. A row is never deleted: a missing file's keywords wait for it.

Each save is noted in the table `saves`. So whoever holds the pictures as they were at one, be it
another process or the cache, reads only those that have changed since.
"""

import json
import secrets
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import numpy as np

from tagfield.row_sets import without
from tagfield.store.database import Database
from tagfield.store.listing import Kept, Listing
from tagfield.store.records import Picture, Status

KEPT_FROM = 500
"""Once so many pictures have been read or saved, the cache gets a new copy at the closing."""
_NOTED_SAVES = 2000
_LAST_SAVE = "SELECT id, token FROM saves ORDER BY id DESC LIMIT 1"
_IDS = "SELECT id FROM pictures"
_STATUSES = {status.value: status for status in Status}
_INSERT = f"INSERT INTO pictures VALUES ({', '.join('?' * len(Picture._fields))})"
_SAVED_SINCE = """
    SELECT * FROM pictures
    WHERE id IN (SELECT value FROM saves, json_each(saves.pictures) WHERE saves.id > ?)
"""


class Pictures(Listing):
    def __init__(self, database: Database, folders: Collection[str], kept: Kept | None) -> None:
        self._database = database
        if kept and not self._is_noted(kept.save):
            kept = None
        super().__init__(folders, kept)
        self.last_save = kept.save if kept else ()
        """The id and the token of the last save that is held."""
        self.sync()

    def sync(self) -> None:
        """Take in what other processes have saved."""
        with self._database.transaction(write=False) as connection:
            last = connection.execute(_LAST_SAVE).fetchone()
            if last == self.last_save:
                return
            if self._is_noted(self.last_save):
                self._put(_read(connection.execute(_SAVED_SINCE, self.last_save[:1])))
            else:
                if len(held := np.flatnonzero(self.columns["status"])):
                    stored = [picture for (picture,) in connection.execute(_IDS)]
                    self._drop(without(held, np.sort(stored)))
                self._put(_read(connection.execute("SELECT * FROM pictures")))
            self.last_save = last

    def save(self, pictures: Iterable[Picture]) -> list[Picture]:
        """Write pictures in one transaction. One with id 0 is new, and comes back with its id."""
        pictures, saved = list(pictures), []
        if not pictures:
            return []
        with self._database.lock:
            with self._database.transaction() as connection:
                self.sync()
                # All go before any comes back, so that two pictures may trade paths.
                known = [(picture.id,) for picture in pictures if picture.id]
                connection.executemany("DELETE FROM pictures WHERE id = ?", known)
                for picture in pictures:
                    cursor = connection.execute(_INSERT, (picture.id or None, *picture[1:]))
                    saved.append(picture._replace(id=cursor.lastrowid or picture.id))
                save = _note(connection, saved)
            self._put(saved)
            self.last_save = save
        return saved

    def keep(self, cache: Path) -> None:
        """Leave a copy in the cache, if that would save the next opening any time."""
        with self._database.lock:
            if self._unkept >= KEPT_FROM:
                self._as_kept(self.last_save).write(cache)
                self._unkept = 0

    def _is_noted(self, save: tuple[int, ...]) -> bool:
        """Not if it is too long ago, was rolled back, or is newer than a restored backup."""
        query = "SELECT 1 FROM saves WHERE id = ? AND token = ?"
        return bool(save and self._database.rows(query, save))


def _read(cursor: sqlite3.Cursor) -> Iterator[Picture]:
    return (Picture(row[0], row[1], _STATUSES[row[2]], *row[3:]) for row in cursor)


def _note(connection: sqlite3.Connection, saved: list[Picture]) -> tuple[int, int]:
    token, ids = secrets.randbits(62), json.dumps([picture.id for picture in saved])
    save = connection.execute("INSERT INTO saves VALUES (NULL, ?, ?)", (token, ids)).lastrowid or 0
    connection.execute("DELETE FROM saves WHERE id <= ?", (save - _NOTED_SAVES,))
    return save, token
