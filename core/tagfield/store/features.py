"""The cache of feature vectors, thumbnails and codebooks, keyed by a picture's content."""

import io
import json
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tagfield.arrays import Floats
from tagfield.store.disposable import DisposableDatabase
from tagfield.store.regions import RegionCache
from tagfield.wording import counted

_FEATURES = """
    CREATE TABLE IF NOT EXISTS vectors (
        id INTEGER PRIMARY KEY, kind TEXT, content TEXT, vector BLOB, UNIQUE (kind, content)
    );
    CREATE TABLE IF NOT EXISTS checksums (id INTEGER PRIMARY KEY, crc INTEGER);
    CREATE TABLE IF NOT EXISTS sources (kind TEXT PRIMARY KEY, source TEXT, stamp INTEGER);
    CREATE TABLE IF NOT EXISTS codebooks (
        kind TEXT PRIMARY KEY, stamp INTEGER, collection INTEGER, words BLOB
    );
"""
_THUMBNAILS = "CREATE TABLE IF NOT EXISTS thumbnails (content TEXT PRIMARY KEY, jpeg BLOB)"
_VECTORS = "SELECT id, content, vector, crc FROM vectors LEFT JOIN checksums USING (id)"
_PAGE = 500
_UNIT_KINDS = ("dinov2", "siglip2")
"""Among the kinds that were stored before there were checksums."""

logger = logging.getLogger(__name__)


class Codebook(NamedTuple):
    words: Floats
    collection: int
    """How many pictures there were to learn from."""


