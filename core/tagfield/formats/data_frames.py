"""JSON as pandas writes a table: by column, which is its default, by index, split, or typed."""

from typing import Any

from tagfield.formats.headings import FILES, KEYWORDS, meaning
from tagfield.formats.jsonl import read_records
from tagfield.formats.records import KeywordFile
from tagfield.formats.source import Format, InputFile


def _records(source: InputFile) -> list[dict[str, Any]]:
    document, hints = source.json, source.hints
    if not isinstance(document, dict) or not document:
        return []
    if source.has_key("data", list) and "schema" in document:
        return list(document["data"])
    if source.has_key("data", list) and source.has_key("columns", list):
        rows = [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
        return _indexed(dict(zip(document.get("index", range(len(rows))), rows, strict=False)))
    values = list(document.values())
    if any(hints.names_picture(key) and meaning(key) not in KEYWORDS for key in document):
        return []
    if all(isinstance(each, list) for each in values) and len({*map(len, values)}) == 1:
        is_named = any(meaning(key) in (*FILES, "images", "files") for key in document)
        rows = [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
        return rows if is_named else []
    if not all(isinstance(each, dict) for each in values):
        return []
    if all(map(str.isdigit, document)):
        return _indexed(document)
    is_by_row = any(map(str.isdigit, values[0])) or any(map(hints.names_picture, values[0]))
    if not is_by_row or list(document) == ["labels"]:  # FiftyOne's, without classes.
        return []
    index = dict.fromkeys(row for column in values for row in column)
    return _indexed({row: {key: document[key].get(row) for key in document} for row in index})


def _indexed(rows: dict[Any, dict[str, Any]]) -> list[dict[str, Any]]:
    """The index may be what names the pictures."""
    is_named = any(meaning(str(key)) in FILES for key in next(iter(rows.values()), ()))
    return [row if is_named else {"index": index, **row} for index, row in rows.items()]


def _recognises(source: InputFile) -> bool:
    try:
        return bool(_records(source))
    except TypeError:
        return False


def _read(source: InputFile) -> KeywordFile:
    return read_records(_records(source), source)


FORMATS = (Format("pandas", "pandas JSON", (".json",), _recognises, _read),)
