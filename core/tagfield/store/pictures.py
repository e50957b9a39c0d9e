"""The pictures of a project. A row is never deleted: a missing file's keywords wait for it."""

import secrets
from collections.abc import Collection, Iterable, Iterator

from tagfield.folders import FIRST
from tagfield.runtime.foreground import politely
from tagfield.store.database import Database
from tagfield.store.records import Picture, Status

_STATUSES = {status.value: status for status in Status}
_STAMP = "pictures_stamp"
"""The row of the settings that every save changes, so that other processes notice."""
_SLOTS = ", ".join("?" * len(Picture._fields))


class Pictures:
    """Those of a removed folder can still be had by id, but are not listed, counted or named."""

    def __init__(self, database: Database, folders: Collection[str] = ()) -> None:
        self._database = database
        self._folders = {FIRST, *folders}
        self.revision = 0
        self.reload()

    def __getitem__(self, picture: int) -> Picture:
        return self._by_id[picture]

    def __iter__(self) -> Iterator[Picture]:
        """Every picture, whatever its status."""
        pictures = list(self._by_id.values())
        if len(self._ids) < len(pictures):
            pictures = [picture for picture in pictures if picture.status != Status.REMOVED]
        return politely(pictures)

    def __len__(self) -> int:
        return len(self._ids)

    def at(self, path: str) -> Picture | None:
        picture = self._ids.get(path)
        return None if picture is None else self._by_id[picture]

    def roots(self) -> set[str]:
        """The further folders that have pictures, removed ones too."""
        return self._roots - {FIRST}

    def under(self, root: str) -> list[Picture]:
        """The pictures of one folder, even if it was removed."""
        return [each for each in politely(list(self._by_id.values())) if each.root == root]

    def has_any(self, root: str) -> bool:
        return root in self._roots

    def follow(self, folders: Collection[str]) -> None:
        """Show the pictures of these further folders, and of no other."""
        before, self._folders = self._folders, {FIRST, *folders}
        if (before ^ self._folders) & self._roots:
            self.reload()

    def saved_since(self, revision: int) -> tuple[int, list[Picture]]:
        """The present revision, and at least those pictures that have changed since `revision`."""
        now, (loaded, saves) = self.revision, self._saves
        if revision < loaded:
            return now, list(self._by_id.values())
        ids = {picture for save in saves[revision - loaded :] for picture in save}
        return now, [self._by_id[picture] for picture in ids]

    def sync(self) -> None:
        """Read them again if another process has saved any."""
        if self._stamp != self._stored_stamp():
            self.reload()

    def reload(self) -> None:
        self._stamp = self._stored_stamp()
        rows = self._database.rows("SELECT * FROM pictures")
        stored = (Picture(row[0], row[1], _STATUSES[row[2]], *row[3:]) for row in rows)
        self._by_id = {picture.id: self._as_shown(picture) for picture in stored}
        self._ids = {p.path: p.id for p in self._by_id.values() if p.root in self._folders}
        self._roots = {picture.root for picture in self._by_id.values()}
        self.id_limit = max(self._by_id, default=0) + 1
        """The length of an array that is indexed by picture id."""
        self._saves: tuple[int, list[list[int]]] = (self.revision + 1, [])
        """The revision of this load, and the ids in each save since."""
        self.revision += 1

    def save(self, pictures: Iterable[Picture]) -> list[Picture]:
        """Write pictures in one transaction. One with id 0 is new, and comes back with its id."""
        pictures, saved = list(pictures), []
        if not pictures:
            return []
        insert = f"INSERT INTO pictures VALUES ({_SLOTS})"
        with self._database.lock:
            with self._database.transaction() as connection:
                stamp, is_current = str(secrets.randbits(62)), self._stamp == self._stored_stamp()
                connection.execute("REPLACE INTO settings VALUES (?, ?)", (_STAMP, stamp))
                # All go before any comes back, so that two pictures may trade paths.
                known = [(picture.id,) for picture in pictures if picture.id]
                connection.executemany("DELETE FROM pictures WHERE id = ?", known)
                for picture in pictures:
                    cursor = connection.execute(insert, (picture.id or None, *picture[1:]))
                    saved.append(picture._replace(id=cursor.lastrowid or picture.id))
            if is_current:
                self._stamp = stamp
            for picture in saved:
                self.id_limit = max(self.id_limit, picture.id + 1)
                if (old := self._by_id.get(picture.id)) and self._ids.get(old.path) == old.id:
                    del self._ids[old.path]
                self._by_id[picture.id] = self._as_shown(picture)
                self._roots.add(picture.root)
                if picture.root in self._folders:
                    self._ids[picture.path] = picture.id
            self._saves[1].append([picture.id for picture in saved])
            self.revision += 1
        return saved

    def _stored_stamp(self) -> str:
        stored = self._database.rows("SELECT value FROM settings WHERE name = ?", (_STAMP,))
        return str(stored[0][0]) if stored else ""

    def _as_shown(self, picture: Picture) -> Picture:
        return picture if picture.root in self._folders else picture._replace(status=Status.REMOVED)
