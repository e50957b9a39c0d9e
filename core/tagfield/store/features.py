"""The cache of feature vectors, thumbnails and codebooks, keyed by a picture's content."""

import io
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Floats
from tagfield.store.disposable import DisposableDatabase
from tagfield.store.regions import RegionCache

_FEATURES = """
    CREATE TABLE IF NOT EXISTS vectors (
        id INTEGER PRIMARY KEY, kind TEXT, content TEXT, vector BLOB, UNIQUE (kind, content)
    );
    CREATE TABLE IF NOT EXISTS codebooks (
        kind TEXT PRIMARY KEY, stamp INTEGER, collection INTEGER, words BLOB
    );
"""
_THUMBNAILS = "CREATE TABLE IF NOT EXISTS thumbnails (content TEXT PRIMARY KEY, jpeg BLOB)"
_PAGE = 500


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
        # Ids follow the clock, so that a reader's mark stays valid when the cache is rebuilt.
        insert = """
            REPLACE INTO vectors
            VALUES (max(?, (SELECT coalesce(max(id), 0) + 1 FROM vectors)), ?, ?, ?)
        """
        now = time.time_ns()
        rows = [(now, kind, content, vector.astype("<f2").tobytes()) for content, vector in vectors]
        self._features.write(insert, rows)

    def vector(self, kind: str, content: str) -> Floats | None:
        query = "SELECT vector FROM vectors WHERE kind = ? AND content = ?"
        rows = self._features.rows(query, (kind, content))
        return np.frombuffer(rows[0][0], "<f2") if rows else None

    def vectors_after(self, kind: str, mark: int) -> Iterator[tuple[int, list[str], Floats]]:
        """Pages of (mark, contents, vectors) stored since `mark`; 0 gives them all."""
        query = "SELECT id, content, vector FROM vectors WHERE id > ? AND +kind = ? LIMIT ?"
        while rows := self._features.rows(query, (mark, kind, _PAGE)):
            marks, contents, blobs = zip(*rows, strict=True)
            mark = marks[-1]
            yield mark, list(contents), np.frombuffer(b"".join(blobs), "<f2").reshape(len(rows), -1)

    def described(self, kind: str) -> set[str]:
        """The contents that have a vector. Reads them all, so that damage shows here."""
        return {content for _, contents, _ in self.vectors_after(kind, 0) for content in contents}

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
            return Codebook(np.load(io.BytesIO(words), allow_pickle=False), collection)
        except (ValueError, EOFError):
            return None

    def codebook_stamp(self, kind: str) -> int:
        """Differs for every codebook that is stored; 0 where there is none."""
        rows = self._features.rows("SELECT stamp FROM codebooks WHERE kind = ?", (kind,))
        return int(rows[0][0]) if rows else 0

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
