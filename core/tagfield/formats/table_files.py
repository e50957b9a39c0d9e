"""CSV and TSV: a table of pictures, or a thesaurus."""

from tagfield.errors import TagfieldError
from tagfield.formats import thesaurus_table
from tagfield.formats.class_names import names_beside, with_class_names
from tagfield.formats.delimited import write_csv, write_tsv
from tagfield.formats.headings import FILES, meaning
from tagfield.formats.matrix import write_matrix
from tagfield.formats.records import KeywordFile
from tagfield.formats.source import Format, InputFile
from tagfield.formats.table import read_table
from tagfield.formats.table_layout import (
    SAMPLE_ROWS,
    Hints,
    Rows,
    filled,
    find_layout,
    is_file_name,
)

_NOT_TABLES = (".yaml", ".yml", ".py", ".html", ".log")


def as_thesaurus(rows: Rows, hints: Hints) -> KeywordFile | None:
    header = thesaurus_table.find_header(rows)
    if header is None or hints.column or lists_files(rows):
        return None
    return thesaurus_table.read_thesaurus(rows, header, hints.separator)


def is_table(rows: Rows, hints: Hints) -> bool:
    """A keyword or two in a vocabulary may happen to be the stems of pictures."""
    wide = [row for row in rows[:SAMPLE_ROWS] if filled(row) > 1]
    if (layout := find_layout(wide, hints)) is None:
        return False
    if layout.header is not None and meaning(str(wide[layout.header][layout.names])) in FILES:
        return True
    return 2 * sum(any(map(hints.names_picture, row)) for row in wide) >= len(rows[:SAMPLE_ROWS])


def lists_files(rows: Rows) -> bool:
    sample = rows[:SAMPLE_ROWS]
    return 2 * sum(any(map(is_file_name, row)) for row in sample) >= len(sample)


def is_one_column(rows: Rows) -> bool:
    return all(filled(row) == 1 for row in rows) and not lists_files(rows)


def _rows(source: InputFile) -> Rows:
    return [] if source.suffix in _NOT_TABLES else source.rows


def _is_thesaurus(source: InputFile) -> bool:
    rows = _rows(source)
    return bool(thesaurus_table.find_header(rows)) and not (
        source.hints.column or lists_files(rows)
    )


def _read_thesaurus(source: InputFile) -> KeywordFile:
    if listing := as_thesaurus(source.rows, source.hints):
        return listing
    raise TagfieldError("It has no header with a term and a broader term.")


def _recognises(source: InputFile) -> bool:
    if not (rows := _rows(source)):
        return False
    if source.suffix in (".csv", ".tsv"):
        return not is_one_column(rows)
    return is_table(rows, source.hints) or lists_files(rows)


def _read(source: InputFile) -> KeywordFile:
    return with_class_names(read_table(source.rows, source.hints), names_beside(source.path))


FORMATS = (
    Format("thesaurus", thesaurus_table.TITLE, (".csv",), _is_thesaurus, _read_thesaurus),
    Format("csv", "Table", (".csv",), _recognises, _read, write_csv, "CSV table"),
    Format(
        "tsv", "Table", (".tsv",), read=_read, write=write_tsv, offered_as="Tab-separated table"
    ),
    Format(
        "matrix",
        "Table",
        (".csv",),
        read=_read,
        write=write_matrix,
        offered_as="0/1 matrix (CSV)",
        advice="A column for each keyword: 1 for yes, 0 for no, and empty for unknown.",
        holds_unknown=True,
    ),
)
