"""The names of classes that a data set gives as numbers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from tagfield.errors import TagfieldError
from tagfield.formats import headings
from tagfield.formats.records import Entry, KeywordFile, Term
from tagfield.formats.text import LINE_END, MAX_SIDECAR_BYTES, decode, parse_json, read_bytes

Names = Mapping[int, str]

_FILES = (
    *("classes.txt", "class_names.txt", "classes.names", "obj.names", "_darknet.labels"),
    *("data.yaml", "data.yml", "dataset.yaml", "dataset_info.json", "dataset_infos.json"),
    *("id2label.json", "README.md"),
)
_WHOLE = re.compile(r"-?[0-9]{1,9}")
_NUMBERED = re.compile(r"([0-9]{1,9})[\s:,]+(\S.*)")
_UNLABELLED = "-1"
_DEEPEST = 8


class Classes(NamedTuple):
    names: Names
    origin: str


def names_beside(path: Path) -> Iterator[Classes]:
    """From the usual files in a folder, or in that of a file, and then up to two folders above."""
    path = path.absolute()
    for folder in [path, *path.parents[:2]] if path.is_dir() else path.parents[:2]:
        for file in (folder / name for name in _FILES):
            with suppress(TagfieldError, OSError):
                if file != path and file.is_file() and (names := _names_in_file(file)):
                    yield Classes(names, file.name)


def with_class_names(listing: KeywordFile, found: Iterator[Classes]) -> KeywordFile:
    """If all its keywords are numbers, the first names that are `found` take their place."""
    entries = listing.entries
    used = {k for e in entries for k in (*e.keywords, *e.rejected, *dict(e.suggestions))}
    if not used or listing.terms or not all(map(_WHOLE.fullmatch, used)):
        return listing
    numbers = set(map(int, used - {_UNLABELLED}))
    classes = next((each for each in found if not numbers or numbers & each.names.keys()), None)
    if classes is None:
        note = "Its keywords are all numbers. If they are classes, put a classes.txt beside it."
        names = {text: text for text in used}
    elif strange := numbers - classes.names.keys():
        raise TagfieldError(f"It has class {min(strange)}, which {classes.origin} does not name.")
    else:
        note = f"The classes' names are from {classes.origin}."
        names = {text: classes.names.get(int(text), "") for text in used}
    names.pop(_UNLABELLED, None)
    return replace(
        listing,
        entries=[_renamed(entry, names) for entry in entries],
        terms=list(map(Term, classes.names.values())) if classes else [],
        notes=[*listing.notes, note],
    )


def parse_yaml(text: str) -> Any:
    """Every scalar is text, so that the classes `no` and `007` stay as they are."""
    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise TagfieldError(f"It is not valid YAML: {' '.join(str(error).split())}.") from error


def names_in(node: Any, depth: int = 0) -> Names:
    """Under `names`, as YOLO and Hugging Face have them. A feature like “label” comes first."""
    if isinstance(node, list):
        node = {str(each.get("name")): each for each in node if isinstance(each, dict)}
    if not isinstance(node, dict) or depth > _DEEPEST:
        return {}
    if names := _numbered(node.get("names")) or _numbered(node.get("id2label")):
        return names
    keys = sorted(node, key=lambda key: headings.meaning(str(key)) not in headings.KEYWORDS)
    return next(filter(None, (names_in(node[key], depth + 1) for key in keys)), {})


def _numbered(names: Any) -> Names:
    pairs: Iterable[tuple[Any, Any]] = enumerate(names) if isinstance(names, list) else ()
    if isinstance(names, dict) and all(map(_WHOLE.fullmatch, map(str, names))):
        pairs = names.items()
    return {int(number): name.strip() for number, name in pairs if isinstance(name, str)}


def _names_in_file(path: Path) -> Names:
    text = decode(read_bytes(path, MAX_SIDECAR_BYTES))
    if path.suffix == ".json":
        return names_in(document := parse_json(text)) or _numbered(document)
    if path.suffix == ".md":
        return names_in(parse_yaml(text.split("---")[1])) if text.startswith("---") else {}
    if path.suffix in (".yaml", ".yml"):
        return names_in(parse_yaml(text))
    lines = [line for each in LINE_END.split(text) if (line := each.strip())]
    numbered = {int(found[1]): found[2] for found in map(_NUMBERED.fullmatch, lines) if found}
    is_numbered = len(numbered) == len(lines) and min(numbered, default=0) <= 1
    return numbered if is_numbered else dict(enumerate(lines))


def _renamed(entry: Entry, names: Mapping[str, str]) -> Entry:
    """Class -1 marks a picture that nobody has labelled."""
    keywords = tuple(names[k] for k in entry.keywords if k in names)
    return entry._replace(
        keywords=keywords,
        labelled=entry.labelled and bool(keywords or not entry.keywords),
        rejected=tuple(names[k] for k in entry.rejected if k in names),
        suggestions=tuple(
            s._replace(keyword=names[s[0]]) for s in entry.suggestions if s[0] in names
        ),
        boxes=tuple(b._replace(keyword=names.get(b.keyword, b.keyword)) for b in entry.boxes),
    )
