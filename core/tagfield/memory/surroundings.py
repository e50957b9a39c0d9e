"""Each picture's time, place, folder, number and words, kept up as the arrays that models take."""

import re
import threading
import zlib
from collections.abc import Sequence
from dataclasses import replace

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
from tagfield.store.records import Picture

_NUMBER = re.compile(r"[0-9]{1,15}")
_YEAR = re.compile(r"(18|19|20)\d\d")
_HASH = re.compile(r"[0-9a-f-]{16,}", re.IGNORECASE)
_FOLDER, _SERIES, _NUMBERED, _TITLE, _CAPTION, _FOLDER_TEXT, _FILE_TEXT = range(7)


class SurroundingsGatherer:
    """Reads only the pictures that have changed."""

    def __init__(self, project: Stored) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._texts = TextIndex()
        self._table: Ints = np.zeros((0, 7), np.int64)
        self._read = -1
        self._changes = 0
        self._lines: Memo[Surroundings] = Memo()
        self._whole: Memo[Surroundings] = Memo()

    def current(self, captures: Captures, count: int, keywords: Sequence[int]) -> Surroundings:
        """Of the first `count` picture ids, with the mentions of `keywords`, which ascend.

        The same object until something in it has changed.
        """
        with self._lock:
            self._follow()
            catalog, inputs = self._project.catalog, (self._changes, captures, count)
            lines = self._lines.get(inputs, lambda: self._drawn(captures, count))
            names = catalog.revision_of("keywords"), catalog.revision_of("aliases")
            inputs_too = lines, *names, tuple(keywords)
            return self._whole.get(
                inputs_too, lambda: replace(lines, mentions=self._found(count, keywords))
            )

    def _follow(self) -> None:
        pictures = self._project.pictures
        if self._read == pictures.revision:
            return
        self._read, changed = pictures.saved_since(self._read)
        table = np.zeros((pictures.id_limit, 7), np.int64)
        table[:, [_FOLDER, _NUMBERED]] = -1
        table[: len(self._table)] = self._table[: len(table)]
        for picture in politely(changed):
            table[picture.id] = self._row(picture)
        if not np.array_equal(table, self._table):
            self._table, self._changes = table, self._changes + 1

    def _row(self, picture: Picture) -> list[int]:
        folder, name = picture.directory, picture.file_name
        series, number, wording = split_name(name)
        texts = map(self._texts.add, (picture.title, picture.caption, folder, wording))
        return [_code(folder), _code(series), number, *texts]

    def _drawn(self, captures: Captures, count: int) -> Surroundings:
        folders, series, numbers = self._table[:count, : _NUMBERED + 1].T
        numbered = np.where(numbers < 0, np.nan, numbers)
        seconds, positions = captures.seconds[:count], captures.positions[:count]
        times = np.where(is_false_time(seconds, captures.clock[:count]), np.nan, seconds)
        return Surroundings.of(count, times, positions, folders, series, numbered)

    def _found(self, count: int, ids: Sequence[int]) -> Mentions | None:
        vocabulary, pairs, numeric = self._project.catalog.vocabulary, [], []
        keywords = [vocabulary[keyword] for keyword in ids if keyword in vocabulary]
        for keyword in politely(keywords):
            aliases = (alias.rpartition("|")[2] for alias in vocabulary.aliases(keyword.id))
            found = self._texts.mentioning([keyword.name, *aliases])
            pairs += [(text, keyword.id) for text in found]
            numeric += [keyword.name.isdigit()] * len(found)
        if not pairs:
            return None
        shape, table = (len(self._texts), keywords[-1].id + 1), self._table[:count]
        anywhere = scipy.sparse.csr_array((np.ones(len(pairs), bool), np.transpose(pairs)), shape)
        # IMG_2024 is not from that year.
        in_files = scipy.sparse.csr_array((np.logical_not(numeric), np.transpose(pairs)), shape)
        return Mentions(
            anywhere[table[:, _TITLE]] + anywhere[table[:, _CAPTION]],
            anywhere[table[:, _FOLDER_TEXT]] + in_files[table[:, _FILE_TEXT]],
        )


def split_name(name: str) -> tuple[str, int, str]:
    """A file's series, its number there or -1, and the rest of its name, which may hold keywords.

    The number is the last of three digits or more, so that `DSC_0412-2` stands beside `DSC_0413`.
    A keyframe's is its second.
    """
    file, keyframe, seconds = name.partition("#t=")
    stem = file.rpartition(".")[0] or file
    if _HASH.fullmatch(stem) and any(map(str.isalpha, stem)):
        stem = ""
    if keyframe and (second := _NUMBER.match(seconds)):
        return file, int(second[0]), stem
    numbers = list(_NUMBER.finditer(stem))
    if not numbers:
        return stem, -1, stem
    number = max(reversed(numbers), key=lambda found: len(found[0]) >= 3)
    series = stem[: number.start()]
    counts = len(number[0]) >= 3 and not _YEAR.fullmatch(number[0])
    return series, int(number[0]), f"{series} {stem[number.end() :]}" if counts else stem


def _code(text: str) -> int:
    return zlib.crc32(fold(text).encode(errors="replace"))
