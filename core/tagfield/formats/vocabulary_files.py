"""A list of keywords as a file: text, one column of a table, or a JSON list."""

from tagfield.formats.headings import KEYWORDS, meaning
from tagfield.formats.lookalikes import seems
from tagfield.formats.records import KeywordFile
from tagfield.formats.source import Format, InputFile
from tagfield.formats.table_layout import Rows
from tagfield.formats.vocabulary_list import read_vocabulary, write_vocabulary
from tagfield.formats.workbook_sheets import read_sheets


def vocabulary_in(rows: Rows) -> KeywordFile:
    """One keyword to a row, indented by column."""
    lines = ["\t".join(map(str, row)) for row in rows]
    return read_vocabulary("\n".join(lines[1:] if meaning(lines[0]) in KEYWORDS else lines))


def _is_json_list(source: InputFile) -> bool:
    return isinstance(source.json, list) and all(isinstance(item, str) for item in source.json)


def _recognises(source: InputFile) -> bool:
    return _is_json_list(source) or (bool(source.lines) and not seems(source))


def _read(source: InputFile) -> KeywordFile:
    if source.members:
        return vocabulary_in(next(filter(None, read_sheets(source.data).values()), []))
    if source.text.lstrip().startswith("[") and _is_json_list(source):
        return read_vocabulary("\n".join(source.json))
    if source.suffix in (".csv", ".tsv"):
        return vocabulary_in(source.rows)
    return read_vocabulary(source.text)


FORMATS = (
    Format("vocabulary", "Vocabulary", (".txt",), _recognises, _read, is_vocabulary=True),
    Format(
        "lightroom-keywords",
        "Vocabulary",
        (".txt",),
        read=_read,
        write=write_vocabulary,
        offered_as="Vocabulary for Lightroom",
        advice="For Metadata > Import Keywords. Categories and private keywords are marked so "
        "that Lightroom leaves them out of its exports.",
        is_vocabulary=True,
    ),
)
