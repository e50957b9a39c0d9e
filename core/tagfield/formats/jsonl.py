"""JSON Lines, as in a Hugging Face image folder, and the same records in a JSON array."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.cells import Cell, as_text
from tagfield.formats.headings import KEYWORDS, meaning
from tagfield.formats.records import Box, Entry, KeywordFile
from tagfield.formats.table import read_table
from tagfield.formats.table_layout import Hints
from tagfield.formats.text import LINE_END, write_bytes
from tagfield.names import LEVEL_SEPARATOR


def parse_json(text: str) -> Any:
    """The one value in the text, or a list of the values on its lines."""
    try:
        return _loads(text, 0)
    except TagfieldError as error:
        cause = error.__cause__
        if not (isinstance(cause, json.JSONDecodeError) and cause.msg == "Extra data"):
            raise
    return [_loads(line, n) for n, line in enumerate(LINE_END.split(text)) if line.strip()]


def read_records(records: Sequence[Mapping[str, Any]], hints: Hints) -> KeywordFile:
    """Records are the rows of a table whose headings are their keys."""
    if any(map(_lists_guesses, records)):
        raise TagfieldError("It lists suggestions, which are not decisions. Accept them instead.")
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows = [[_cell(record.get(key)) for key in keys] for record in records]
    listing = read_table([keys, *(row for row in rows if any(row))], hints)
    # The table decides which key names the picture, so a record's boxes stand under all its texts.
    boxed = ((record, found) for record in records if (found := _boxes(record)))
    boxes = {v: found for record, found in boxed for v in record.values() if isinstance(v, str)}
    entries = [entry._replace(boxes=boxes.get(entry.name, ())) for entry in listing.entries]
    return replace(listing, entries=entries)


def read_mapping(document: Mapping[str, Any], hints: Hints) -> KeywordFile:
    """An object of keywords by picture."""
    return read_records([{"file": name, "keywords": v} for name, v in document.items()], hints)


def write_jsonl(path: Path, listing: KeywordFile) -> None:
    suggesting = any(entry.suggestions for entry in listing.entries)
    lines = (json.dumps(_record(e, suggesting), ensure_ascii=False) for e in listing.entries)
    write_bytes(path, "".join(f"{line}\n" for line in lines).encode())


def _record(entry: Entry, suggesting: bool) -> dict[str, Any]:
    record: dict[str, Any] = {"file_name": entry.name, "keywords": entry.keywords}
    if suggesting:
        record["suggestions"] = [suggestion._asdict() for suggestion in entry.suggestions]
    return record


def _boxes(record: Mapping[str, Any]) -> tuple[Box, ...]:
    """`boxes` lists a keyword, and its left, top, right and bottom in pixels."""
    listed = record["boxes"] if isinstance(record.get("boxes"), list) else ()
    return tuple(Box(_item(b[0]), b[1:]) for b in listed if isinstance(b, list) and len(b) == 5)


def _lists_guesses(record: Mapping[str, Any]) -> bool:
    match record:
        case {"keywords": [{"probability": _}, *_]}:
            return True
    return False


def _cell(value: Any) -> Cell:
    """An object holds its keywords one level down, or has a true or false for each."""
    if isinstance(value, dict):
        lists = [v for key, v in value.items() if isinstance(v, list) and meaning(key) in KEYWORDS]
        if lists:
            value = lists[0]
        elif all(each in (0, 1) for each in value.values()):
            value = [key for key, each in value.items() if each]
    if isinstance(value, list):
        return tuple(text for item in value if (text := _item(item)))
    return _item(value)


def _item(value: Any) -> str:
    if isinstance(value, list):
        return LEVEL_SEPARATOR.join(map(as_text, value))
    if isinstance(value, dict):
        named = (value[key] for key in ("keyword", "name", "label", "path") if key in value)
        return as_text(next(named, None))
    return as_text(value)


def _loads(text: str, lines_above: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = lines_above + error.lineno
        raise TagfieldError(f"Line {line} is not valid JSON: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise TagfieldError("Its JSON is nested too deeply or has an endless number.") from error
