"""Tables with a row for very many pictures, as arrays.

The rows of one gesture have the same values. Those are kept once, and each row has their code.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.runtime.foreground import give_way
from tagfield.store.records import Row
from tagfield.store.tables import COLUMNS

T_co = TypeVar("T_co", covariant=True)
R = TypeVar("R", bound=Row)

_PICTURES_AT_ONCE = 16_384
_USUAL = "="


class Codebook(Generic[R]):
    """The distinct values of a table's rows. Code 0 stands for no row."""

    def __init__(self, make: Callable[[Row], R]) -> None:
        self._make = make
        self._codes: dict[Row, int] = {}
        self.values: list[R] = []
        """Code 1 is the first."""

    def code(self, values: Row | None) -> int:
        if values is None:
            return 0
        if values not in self._codes:
            self.values.append(made := self._make(values))
            self._codes[made] = len(self.values)
        return self._codes[values]

    def __getitem__(self, code: int) -> R | None:
        return self.values[code - 1] if code else None

    def where(self, test: Callable[[R], object]) -> Bools:
        """(codes,)"""
        return np.array([False, *map(test, self.values.copy())], bool)


def read_coded(connection: sqlite3.Connection, table: str, book: Codebook[R]) -> tuple[Ints, Ints]:
    """Each row's key, with a keyword in the lower 32 bits if it has one, and its code.

    sqlite3 gives up the interpreter's lock at every row, so each query joins many into one text.
    Values are spelled out only where they are not the commonest of the query before.
    """
    key, columns = " << 32 | ".join(COLUMNS[table][0]), COLUMNS[table][1]
    same = " AND ".join(f"{column} IS ?" for column in columns) or "1"
    values = f"iif({same}, '{_USUAL}', json_array({', '.join(columns)}))"
    query = (
        f"SELECT group_concat({key}), group_concat({values}, char(10)) FROM {table} "
        "WHERE picture BETWEEN ? AND ?"
    )
    ((last,),) = connection.execute(f"SELECT max(picture) FROM {table}")
    keys, codes = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
    usual: Row = (None,) * len(columns)
    for start in range(0, (last or 0) + 1, _PICTURES_AT_ONCE):
        give_way()
        ((numbers, text),) = connection.execute(
            query, (*usual, start, start + _PICTURES_AT_ONCE - 1)
        )
        if numbers:
            texts = text.split("\n")
            found = {
                t: book.code(usual if t == _USUAL else tuple(json.loads(t))) for t in set(texts)
            }
            keys.append(np.fromstring(numbers, np.int64, sep=","))
            codes.append(np.fromiter(map(found.__getitem__, texts), np.int32, len(texts)))
            usual = book.values[np.bincount(codes[-1]).argmax() - 1]
    return np.concatenate(keys), np.concatenate(codes)


class ByPicture(Mapping[int, T_co]):
    """A table whose key is a picture. As a mapping, it gives what each row `means`."""

    def __init__(
        self, connection: sqlite3.Connection, table: str, means: Callable[[Row], T_co]
    ) -> None:
        self._means = means
        self.book = Codebook[Row](tuple)
        pictures, codes = read_coded(connection, table, self.book)
        self._codes = np.zeros(pictures.max(initial=0) + 1, np.int32)
        self._codes[pictures], self._count = codes, len(pictures)

    def __getitem__(self, picture: int) -> T_co:
        if (row := self.row(picture)) is None:
            raise KeyError(picture)
        return self._means(row)

    def __contains__(self, picture: object) -> bool:
        return isinstance(picture, int | np.integer) and self.row(int(picture)) is not None

    def __iter__(self) -> Iterator[int]:
        return iter(np.flatnonzero(self._codes).tolist())

    def __len__(self) -> int:
        return self._count

    def row(self, picture: int) -> Row | None:
        codes = self._codes
        return self.book[codes.item(picture)] if 0 <= picture < len(codes) else None

    def codes(self, size: int) -> Ints:
        """(size,) By picture id, in a new array."""
        codes = self._codes[:size]
        return np.pad(codes, (0, size - len(codes)))

    def flags(self, size: int, test: Callable[[T_co], object] | None = None) -> Bools:
        """(size,) The pictures that have a row, or one whose meaning passes `test`."""
        codes = self.codes(size)
        if test is None:
            return codes > 0
        return self.book.where(lambda row: test(self._means(row))).take(codes)

    def put(self, picture: int, values: Row | None) -> None:
        if picture >= len(self._codes):
            self._codes = self.codes(picture + picture // 4 + 1)
        self._count += (values is not None) - (picture in self)
        self._codes[picture] = self.book.code(values)
