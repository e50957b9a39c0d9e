"""CSV and TSV."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_text, join_column, name_cell
from tagfield.formats.records import Entry, KeywordFile
from tagfield.formats.table_layout import SAMPLE_ROWS, Hints, find_layout
from tagfield.formats.text import write_bytes
from tagfield.formats.thesaurus_table import find_header
from tagfield.runtime.foreground import politely

FORMULA_STARTS = ("=", "+", "-", "@")
_DELIMITERS = "\t,;|"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]+', re.IGNORECASE)


def parse_rows(text: str, hints: Hints) -> list[list[str]]:
    """The rows that are not empty, split at whichever delimiter makes a table of pictures."""
    if stated := _SEP_LINE.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(text, each, hints))
    return list(_rows(text, delimiter))


def table_of(
    entries: Sequence[Entry], unsafe_starts: tuple[str, ...] = ()
) -> tuple[list[Sequence[str]], list[str]]:
    """The header and a row for each picture, and a note for each column of JSON lists."""
    lists = {"keywords": [entry.keywords for entry in entries]}
    if any(entry.suggestions for entry in entries):
        lists["suggestions"] = [tuple(dict(entry.suggestions)) for entry in entries]
    joined = {heading: join_column(each, unsafe_starts) for heading, each in lists.items()}
    columns = {"file_name": [name_cell(entry.name, unsafe_starts) for entry in entries], **joined}
    if any(entry.split for entry in entries):
        columns["split"] = [entry.split for entry in entries]
    notes = [
        f"Every cell of “{heading}” is a JSON list, as some keyword would be misread among commas."
        for heading, cells in joined.items()
        if cells and cells[0].startswith("[")
    ]
    return [list(columns), *zip(*columns.values(), strict=True)], notes


def write_csv(path: Path, listing: KeywordFile, delimiter: str = ",") -> list[str]:
    rows, notes = table_of(listing.entries, FORMULA_STARTS)
    write_rows(path, rows, delimiter)
    return notes


def write_tsv(path: Path, listing: KeywordFile) -> list[str]:
    return write_csv(path, listing, "\t")


def write_rows(path: Path, rows: Iterable[Sequence[str]], delimiter: str) -> None:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(politely(rows))
    # Without the byte-order mark, Excel takes UTF-8 for the system's code page.
    write_bytes(path, text.getvalue().encode("utf-8-sig"))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = itertools.chain(io.StringIO(text, newline=""), ["\n", "\0"])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            # The NUL after the text is a row of its own, unless an open quote swallowed it.
            if row and row[-1].endswith("\n\0"):
                raise TagfieldError(f"A quote on line {start} is never closed.")
            cells = [as_text(cell) for cell in row]
            if any(cells) and not cells[0].startswith("```"):
                yield cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise TagfieldError(f"Line {start}: {error}. Is a quote left open?") from error


def _fit(text: str, delimiter: str, hints: Hints) -> tuple[bool, int, int]:
    """Higher for a header, for cells that are names alone, and for rows that split at all."""
    rows: list[list[str]] = []
    # If this is the delimiter all the same, reading with it reports the faulty line.
    with suppress(TagfieldError):
        rows.extend(itertools.islice(_rows(text, delimiter), SAMPLE_ROWS))
    rows = [row for row in rows if len(row) > 1]
    layout = find_layout(rows, hints)
    if find_header(rows):
        return True, SAMPLE_ROWS, len(rows)
    if layout is None:
        return False, 0, len(rows)
    names = [row[layout.names] for row in rows[layout.first :] if layout.names < len(row)]
    return layout.header is not None, sum(map(hints.names_picture, names)), len(rows)
