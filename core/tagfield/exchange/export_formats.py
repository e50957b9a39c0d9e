"""What can be exported."""

from dataclasses import replace

from tagfield.formats.captions import NOT_IN_CAPTIONS
from tagfield.formats.registry import FILE_FORMATS
from tagfield.formats.source import Format
from tagfield.formats.text import NOT_IN_XML

CLASS_FOLDERS = "class-folders"
_BESIDE = "A file is written beside each picture. One that exists keeps its other content."


def _own(name: str, offered_as: str, advice: str, *suffixes: str) -> Format:
    return Format(name, name, suffixes, offered_as=offered_as, advice=advice)


_SIDECARS = (
    _own("xmp", "XMP sidecars for digiKam and darktable (IMG.jpg.xmp)", _BESIDE),
    _own(
        "xmp-lightroom",
        "XMP sidecars for Lightroom (IMG.xmp)",
        f"{_BESIDE} Lightroom reads them for RAW files only.",
    ),
    _own(
        "embedded",
        "Inside the pictures (XMP and IPTC)",
        "The only way that Lightroom sees a JPEG's keywords. "
        "A file that would change in anything else is left alone.",
    ),
)
_FILES = (
    *(each for each in FILE_FORMATS.values() if each.write),
    _own(
        CLASS_FOLDERS,
        "Class folders",
        "Copies of the pictures, in a new folder for each keyword of a “one of” group.",
    ),
    _own(
        "changes",
        "What changed since the last import",
        "One row for each keyword that was added or taken off since the last import.",
        ".csv",
    ),
)
FORMATS = {
    each.name: each
    for each in (
        *(replace(each, cannot_hold=NOT_IN_XML) for each in _SIDECARS),
        replace(_own("txt", "Text captions (IMG.txt)", _BESIDE), cannot_hold=NOT_IN_CAPTIONS),
        *sorted(_FILES, key=lambda each: each.offered_as.casefold()),
    )
}
"""Those of `formats/registry.py` that write, and those that need the project itself."""
