"""Each picture's time, place, folder, number and words, kept up as the arrays that models take."""

import threading
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from tagfield.arrays import Ints
from tagfield.memory.memo import Memo
from tagfield.memory.mentions import TextIndex
from tagfield.memory.stored import Stored
from tagfield.models.occasions import is_false_time
from tagfield.models.surroundings import Mentions, Surroundings
from tagfield.names import fold
from tagfield.runtime.foreground import politely
from tagfield.store.captures import Captures
from tagfield.store.columns import Columns

_READ = ("head", "series", "number", "title", "caption", "wording")


class _Names(NamedTuple):
    """Each by picture id. The last four are texts of the `TextIndex`."""

    folders: Ints
    series: Ints
    numbers: Ints
    title: Ints
    caption: Ints
    folder_text: Ints
    file_text: Ints


class SurroundingsGatherer:
    def __init__(self, project: Stored) -> None:
        self._project = project
        self._texts = TextIndex()
        self._stamp: Memo[int] = Memo()
        self._names: Memo[_Names] = Memo()
        self._lines: Memo[Surroundings] = Memo()
        self._whole: Memo[Surroundings] = Memo()
        self._lock = threading.Lock()

    def current(self, captures: Captures, count: int, keywords: Sequence[int]) -> Surroundings:
        """Of the first `count` picture ids, with the mentions of `keywords`, which ascend.

        The same object until something in it has changed.
        """
        with self._lock:
            catalog, columns = self._project.catalog, self._project.pictures.columns
            stamp = self._stamp.get(columns, lambda: _stamp_of(columns))
            names = self._names.get(stamp, lambda: self._names_in(columns))
            lines = self._lines.get(
                (stamp, captures, count), lambda: self._drawn(names, captures, count)
            )
            vocabulary = catalog.revision_of("keywords"), catalog.revision_of("aliases")
            return self._whole.get(
                (lines, *vocabulary, tuple(keywords)),
                lambda: replace(lines, mentions=self._found(names, count, keywords)),
            )

    def _names_in(self, columns: Columns) -> _Names:
        add, unused = self._texts.add, columns["status"] == 0
        folders = columns.mapped("head", lambda head: _code(head.removesuffix("/")), np.int64)
        return _Names(
            np.where(unused, -1, folders),
            columns.mapped("series", _code, np.uint32),
            np.where(unused, -1, columns["number"]),
            *(columns.mapped(n, add, np.int32) for n in ("title", "caption", "head", "wording")),
        )

    def _drawn(self, names: _Names, captures: Captures, count: int) -> Surroundings:
        folders, series, numbers = (each[:count] for each in names[:3])
        numbered = np.where(numbers < 0, np.nan, numbers)
        seconds, positions = captures.seconds[:count], captures.positions[:count]
        times = np.where(is_false_time(seconds, captures.clock[:count]), np.nan, seconds)
        return Surroundings.of(count, times, positions, folders, series, numbered)

    def _found(self, names: _Names, count: int, ids: Sequence[int]) -> Mentions | None:
        vocabulary, pairs, numeric = self._project.catalog.vocabulary, [], []
        keywords = [vocabulary[keyword] for keyword in ids if keyword in vocabulary]
        for keyword in politely(keywords):
            aliases = (alias.rpartition("|")[2] for alias in vocabulary.aliases(keyword.id))
            found = self._texts.mentioning([keyword.name, *aliases])
            pairs += [(text, keyword.id) for text in found]
            numeric += [keyword.name.isdigit()] * len(found)
        if not pairs:
            return None
        shape = len(self._texts), keywords[-1].id + 1
        anywhere = scipy.sparse.csr_array((np.ones(len(pairs), bool), np.transpose(pairs)), shape)
        # IMG_2024 is not from that year.
        in_files = scipy.sparse.csr_array((np.logical_not(numeric), np.transpose(pairs)), shape)
        return Mentions(
            anywhere[names.title[:count]] + anywhere[names.caption[:count]],
            anywhere[names.folder_text[:count]] + in_files[names.file_text[:count]],
        )


def _stamp_of(columns: Columns) -> int:
    """Most batches of an index change no name."""
    return hash(tuple(zlib.crc32(columns[name].data) for name in _READ))


def _code(text: str) -> int:
    return zlib.crc32(fold(text).encode(errors="replace"))