class FeatureCache:
    """Two files, so that scrolling through thumbnails never waits for vectors to be read."""

    def __init__(self, directory: Path) -> None:
        self._features = DisposableDatabase(directory / "features.sqlite", _FEATURES)
        self._thumbnails = DisposableDatabase(directory / "thumbnails.sqlite", _THUMBNAILS)
        self.regions = RegionCache(directory)

    def put_vectors(self, kind: str, vectors: Iterable[tuple[str, Floats]]) -> None:
        blobs = [(content, vector.astype("<f2").tobytes()) for content, vector in vectors]

        def insert(connection: sqlite3.Connection) -> None:
            ((last,),) = connection.execute("SELECT coalesce(max(id), 0) FROM vectors")
            # Ids follow the clock, so that a reader's mark stays valid when the cache is rebuilt.
            for row, (content, blob) in enumerate(blobs, max(time.time_ns(), last + 1)):
                connection.execute(
                    "REPLACE INTO vectors VALUES (?, ?, ?, ?)", (row, kind, content, blob)
                )
                connection.execute("REPLACE INTO checksums VALUES (?, ?)", (row, zlib.crc32(blob)))

        self._features.run(insert)

    def vector(self, kind: str, content: str) -> Floats | None:
        return next(iter(self.vectors_of(kind, [content])[1]), None)

    def vectors_of(self, kind: str, contents: list[str]) -> tuple[list[str], Floats]:
        """Those of the contents that have one, and their vectors."""
        query = f"{_VECTORS} WHERE kind = ? AND content IN (SELECT value FROM json_each(?))"
        return self._sound(kind, self._features.rows(query, (kind, json.dumps(contents))))

    def vectors_after(self, kind: str, mark: int) -> Iterator[tuple[int, list[str], Floats]]:
        """Pages of (mark, contents, vectors) stored since `mark`; 0 gives them all."""
        query = f"{_VECTORS} WHERE id > ? AND +kind = ? ORDER BY id LIMIT ?"
        while rows := self._features.rows(query, (mark, kind, _PAGE)):
            mark = rows[-1][0]
            yield mark, *self._sound(kind, rows)

    def described(self, kind: str) -> Iterator[str]:
        """The contents that have a vector. Reads them all, so that damage shows here."""
        return chain.from_iterable(contents for _, contents, _ in self.vectors_after(kind, 0))

    def source(self, kind: str) -> str:
        """What the vectors of a kind were made with; empty if that was never recorded."""
        rows = self._features.rows("SELECT source FROM sources WHERE kind = ?", (kind,))
        return str(rows[0][0]) if rows else ""

    def stored_as(self, kind: str, source: str) -> str:
        """The kind's own name for the source in use, and another for one that is put aside."""
        return kind if self.source(kind) in ("", source) else f"{kind}@{source}"

    def use_source(self, kind: str, source: str) -> None:
        """Puts aside what was made with the source before, and brings back what this one made.

        The first source that is named adopts what is there.
        """
        if (before := self.source(kind)) == source:
            return
        renamings = [(f"{kind}@{before}", kind), (kind, f"{kind}@{source}")] if before else []
        row = (kind, source, time.time_ns() // 1000 if before else 0)

        def switch(connection: sqlite3.Connection) -> None:
            rename = "UPDATE OR REPLACE vectors SET kind = ? WHERE kind = ?"
            connection.executemany(rename, renamings)
            connection.execute("REPLACE INTO sources VALUES (?, ?, ?)", row)

        # In this order, a kill between the two files leaves regions lacking, and never wrong.
        self.regions.rename(renamings[:1])
        self._features.run(switch)
        self.regions.rename(renamings[1:])

    def edition(self, kind: str) -> int:
        """Changes with a kind's codebook or source, and so with the meaning of its vectors."""
        query = """
            SELECT stamp FROM codebooks WHERE kind = ?
            UNION ALL SELECT stamp FROM sources WHERE kind = ?
        """
        return int(sum(stamp for (stamp,) in self._features.rows(query, (kind, kind))))

    def put_codebook(self, kind: str, codebook: Codebook) -> None:
        """Drops the vectors that were made with the one before."""
        stream = io.BytesIO()
        np.save(stream, codebook.words, allow_pickle=False)
        row = (kind, time.time_ns() // 1000, codebook.collection, stream.getvalue())

        def replace(connection: sqlite3.Connection) -> None:
            connection.execute("DELETE FROM vectors WHERE kind = ?", (kind,))
            connection.execute("REPLACE INTO codebooks VALUES (?, ?, ?, ?)", row)

        self._features.run(replace)

    def codebook(self, kind: str) -> Codebook | None:
        query = "SELECT words, collection FROM codebooks WHERE kind = ?"
        try:
            ((words, collection),) = self._features.rows(query, (kind,))
            words = np.load(io.BytesIO(words), allow_pickle=False)
        except (ValueError, EOFError):
            return None
        return Codebook(words, collection) if np.isfinite(words).all() else None

    def put_thumbnails(self, thumbnails: Iterable[tuple[str, bytes]]) -> None:
        insert, rows = "REPLACE INTO thumbnails VALUES (?, ?)", list(thumbnails)
        self._thumbnails.write(insert, rows)

    def thumbnail(self, content: str) -> bytes | None:
        rows = self._thumbnails.rows("SELECT jpeg FROM thumbnails WHERE content = ?", (content,))
        return rows[0][0] if rows else None

    def close(self) -> None:
        self._features.close()
        self._thumbnails.close()
        self.regions.close()

    def _sound(self, kind: str, rows: list[Any]) -> tuple[list[str], Floats]:
        """The contents and vectors of the rows that are undamaged. The others are dropped."""
        contents, blobs, damaged = [], [], []
        for row, content, blob, checksum in rows:
            if _is_sound(kind, blob, checksum):
                contents.append(content)
                blobs.append(blob)
            else:
                damaged.append((row,))
        if damaged:
            logger.warning(
                "The cached features of %s were damaged. Indexing makes them again.",
                counted(len(damaged), "picture"),
            )
            self._features.write("DELETE FROM vectors WHERE id = ?", damaged)
        return contents, np.frombuffer(b"".join(blobs), "<f2").reshape(
            len(blobs), -1 if blobs else 0
        )


def _is_sound(kind: str, blob: object, checksum: int | None) -> bool:
    if not isinstance(blob, bytes):
        return False
    if checksum is not None:
        return zlib.crc32(blob) == checksum
    if not blob or len(blob) % 2:
        return False
    vector = np.frombuffer(blob, "<f2").astype(np.float32)
    if not np.isfinite(vector).all():
        return False
    return kind.partition("@")[0] not in _UNIT_KINDS or bool(abs(vector @ vector - 1) < 0.01)
