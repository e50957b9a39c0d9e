"""JSON Lines, as in a Hugging Face image folder, and the same records in a JSON array."""

import itertools
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.cells import Cell, as_text
from tagfield.formats.class_names import Classes, names_beside, with_class_names
from tagfield.formats.headings import FILES, KEYWORDS, SCORES, meaning
from tagfield.formats.image_folder import Records, write_by_split
from tagfield.formats.records import Box, Entry, KeywordFile, Prediction
from tagfield.formats.source import Format, InputFile
from tagfield.formats.table import read_table
from tagfield.formats.table_layout import Hints
from tagfield.formats.text import write_bytes
from tagfield.names import LEVEL_SEPARATOR

Record = Mapping[str, Any]


def read_records(
    records: Sequence[Record], source: InputFile, classes: Classes | None = None
) -> KeywordFile:
    """Records are the rows of a table whose headings are their keys."""
    hints = source.hints
    if not records:
        raise TagfieldError("It is empty.")
    if hints.min_score is None and any(map(_lists_suggestions, records)):
        raise TagfieldError(
            "It lists suggestions, which are not decisions. Accept them, or give --min-score."
        )
    if {"image_id", "category_id", "score"} <= records[0].keys():
        raise TagfieldError("It seems to be a model's COCO results, which name no picture.")
    keys = [key for key in dict.fromkeys(k for record in records for k in record) if key != "boxes"]
    rows = ((record, [_cell(record.get(key)) for key in keys]) for record in records)
    kept = [(record, row) for record, row in rows if any(row) and row != keys]
    listing = read_table([keys, *(row for _, row in kept)], hints)
    read = {key for key in keys if meaning(key) in (*KEYWORDS, "objects")} | {hints.column or ""}
    pairs = zip(listing.entries, kept[-len(listing.entries) :], strict=True)
    entries = [_completed(entry, record, read) for entry, (record, _) in pairs]
    found = itertools.chain([classes] if classes else [], names_beside(source.path))
    return with_class_names(replace(listing, entries=entries), found)


def records_of(listing: KeywordFile) -> Records:
    """A picture that is there only for its split or its suggestions has null for keywords."""
    suggesting = any(entry.suggestions for entry in listing.entries)
    is_split = any(entry.split for entry in listing.entries)
    records = []
    for entry in listing.entries:
        keywords = None if entry.split and not entry.labelled else entry.keywords
        record: dict[str, Any] = {"file_name": entry.name, "keywords": keywords}
        if suggesting:
            record["suggestions"] = [suggestion._asdict() for suggestion in entry.suggestions]
        if is_split:
            record["split"] = entry.split
        records.append(record)
    return records


def _completed(entry: Entry, record: Record, read: set[str]) -> Entry:
    """With what no cell can hold: scores, boxes, and null for "nobody has looked"."""
    values = [record[key] for key in read if key in record]
    scored = [guess for value in (*values, record.get("suggestions")) for guess in _guesses(value)]
    guesses = tuple(scored) or entry.suggestions
    is_silent = bool(guesses) or (bool(values) and all(value is None for value in values))
    labelled = entry.labelled and (bool(entry.keywords or entry.rejected) or not is_silent)
    listed = record["boxes"] if isinstance(record.get("boxes"), list) else ()
    boxes = tuple(Box(_item(b[0]), b[1:]) for b in listed if isinstance(b, list) and len(b) == 5)
    return entry._replace(suggestions=guesses, labelled=labelled, boxes=boxes)


def _lists_suggestions(record: Record) -> bool:
    match record:
        case {"keywords": [{"probability": _}, *_]}:
            return True
    return False


def _score(item: Any) -> float | None:
    """Of an object, or a pair of keyword and score, that is a model's guess."""
    match item:
        case [str(), float() as score]:
            return score
    for key, value in item.items() if isinstance(item, dict) else ():
        is_score = meaning(key) in SCORES and isinstance(value, int | float)
        if is_score and (value != 1 or key == "probability"):
            return float(value)
    return None


def _guesses(value: Any) -> Iterator[Prediction]:
    for item in value if isinstance(value, list) else [value]:
        if (score := _score(item)) is not None:
            yield Prediction(_item(item[0] if isinstance(item, list) else item), score)
    if _is_scores(value):
        yield from (Prediction(key, each) for key, each in value.items() if each not in (0, 1))


def _is_scores(value: Any) -> bool:
    """Whether it has a true, a false or a score for each keyword."""
    return isinstance(value, dict) and all(isinstance(v, int | float) for v in value.values())


def _cell(value: Any) -> Cell:
    """An object holds its keywords one level down, or has a true or false for each."""
    if _is_scores(value):
        value = [key for key, each in value.items() if each == 1]
    elif isinstance(value, dict):
        lists = (v for key, v in value.items() if isinstance(v, list) and meaning(key) in KEYWORDS)
        value = next(lists, value)
    if isinstance(value, list):
        return tuple(text for item in value if _score(item) is None and (text := _item(item)))
    return _item(value) if _score(value) is None else ""


def _item(value: Any) -> str:
    if isinstance(value, list):
        return LEVEL_SEPARATOR.join(map(as_text, value))
    if isinstance(value, dict):
        keys = ("keyword", "name", "label", "class", "tag", "category", "path")
        return as_text(next((value[key] for key in keys if key in value), None))
    return "" if isinstance(value, float) and math.isnan(value) else as_text(value)


def _is_record(document: Record, hints: Hints) -> bool:
    """Whether the keys are headings and not pictures. `IMG_0001` can be read as either."""
    headings = [key for key in document if meaning(key) in FILES]
    return bool(headings) and not any(map(hints.names_picture, headings))


def _is_mapping(source: InputFile) -> bool:
    return isinstance(source.json, dict) and not _is_record(source.json, source.hints)


def _read_mapping(source: InputFile) -> KeywordFile:
    """An object of keywords by picture."""
    return read_records([{"file": n, "keywords": v} for n, v in source.json.items()], source)


def _write(path: Path, records: Records) -> None:
    write_bytes(path, "".join(f"{json.dumps(r, ensure_ascii=False)}\n" for r in records).encode())


def _keys(path: Path) -> set[str]:
    return {key for record in InputFile(path, Hints()).json_items for key in record}


FORMATS = (
    Format("json", "JSON", (".json",), _is_mapping, _read_mapping),
    Format(
        "jsonl",
        "JSON Lines",
        (".jsonl", ".ndjson"),
        lambda source: all(isinstance(item, dict) for item in source.json_items),
        lambda source: read_records(source.json_items, source),
        lambda path, listing: write_by_split(path, records_of(listing), _write, _keys),
        "JSON Lines (Hugging Face image folder)",
        "Named metadata.jsonl in the pictures' folder, it makes that folder a data set.",
        holds_unknown=True,
    ),
)
