"""Reading a keyword file, whose content tells its format."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tagfield.errors import TagfieldError
from tagfield.formats import lossless, skos, thesaurus_table
from tagfield.formats.coco import read_coco
from tagfield.formats.cvat import read_cvat
from tagfield.formats.delimited import parse_rows
from tagfield.formats.fiftyone import read_fiftyone
from tagfield.formats.headings import FILES, KEYWORDS, meaning
from tagfield.formats.jsonl import parse_json, read_mapping, read_records
from tagfield.formats.label_studio import read_tasks
from tagfield.formats.records import KeywordFile
from tagfield.formats.table import read_table
from tagfield.formats.table_layout import (
    SAMPLE_ROWS,
    Hints,
    Rows,
    filled,
    find_layout,
    is_file_name,
)
from tagfield.formats.text import check_size, decode, parse_xml, read_bytes
from tagfield.formats.vocabulary_list import read_vocabulary
from tagfield.formats.workbook import read_sheets

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Recognised(NamedTuple):
    title: str
    listing: KeywordFile


def read_keyword_file(path: Path, hints: Hints) -> Recognised:
    try:
        return _recognise(read_bytes(path), path.suffix.lower(), hints)
    except OSError as error:
        raise TagfieldError(f"Cannot read {path}: {error.strerror}.") from error
    except TagfieldError as error:
        raise TagfieldError(f"Cannot import {path.name}. {error}") from error


def _recognise(data: bytes, suffix: str, hints: Hints) -> Recognised:
    if data.startswith(b"PK\x03\x04"):
        return _from_zip(data, hints)
    if data.startswith(_OLD_EXCEL):
        raise TagfieldError("It is an old or a locked Excel workbook. Save it as xlsx or CSV.")
    text = decode(data)
    if not text.strip():
        raise TagfieldError("It is empty.")
    if suffix != ".xmp" and (source := skos.source_in(data, text, suffix)):
        return Recognised(skos.TITLE, skos.read_skos(source, hints.language))
    if suffix in (".xml", ".xmp") or re.match(r"\s*<(\?xml|annotations|!DOCTYPE)", text):
        return _from_xml(data)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        try:
            return _from_json(parse_json(text), hints)
        except (AttributeError, LookupError, TypeError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise TagfieldError(f"Its JSON is not laid out as expected: {cause}.") from error
    if text.count("\0") > len(text) // 50 + 10:
        raise TagfieldError("It is not a keyword file.")
    if suffix in (".csv", ".tsv"):
        return _from_rows(parse_rows(text, hints), hints)
    return _from_plain_text(text, hints)


def _from_zip(data: bytes, hints: Hints) -> Recognised:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {member.filename: member.file_size for member in archive.infolist()}
            check_size(sum(size for name, size in members.items() if name.endswith(".xml")))
            if "annotations.xml" in members:
                return _from_xml(archive.read("annotations.xml"))
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise TagfieldError(f"It is a damaged workbook or archive ({error}).") from error
    if "[Content_Types].xml" not in members:
        raise TagfieldError("It is an archive, but neither xlsx nor CVAT's. Unpack it first.")
    return Recognised("Excel workbook", _from_sheets(read_sheets(data), hints))


def _from_sheets(sheets: Mapping[str, Rows], hints: Hints) -> KeywordFile:
    """Every sheet that is a table of pictures; a workbook with none may be a vocabulary."""
    thesauri = (_as_thesaurus(rows, hints) for rows in sheets.values())
    if thesaurus := next(filter(None, thesauri), None):
        others = ["Only the first sheet with a thesaurus was read."] * (len(sheets) > 1)
        return replace(thesaurus.listing, notes=[*others, *thesaurus.listing.notes])
    tables = {title: rows for title, rows in sheets.items() if _is_table(rows, hints)}
    if not tables:
        return _from_rows(next(filter(None, sheets.values()), []), hints).listing
    listings, failures = [], {}
    for title, rows in tables.items():
        try:
            listings.append(read_table(rows, hints))
        except TagfieldError as error:
            failures[title] = error
    if not listings:
        raise next(iter(failures.values()))
    notes = [f"The sheet “{title}” was left out. {error}" for title, error in failures.items()]
    return KeywordFile(
        [entry for listing in listings for entry in listing.entries],
        [term for listing in listings for term in listing.terms],
        notes=[*notes, *(note for listing in listings for note in listing.notes)],
    )


def _from_xml(data: bytes) -> Recognised:
    root = parse_xml(data)
    if root.tag.endswith(("}xmpmeta", "}RDF")):
        raise TagfieldError("It is an XMP sidecar. Import the sidecars beside the pictures.")
    if root.tag != "annotations" or root.find("track") is not None:
        raise TagfieldError("The only XML that can be imported is SKOS, and CVAT for images 1.1.")
    return Recognised("CVAT", read_cvat(root))


def _from_json(document: Any, hints: Hints) -> Recognised:
    if isinstance(document, dict):
        if document.get("format") == lossless.MARKER:
            return Recognised(lossless.TITLE, lossless.read_lossless(document))
        if isinstance(document.get("images"), list):
            return Recognised("COCO", read_coco(document))
        if isinstance(document.get("labels"), dict):
            return Recognised("FiftyOne", read_fiftyone(document))
        if not _is_record(document, hints):
            return Recognised("JSON", read_mapping(document, hints))
        document = [document]
    if not document:
        raise TagfieldError("It is empty.")
    if all(isinstance(item, str) for item in document):
        return Recognised("Vocabulary", read_vocabulary("\n".join(document)))
    if not all(isinstance(item, dict) for item in document):
        raise TagfieldError("Each of its records must be an object with a file name.")
    if isinstance(document[0].get("data"), dict):
        return Recognised("Label Studio", read_tasks(document, hints))
    return Recognised("JSON Lines", read_records(document, hints))


def _is_record(document: Mapping[str, Any], hints: Hints) -> bool:
    """Whether the keys are headings and not pictures. `IMG_0001` can be read as either."""
    headings = [key for key in document if meaning(key) in FILES]
    return "data" in document or (bool(headings) and not any(map(hints.names_picture, headings)))


def _from_plain_text(text: str, hints: Hints) -> Recognised:
    rows = parse_rows(text, hints)
    if thesaurus := _as_thesaurus(rows, hints):
        return thesaurus
    if _is_table(rows, hints) or _lists_files(rows):
        return Recognised("Table", read_table(rows, hints))
    return Recognised("Vocabulary", read_vocabulary(text))


def _from_rows(rows: Rows, hints: Hints) -> Recognised:
    """A table of pictures, or a vocabulary that has one keyword to a row and indents by column."""
    if not rows:
        raise TagfieldError("It is empty.")
    if thesaurus := _as_thesaurus(rows, hints):
        return thesaurus
    single = all(filled(row) == 1 for row in rows)
    if not single or _lists_files(rows):
        return Recognised("Table", read_table(rows, hints))
    lines = ["\t".join(map(str, row)) for row in rows]
    if meaning(lines[0]) in KEYWORDS:
        del lines[0]
    return Recognised("Vocabulary", read_vocabulary("\n".join(lines)))


def _as_thesaurus(rows: Rows, hints: Hints) -> Recognised | None:
    header = thesaurus_table.find_header(rows)
    if header is None or hints.column or _lists_files(rows):
        return None
    listing = thesaurus_table.read_thesaurus(rows, header, hints.separator)
    return Recognised(thesaurus_table.TITLE, listing)


def _is_table(rows: Rows, hints: Hints) -> bool:
    """A keyword or two in a vocabulary may happen to be the stems of pictures."""
    wide = [row for row in rows[:SAMPLE_ROWS] if filled(row) > 1]
    if (layout := find_layout(wide, hints)) is None:
        return False
    if layout.header is not None and meaning(str(wide[layout.header][layout.names])) in FILES:
        return True
    return 2 * sum(any(map(hints.names_picture, row)) for row in wide) >= len(rows[:SAMPLE_ROWS])


def _lists_files(rows: Rows) -> bool:
    sample = rows[:SAMPLE_ROWS]
    return 2 * sum(any(map(is_file_name, row)) for row in sample) >= len(sample)
