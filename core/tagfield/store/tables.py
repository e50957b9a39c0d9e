"""The undoable tables, read and written as key and values."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from tagfield.runtime.foreground import give_way, politely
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
_ROWS_AT_ONCE = 500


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
    for table, key, _, new in politely(changes):
        if new is None:
            removed[table].append(key)
        else:
            written[table].append(key + new)
    for table, keys in removed.items():
        columns = ", ".join(COLUMNS[table][0])
        for slots, values in _batches(keys):
            # Without the inner SELECT, SQLite would scan the whole table.
            rows_named = f"({columns}) IN (SELECT * FROM (VALUES {slots}))"
            connection.execute(f"DELETE FROM {table} WHERE {rows_named}", values)
    for table, rows in written.items():
        columns = ", ".join(chain(*COLUMNS[table]))
        for slots, values in _batches(rows):
            connection.execute(f"REPLACE INTO {table} ({columns}) VALUES {slots}", values)


def _batches(rows: list[Row]) -> Iterator[tuple[str, Row]]:
    """Slots, and their values. `executemany` would give up the interpreter's lock at each row."""
    slots = f"({', '.join('?' * len(rows[0]))})"
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        give_way()
        some = rows[start : start + _ROWS_AT_ONCE]
        yield ", ".join([slots] * len(some)), tuple(chain.from_iterable(some))
