"""Reading keyword files as text or XML, within their limits, and writing them atomically."""

import json
import re
from pathlib import Path
from typing import Any

from lxml import etree

from tagfield.errors import TagfieldError
from tagfield.runtime.atomic import replacing

MEGABYTE = 2**20
MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_SIDECAR_BYTES = 64 * MEGABYTE

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LINE_END = re.compile("\r\n|\r|\n")


def check_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise TagfieldError(f"It is larger than the limit of {limit // MEGABYTE:,} MB.")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    check_size(path.stat().st_size, limit)
    return path.read_bytes()


def decode(data: bytes) -> str:
    """By its byte-order mark, or else as UTF-8 if it is valid as that, or else as Windows-1252."""
    if not data:
        return ""
    from bs4 import UnicodeDammit  # Slow to import, and most commands read no file.

    reading = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    if not str(reading.original_encoding).startswith(("utf-", "cp1252")):
        raise TagfieldError("It is not text in UTF-8, UTF-16 or Windows-1252.")
    return reading.unicode_markup or ""


def parse_xml(data: bytes, encoding: str | None = None) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding=encoding)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise TagfieldError(f"It is not valid XML: {error.msg}.") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise TagfieldError("It declares XML entities, which are not expanded.")
    return root


def parse_json(text: str) -> Any:
    """The one value in the text, or a list of the values on its lines."""
    try:
        return _loads(text, 0)
    except TagfieldError as error:
        cause = error.__cause__
        if not (isinstance(cause, json.JSONDecodeError) and cause.msg == "Extra data"):
            raise
    return [_loads(line, n) for n, line in enumerate(LINE_END.split(text)) if line.strip()]


def _loads(text: str, lines_above: int) -> Any:
    try:
        return json.loads(text, parse_constant=lambda nan: None)
    except json.JSONDecodeError as error:
        line = lines_above + error.lineno
        raise TagfieldError(f"Line {line} is not valid JSON: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise TagfieldError("Its JSON is nested too deeply or has an endless number.") from error


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_json(path: Path, document: Any, *, ascii: bool = False) -> None:
    write_bytes(path, (json.dumps(document, ensure_ascii=ascii) + "\n").encode())
