"""Bringing a database of an earlier format, and what lay beside it, into today's."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.store.schema import FORMAT_VERSION, MIGRATIONS


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """The format version, which is 0 for a new database. A newer one is refused."""
    ((version,),) = connection.execute("PRAGMA user_version")
    if version > FORMAT_VERSION:
        raise TagfieldError(
            f"{path} was saved by a newer Tagfield (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Update Tagfield to open it."
        )
    return int(version)


def migrate(connection: sqlite3.Connection, version: int, directory: Path) -> None:
    """`directory` is the project's."""
    for script in MIGRATIONS[version:]:
        # `executescript` would commit first, and a crash would leave half a format.
        statement = ""
        for piece in script.split(";"):
            statement += f"{piece};"
            if sqlite3.complete_statement(statement):
                connection.execute(statement)
                statement = ""
    if version == 1:
        _adopt_distinct_pairs(connection, directory / "distinct-keywords.safetensors")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


@dataclass(frozen=True)
class _DistinctPairs:
    pairs: tuple[tuple[int, ...], ...]


def _adopt_distinct_pairs(connection: sqlite3.Connection, file: Path) -> None:
    """They make no step, which would end what can be redone. The file stays for older backups."""
    from tagfield.store.snapshots import load_snapshot

    if stored := load_snapshot(file, _DistinctPairs):
        connection.executemany(
            "INSERT OR IGNORE INTO distinct_pairs VALUES (?, ?)", map(sorted, stored.pairs)
        )
