"""What a file seems to be if it is no list of keywords, which any text could pass for."""

import re
from collections import Counter
from collections.abc import Sequence

from tagfield.formats.source import InputFile

_SAMPLE_LINES = 500
_NUMBER = r"[-+]?[\d.]+(e[-+]?\d+)?"
_BY_SUFFIX = {
    "YAML": ".yaml .yml",
    "Markdown": ".md .markdown .rst",
    "a web page": ".html .htm",
    "a document": ".pdf .rtf .tex .doc .bib",
    "settings": ".ini .cfg .conf .toml .env .data .properties .pbtxt",
    "a program": ".py .r .m .js .ts .sh .bat .ps1 .c .h .cpp .java .sql .css",
    "a log": ".log",
    "subtitles": ".srt .vtt",
}
_BY_LINES = (
    ("a web page or XML", 0.3, r"<[!?/a-z][^>]*>.*"),
    ("YOLO boxes, whose data set's YAML or folder can be imported", 0.5, r"\d+(\s+[\d.e+-]+){4,}"),
    ("a table of numbers", 0.5, rf"{_NUMBER}([\s,;]+{_NUMBER})+"),
    ("subtitles", 0.1, r"\d+:\d[\d:,.]+ --> .*"),
    ("a log", 0.3, r"\[?(\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d.*|\[?(?-i:INFO|WARN\w*|ERROR)\b.+"),
    (
        "a program",
        0.15,
        r"#!.*|(?-i:import [\w.]+|from \S+ import .+|def .+:)|.*(\w\(.*\);|[{]|\w\(['\"].*\))|}",
    ),
    ("settings", 0.3, r"[\w.-]+ ?[=<>~]?= ?\S.*"),
    ("YAML", 0.3, r"---|- \w+: .*|[\w-]+:( +([\d.]+|true|false|null|[\[{'\"].*|\S*/\S*))?"),
    ("Markdown", 0.15, r"#{1,6} .+|```.*|[-*+] .+|\|.+\||[=-]{3,}|.*\]\(.+\).*"),
    ("a list of files or links", 0.5, r"\w+://\S+|(\.{0,2}/|[a-z]:\\).+|\S+[/\\]\S+\.\w{2,4}"),
    ("prose", 0.3, r"(?!.{1,60}: )((\S+\s+){8,}\S+|(\S+\s+){3,}\S*[^\W\d_]{3}[.!?])"),
)
"""Each with the share of lines that must look so."""


def seems(source: InputFile) -> str:
    """Empty if nothing speaks against a list of keywords."""
    for what, suffixes in _BY_SUFFIX.items():
        if source.suffix in suffixes.split():
            return what
    lines = [line[:400] for line in source.lines[:_SAMPLE_LINES]]
    for what, share, pattern in _BY_LINES:
        if sum(bool(re.fullmatch(pattern, line, re.I)) for line in lines) > share * len(lines):
            return what
    return "a table in which no column names pictures" if _has_columns(lines) else ""


def refusal(source: InputFile) -> str:
    """Why no format took a file."""
    if source.members:
        return "It is an archive, but neither xlsx nor CVAT's. Unpack it first."
    if source.xml is not None and source.xml.tag.endswith(("}xmpmeta", "}RDF")):
        return "It is an XMP sidecar. Import the sidecars beside the pictures."
    if source.xml is not None:
        return "The only XML that can be imported is SKOS, Pascal VOC, and CVAT for images 1.1."
    if source.json is not None:
        return "Each of its records must be an object with a file name."
    return (
        f"It seems to be {seems(source) or 'something else'}. "
        "If it is a list of keywords all the same, give --format vocabulary."
    )


def _has_columns(lines: Sequence[str]) -> bool:
    """Keywords have commas too, but a space after them, and not all the same number."""
    names = [line.strip(",;").partition(": ")[0] for line in lines]
    for delimiter in (r"\t+", r";", r",(?! )"):
        counts = Counter(len(re.findall(delimiter, name)) for name in names)
        if any(count and 2 * many > len(lines) > 1 for count, many in counts.items()):
            return True
    return False
