"""A file or folder to import, parsed in each way at most once, and what a format must offer."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lxml import etree

from tagfield.errors import TagfieldError
from tagfield.formats.delimited import parse_rows
from tagfield.formats.records import KeywordFile
from tagfield.formats.table_layout import Hints, Rows
from tagfield.formats.text import LINE_END, check_size, decode, parse_json, parse_xml, read_bytes
from tagfield.imaging.files import STILLS, VIDEOS, suffix

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_XML_START = re.compile(r"\s*<(\?xml|annotations?\b)")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class InputFile:
    """A view that does not apply is empty: a folder has no text, and JSON no rows."""

    def __init__(self, path: Path, hints: Hints) -> None:
        self.path, self.hints, self.is_folder = path, hints, path.is_dir()
        self.suffix = "" if self.is_folder else suffix(path)

    def begins_with(self, start: bytes) -> bool:
        if not self.path.is_file():  # A pipe can be read only once.
            return self.data.startswith(start)
        with self.path.open("rb") as file:
            return file.read(len(start)) == start

    @cached_property
    def data(self) -> bytes:
        return b"" if self.is_folder else read_bytes(self.path)

    @cached_property
    def members(self) -> dict[str, bytes]:
        """Of an archive. Only `annotations.xml` comes with its content."""
        if not self.data.startswith(b"PK\x03\x04"):
            return {}
        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
                listed = archive.infolist()
                check_size(sum(m.file_size for m in listed if m.filename.endswith(".xml")))
                names = archive.namelist()
                return {n: archive.read(n) if n == "annotations.xml" else b"" for n in names}
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise TagfieldError(f"It is a damaged workbook or archive ({error}).") from error

    @cached_property
    def text(self) -> str:
        if self.is_folder or self.members:
            return ""
        if self.data.startswith(_OLD_EXCEL):
            raise TagfieldError("It is an old or a locked Excel workbook. Save it as xlsx or CSV.")
        text = decode(self.data)
        if not text.strip():
            raise TagfieldError("It is empty.")
        if text.count("\0") > len(text) // 50 + 10:
            raise TagfieldError("It is not a keyword file.")
        return text

    @cached_property
    def lines(self) -> list[str]:
        """Those of plain text that are not empty, stripped."""
        if self.json is not None or self.xml is not None:
            return []
        return [line for each in LINE_END.split(self.text) if (line := each.strip())]

    @cached_property
    def rows(self) -> Rows:
        return parse_rows(self.text, self.hints) if self.lines else []

    @cached_property
    def json(self) -> Any:
        is_json = self.suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(self.text)
        return parse_json(self.text) if is_json else None

    @property
    def json_items(self) -> list[Any]:
        """Those of an array or of JSON Lines; anything else is one item."""
        return self.json if isinstance(self.json, list) else [self.json]

    @cached_property
    def xml(self) -> etree._Element | None:
        if inside := self.members.get("annotations.xml"):
            return parse_xml(inside)
        is_xml = self.suffix in (".xml", ".xmp") or _XML_START.match(self.text)
        return parse_xml(self.data) if is_xml else None

    def has_root(self, tag: str) -> bool:
        return self.xml is not None and self.xml.tag == tag

    def has_key(self, key: str, kind: type) -> bool:
        return isinstance(self.json, dict) and isinstance(self.json.get(key), kind)

    @cached_property
    def files(self) -> list[Path]:
        """All in a folder and below it, but for pictures and what is hidden."""
        found: list[Path] = []
        for folder, below, names in os.walk(self.path):
            below[:] = [name for name in below if not name.startswith((".", "__MACOSX"))]
            shown = (n for n in names if not n.startswith(".") and suffix(n) not in _PICTURES)
            found += filter(Path.is_file, (Path(folder, name) for name in shown))
        return sorted(found)


_PICTURES = STILLS | VIDEOS


@dataclass(frozen=True)
class Format:
    name: str
    """What `--format` takes."""
    title: str
    """What an import calls it."""
    suffixes: Sequence[str] = ()
    """Of its files. An export gets the first; without any, it writes no single file."""
    recognises: Callable[[InputFile], object] = lambda source: False
    read: Callable[[InputFile], KeywordFile] | None = None
    write: Callable[[Path, KeywordFile], Sequence[str] | None] | None = None
    """Returns what the person should know of the result."""
    offered_as: str = ""
    """Its line in the list of exports, if it is one."""
    advice: str = "One file, with each picture's confirmed keywords."
    cannot_hold: re.Pattern[str] | None = None
    """In a keyword."""
    is_vocabulary: bool = False
    """It holds the keywords themselves, and no pictures."""
    holds_unknown: bool = False
    """It can list a picture without saying that it has no keywords."""
    needs_sizes: bool = False

    @property
    def suffix(self) -> str:
        return self.suffixes[0] if self.suffixes else ""
