"""The columns that say where a picture is and which split it is in. Each is taken off the list."""

from collections.abc import Sequence

from tagfield.formats import headings
from tagfield.formats.cells import Column
from tagfield.formats.table_layout import Hints, is_file_name
from tagfield.names import fold
from tagfield.splits import split_named


def take_folders(names: list[str], columns: list[Column], hints: Hints) -> list[str]:
    """The names, each in its folder, unless fewer are found so: “Folder” may be one of paper."""
    likely = [c for c in _free(columns, hints) if c.meaning in headings.FOLDERS and _is_text(c)]
    likely.sort(key=lambda column: headings.FOLDERS.index(column.meaning))
    if not likely or len(columns) == 1:
        return names
    readings = [list(map(_inside, column.cells, names)) for column in likely]
    best = hints.likeliest([*readings, names])
    for column, reading in zip(likely, readings, strict=True):
        if reading is best:
            columns.remove(column)
            return reading
    return names


def take_splits(columns: list[Column], hints: Hints) -> tuple[Sequence[str], list[str]]:
    """A split or nothing for each row, and a note if some cells name none."""
    for column in (c for c in _free(columns, hints) if c.meaning in headings.SPLITS):
        named = {mark: split_named(mark) or "" for mark in set(column.marks)}
        if any(named.values()):
            columns.remove(column)
            odd = sorted(mark for mark, split in named.items() if mark and not split)
            note = f"In “{column.heading}”, these are no split: {', '.join(odd[:5])}."
            return [named[mark] for mark in column.marks], [note] * bool(odd)
    return (), []


def _free(columns: Sequence[Column], hints: Hints) -> list[Column]:
    return [column for column in columns if fold(column.heading) != fold(hints.column or "")]


def _is_text(column: Column) -> bool:
    return not any(map(is_file_name, column.cells)) and not _is_flag(column)


def _is_flag(column: Column) -> bool:
    """A matrix may have the keyword “path”."""
    return any(column.cells) and {*column.marks} <= {"", "0", "1"}


def _inside(folder: object, name: str) -> str:
    start = str(folder).replace("\\", "/").rstrip("/")
    is_whole = not start or name.replace("\\", "/").startswith(f"{start}/")
    return name if is_whole or not name else f"{start}/{name}"
