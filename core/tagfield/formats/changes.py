"""A list of changes, a row for each keyword of a picture that was added, removed or rejected."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tagfield.formats.cells import join_cell, name_cell
from tagfield.formats.delimited import FORMULA_STARTS, write_rows


def write_changes(path: Path, changes: Iterable[Sequence[str]]) -> None:
    """Each change is (picture, keyword, what happened)."""
    rows = [
        (name_cell(name, FORMULA_STARTS), join_cell([keyword], FORMULA_STARTS), change)
        for name, keyword, change in changes
    ]
    write_rows(path, [("file_name", "keyword", "change"), *rows], ",")
