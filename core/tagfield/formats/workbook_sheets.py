"""The cells of Excel workbooks."""

import datetime
import io
import warnings
from pathlib import Path
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.cell import WriteOnlyCell

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_text
from tagfield.formats.delimited import table_of
from tagfield.formats.records import KeywordFile
from tagfield.formats.text import write_bytes

MAX_CELL_LENGTH = 32_767


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows that are not empty, by the title of each visible sheet."""
    # openpyxl refuses XML entities only because defusedxml is installed.
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {s.title: _rows(s) for s in book.worksheets if s.sheet_state == "visible"}
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise TagfieldError(f"It is a damaged workbook ({error}).") from error


def write_workbook(path: Path, listing: KeywordFile) -> list[str]:
    rows, notes = table_of(listing.entries)
    for row in rows:
        if max(map(len, row)) > MAX_CELL_LENGTH:
            raise TagfieldError(f"The keywords of {row[0]} are too long for a cell. Export CSV.")
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Keywords")
    sheet.freeze_panes = "A2"
    sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 40, 60
    try:
        for row in rows:
            sheet.append([_text_cell(sheet, text) for text in row])
        book.save(data)
    except etree.SerialisationError as error:
        raise TagfieldError("There is no room for the workbook in the temporary folder.") from error
    write_bytes(path, data.getvalue())
    return notes


def _rows(sheet: Any) -> list[list[str]]:
    # Some programs state a sheet's size wrongly.
    sheet.reset_dimensions()
    rows = ([_text(value) for value in row] for row in sheet.values)
    return [row for row in rows if any(row)]


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return as_text(value)


def _text_cell(sheet: Any, text: str) -> Any:
    """A cell that is text even if it starts with `=`, and stays so when it is edited."""
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", "@"
    return cell
