"""The cache of the pictures' regions, keyed by a picture's content."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from tagfield.store.disposable import DisposableDatabase

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS regions (
        kind TEXT, content TEXT, checksum INTEGER, record BLOB, UNIQUE (kind, content)
    )
"""
_PAGE = 500


class RegionCache:
    """A file of its own: regions are five times the vectors' size, and are read only as needed."""

    def __init__(self, directory: Path) -> None:
        self._database = DisposableDatabase(directory / "regions.sqlite", _SCHEMA)

    def put(self, kind: str, records: Iterable[tuple[str, bytes]]) -> None:
        if rows := [(kind, content, zlib.crc32(record), record) for content, record in records]:
            self._database.write("REPLACE INTO regions VALUES (?, ?, ?, ?)", rows)

    def described(self, kind: str) -> set[str]:
        rows = self._database.rows("SELECT content FROM regions WHERE kind = ?", (kind,))
        return {content for (content,) in rows}

    def records(self, kind: str, contents: list[str], size: int) -> dict[str, bytes]:
        """Those that there are. A damaged one is dropped, for the next indexing to make again."""
        found: dict[str, bytes] = {}
        for start in range(0, len(contents), _PAGE):
            page = contents[start : start + _PAGE]
            query = f"""
                SELECT content, checksum, CAST(record AS BLOB) FROM regions
                WHERE kind = ? AND content IN ({", ".join("?" * len(page))})
            """
            for content, checksum, record in self._database.rows(query, (kind, *page)):
                if record and len(record) == size and zlib.crc32(record) == checksum:
                    found[content] = record
                else:
                    delete = "DELETE FROM regions WHERE kind = ? AND content = ?"
                    self._database.write(delete, [(kind, content)])
        return found

    def rename(self, renamings: Sequence[tuple[str, str]]) -> None:
        """Each is a kind's new name and its old one."""
        self._database.write("UPDATE OR REPLACE regions SET kind = ? WHERE kind = ?", renamings)

    def close(self) -> None:
        self._database.close()
