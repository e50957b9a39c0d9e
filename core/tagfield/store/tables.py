"""The undoable tables, read and written as key and values."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from tagfield.store.records import Change, Decision, Keyword, Row

COLUMNS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "keywords": (("id",), Keyword._fields[1:]),
    "vocabulary": (("name",), ("value",)),
    "aliases": (("alias",), ("keyword",)),
    "decisions": (("picture", "keyword"), Decision._fields),
    "withdrawn": (("picture", "keyword", "state", "author", "time"), ()),
    "disagreements": (("picture", "keyword"), ("kind", "origin", "against", *Decision._fields)),
    "spots": (("picture", "keyword"), ("x0", "y0", "x1", "y1")),
    "done": (("picture",), ("scope", "author", "time")),
    "held_out": (("picture",), ()),
    "splits": (("picture",), ("split",)),
    "checked": (("picture", "keyword"), ()),
    "dates": (("picture",), ("taken",)),
    "settled": (("picture", "former"), ()),
    "rules": (("kind", "keyword", "other"), ()),
    "distinct_pairs": (("keyword", "other"), ()),
    "searches": (("name",), ("query",)),
    "folders": (("name",), ("place",)),
}


def read_rows(connection: sqlite3.Connection, table: str) -> Iterable[Row]:
    """Each with its key first, and then its values."""
    key, values = COLUMNS[table]
    return connection.execute(f"SELECT {', '.join(key + values)} FROM {table}")


def default_values(connection: sqlite3.Connection, table: str) -> Row:
    """What each of a table's values is in a row from before its column was added."""
    stated = dict(connection.execute("SELECT name, dflt_value FROM pragma_table_info(?)", (table,)))
    terms = [stated[column] or "NULL" for column in COLUMNS[table][1]]
    return tuple(connection.execute(f"SELECT {', '.join(terms)}").fetchone()) if terms else ()


def write_changes(connection: sqlite3.Connection, changes: Iterable[Change]) -> None:
    """Store `changes`, which name each row at most once."""
    removed: defaultdict[str, list[Row]] = defaultdict(list)
    written: defaultdict[str, list[Row]] = defaultdict(list)
    for table, key, _, new in changes:
        if new is None:
            removed[table].append(key)
        else:
            written[table].append(key + new)
    for table, keys in removed.items():
        matching = " AND ".join(f"{column} = ?" for column in COLUMNS[table][0])
        connection.executemany(f"DELETE FROM {table} WHERE {matching}", keys)
    for table, rows in written.items():
        key, values = COLUMNS[table]
        columns, slots = ", ".join(key + values), ", ".join("?" * len(key + values))
        connection.executemany(f"INSERT OR REPLACE INTO {table} ({columns}) VALUES ({slots})", rows)
