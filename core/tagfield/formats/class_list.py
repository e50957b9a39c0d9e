"""Lines of a picture's name and its class, parted by spaces, as Caffe and many data sets have."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tagfield.errors import TagfieldError
from tagfield.formats import headings
from tagfield.formats.cells import as_number
from tagfield.formats.class_names import names_beside, with_class_names
from tagfield.formats.records import KeywordFile
from tagfield.formats.source import Format, InputFile
from tagfield.formats.table import read_table
from tagfield.formats.table_layout import SAMPLE_ROWS, Hints, is_file_name

_GAP = re.compile(r":?\s+")
_DELIMITED = re.compile(r"[\t,;|]")
_BOXES = re.compile(r"\d+(,\d+){4}(\s|$)")
_MOST_GAPS = 12


def _parted(line: str, hints: Hints) -> tuple[str, str] | None:
    """The picture and the rest. A name with spaces ends at its extension."""
    gaps = list(_GAP.finditer(line))[:_MOST_GAPS]
    halves = [(line[: gap.start()].strip('"'), line[gap.end() :]) for gap in gaps]
    for name, rest in halves:
        if is_file_name(name) and (hints.knows(name) or not _DELIMITED.search(name)):
            return None if _DELIMITED.match(rest) else (name, rest)
    # With a colon, `heron: a wading bird` describes a keyword, even if there is a heron.jpg.
    if halves and not re.search(r"[\t,;|]|: ", line) and not hints.knows(line):
        first, rest = halves[0]
        if hints.knows(first):
            return first, rest
        if is_file_name(rest) and hints.knows(rest):
            return rest, first
    return None


def _recognises(source: InputFile) -> bool:
    """With a tab on every line it is a table."""
    lines = [line for line in source.lines[:SAMPLE_ROWS] if not line.startswith("#")]
    parted = [line for line in lines if _parted(line, source.hints)]
    others = sum(not is_file_name(line) for line in set(lines) - set(parted))
    # A few keywords may begin with a word that is a picture's stem, but not with its whole name.
    is_sure = any(is_file_name(word) for line in parted for word in _GAP.split(line))
    return any("\t" not in line for line in parted) and len(parted) >= others * (
        0.5 if is_sure else 2
    )


def _read(source: InputFile) -> KeywordFile:
    hints, lines = source.hints, source.lines
    parted = [_parted(line, hints) for line in lines]
    if not (pairs := list(filter(None, parted))):
        raise TagfieldError("No line has a picture's name and then its class.")
    if _BOXES.match(pairs[0][1]):
        raise TagfieldError("It seems to list boxes as numbers. Import the YOLO or VOC files.")
    first = parted.index(pairs[0])
    strays = [line for line, pair in zip(lines, parted, strict=True) if not pair]
    words = [[name, *rest.split()] for name, rest in pairs]
    header = lines[first - 1].lstrip("# ").split() if first else []
    notes = []
    if _heads(header, words):
        strays.remove(lines[first - 1])
        rows = [["file", *header][-len(words[0]) :], *words]
    else:
        rows = [_cells(name, rest, hints) for name, rest in pairs]
        if spaced := next((c for row in rows for c in row[1:] if " " in c and "," not in c), None):
            notes.append(f"“{spaced}” was read as one keyword. A space as separator would part it.")
    if strays:
        notes.append(
            f"Lines without a picture and a class: {len(strays):,}, such as “{strays[0]}”."
        )
    listing = with_class_names(read_table(rows, hints), names_beside(source.path))
    return replace(listing, notes=[*listing.notes, *notes])


def _heads(header: Sequence[str], words: Sequence[Sequence[str]]) -> bool:
    """Whether it has a word for each column, perhaps but for that of the pictures."""
    widths = {len(row) for row in words}
    if header and headings.meaning(header[0]) in headings.FILES:
        return widths == {len(header)}
    is_ticked = all(as_number(cell) in (-1, 0, 1) for row in words for cell in row[1:])
    return widths == {len(header) + 1} and len(header) > 1 and is_ticked


def _cells(name: str, rest: str, hints: Hints) -> list[str]:
    """Numbers stand alone, and so does a score at the end. Words make one class."""
    *most, last = words = rest.split()
    if hints.separator == " " or all(as_number(word) is not None for word in words):
        return [name, *words]
    is_score = 0 <= (as_number(last) or 0) <= 1 and re.search(r"\d[.,]\d", last)
    return [name, " ".join(most), last] if is_score else [name, " ".join(words).strip('"')]


FORMATS = (Format("list", "List of names and classes", (".txt",), _recognises, _read),)
