"""An Excel workbook: tables of pictures, a thesaurus or a list of keywords."""

from dataclasses import replace

from tagfield.errors import TagfieldError
from tagfield.formats.records import KeywordFile, joined
from tagfield.formats.source import Format, InputFile
from tagfield.formats.table import read_table
from tagfield.formats.table_files import as_thesaurus, is_one_column, is_table
from tagfield.formats.vocabulary_files import vocabulary_in
from tagfield.formats.workbook_sheets import read_sheets, write_workbook


def _read(source: InputFile) -> KeywordFile:
    """Every sheet that is a table of pictures; a workbook with none may be a vocabulary."""
    hints = source.hints
    sheets = {title: rows for title, rows in read_sheets(source.data).items() if rows}
    if not sheets:
        raise TagfieldError("It is empty.")
    if thesaurus := next(filter(None, (as_thesaurus(r, hints) for r in sheets.values())), None):
        others = ["Only the first sheet with a thesaurus was read."] * (len(sheets) > 1)
        return replace(thesaurus, notes=[*others, *thesaurus.notes])
    tables = {title: rows for title, rows in sheets.items() if is_table(rows, hints)}
    if not tables:
        first = next(iter(sheets.values()))
        return vocabulary_in(first) if is_one_column(first) else read_table(first, hints)
    listings, failures = [], {}
    for title, rows in tables.items():
        try:
            listings.append(read_table(rows, hints))
        except TagfieldError as error:
            failures[title] = error
    if not listings:
        raise next(iter(failures.values()))
    return joined(listings, [f"The sheet “{t}” was left out. {e}" for t, e in failures.items()])


FORMATS = (
    Format(
        "xlsx",
        "Excel workbook",
        (".xlsx",),
        lambda source: "[Content_Types].xml" in source.members,
        _read,
        write_workbook,
        "Excel workbook",
    ),
)
