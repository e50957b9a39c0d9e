"""The cache of the pictures' regions, keyed by a picture's content."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tagfield.store.disposable import DisposableDatabase

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS regions (
        kind TEXT, content TEXT, checksum INTEGER, record BLOB, UNIQUE (kind, content)
    )
"""
_CONTENTS_AFTER = """
    SELECT group_concat(content, char(10))
    FROM (SELECT content FROM regions WHERE kind = ? AND content > ? ORDER BY content LIMIT ?)
"""
_LISTED = 10_000
_PAGE = 500


class RegionCache:
    """A file of its own: regions are five times the vectors' size, and are read only as needed."""

    def __init__(self, directory: Path) -> None:
        self._database = DisposableDatabase(directory / "regions.sqlite", _SCHEMA)

    def put(self, kind: str, records: Iterable[tuple[str, bytes]]) -> None:
        if rows := [(kind, content, zlib.crc32(record), record) for content, record in records]:
            self._database.write("REPLACE INTO regions VALUES (?, ?, ?, ?)", rows)

    def described(self, kind: str) -> Iterator[str]:
        """The contents that have regions."""
        last = ""
        while page := self._database.rows(_CONTENTS_AFTER, (kind, last, _LISTED))[0][0]:
            contents = page.split("\n")
            last = max(contents)
            yield from contents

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
