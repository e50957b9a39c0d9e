"""YOLO: a text file of boxes for each picture, and a YAML that names the classes and splits."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_number
from tagfield.formats.class_names import Names, names_beside, names_in, parse_yaml
from tagfield.formats.records import Box, Entry, KeywordFile, Prediction, Term
from tagfield.formats.source import Format, InputFile
from tagfield.formats.text import LINE_END, MAX_SIDECAR_BYTES, decode, read_bytes
from tagfield.imaging.files import STILLS, suffix
from tagfield.splits import split_named, split_of_folder
from tagfield.wording import counted

_YAML = (".yaml", ".yml")
_NAMES = re.compile(r"(^|[\r\n])[ \t]*names *:")
_BOX = re.compile(r"\s*\d+(\.0+)?([ \t]+[\d.,eE+-]+){4,}\s")
_NO_LABELS = ("classes", "class_names", "readme")


def _recognises(source: InputFile) -> bool:
    if not source.is_folder:
        return source.suffix in _YAML and bool(_NAMES.search(source.text))
    files = _label_files(source)
    return bool(_yaml_in(source)) or any(_BOX.match(f"{_text(file)}\n") for file in files[:200])


def _read(source: InputFile) -> KeywordFile:
    """A picture without a file of labels may be a background, or never have been looked at."""
    path = (_yaml_in(source) if source.is_folder else source.path) or source.path
    settings = {} if path.is_dir() else parse_yaml(_text(path))
    names = names_in(settings) or next((each.names for each in names_beside(path)), {})
    if not names:
        raise TagfieldError(
            "Nothing names its classes. Put its data.yaml or classes.txt beside it."
        )
    root = (path if path.is_dir() else path.parent).resolve()
    notes: list[str] = []
    found = dict(_by_splits(root, settings, notes)) or _by_files(InputFile(root, source.hints))
    if not found:
        raise TagfieldError(" ".join(["No pictures or files of labels were found.", *notes]))
    placed = [source.hints.name_of(picture) or _relative(picture, root) for picture in found]
    plain = [re.sub(r"(^|/)images/", r"\1", _relative(picture, root)) for picture in found]
    spelt = source.hints.likeliest([placed, plain, [picture.name for picture in found]])
    has_points = "kpt_shape" in settings
    entries = [
        _entry(name, labels, names, has_points)._replace(split=split)
        for name, (labels, split) in zip(spelt, found.values(), strict=True)
    ]
    if bare := sum(labels is None for labels, _ in found.values()):
        notes.append(f"Left {counted(bare, 'picture')} unlabelled, for want of a file of labels.")
    return KeywordFile(entries, list(map(Term, names.values())), notes=notes)


Labelled = tuple[Path | None, str]
"""A picture's file of labels, and its split."""


def _by_splits(
    root: Path, settings: Mapping[str, Any], notes: list[str]
) -> Iterator[tuple[Path, Labelled]]:
    """Training comes last and so wins, since small sets give one folder as both."""
    bases = [root / settings.get("path", ""), root]
    for key in sorted(filter(split_named, settings), key=lambda key: key == "train"):
        stated = settings[key] if isinstance(settings[key], list) else [settings[key]]
        for place in (each.replace("\\", "/") for each in stated if each not in ("", "null", "~")):
            if not (found := _existing(place, bases)):
                notes.append(f"Its {key} pictures are not at {place}.")
                continue
            if found.is_dir():
                pictures = [each for each in sorted(found.rglob("[!.]*")) if suffix(each) in STILLS]
            else:
                lines = (line.strip() for line in LINE_END.split(_text(found)) if line.strip())
                pictures = [
                    _existing(line, [found.parent, *bases]) or root / line for line in lines
                ]
            for picture in pictures:
                tried = (_swapped(picture, "images", "labels"), picture)
                labels = (each.with_suffix(".txt") for each in tried)
                yield picture, (next(filter(Path.is_file, labels), None), split_named(key) or "")


def _by_files(folder: InputFile) -> dict[Path, Labelled]:
    """A picture that is not there is named by its stem."""
    stills = cache(lambda at: {p.stem: p for p in at.glob("*") if suffix(p) in STILLS})
    found: dict[Path, Labelled] = {}
    for file in _label_files(folder):
        twin = _swapped(file, "labels", "images")
        picture = stills(twin.parent).get(file.stem) or stills(file.parent).get(file.stem)
        if picture or not split_named(file.stem):
            split = split_of_folder(file.relative_to(folder.path).as_posix())
            found[picture or twin.with_suffix("")] = file, split or ""
    return found


def _existing(place: str, bases: Sequence[Path]) -> Path | None:
    """A path may be another machine's or, as Roboflow's, begin with a needless `../`."""
    parts = Path(place).parts
    tried = (base.joinpath(*parts[start:]) for start in range(len(parts) or 1) for base in bases)
    inside = sorted(tried, key=lambda path: ".." in path.parts[len(bases[-1].parts) :])
    return next((path.resolve() for path in inside if path.exists()), None)


def _entry(name: str, labels: Path | None, names: Names, has_points: bool) -> Entry:
    """A line is a class, a box's middle and size or an outline, and then perhaps a score."""
    if labels is None:
        return Entry(name, labelled=False)
    boxes, guesses = [], []
    for number, line in enumerate(LINE_END.split(_text(labels)), 1):
        if not (words := line.partition("#")[0].split()):
            continue
        values = [value for value in map(as_number, words) if value is not None]
        if not 5 <= len(values) == len(words):
            raise TagfieldError(f"Line {number} of {labels.name} is not a class and a box.")
        if values[0] not in names:
            raise TagfieldError(f"{labels.name} has class {words[0]}, which has no name.")
        keyword, shape = names[int(values[0])], values[1:5] if has_points else values[1:]
        if len(shape) % 2 and (score := shape.pop()) != 1:
            guesses.append(Prediction(keyword, score))
        else:
            boxes.append(Box(keyword, _edges(shape), (1, 1)))
    keywords = tuple(dict.fromkeys(box.keyword for box in boxes))
    return Entry(name, keywords, tuple(guesses), bool(boxes or not guesses), boxes=tuple(boxes))


def _edges(shape: Sequence[float]) -> tuple[float, ...]:
    if len(shape) > 4:
        return min(shape[::2]), min(shape[1::2]), max(shape[::2]), max(shape[1::2])
    x, y, width, height = shape
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def _yaml_in(folder: InputFile) -> Path | None:
    files = (file for file in sorted(folder.path.iterdir()) if suffix(file) in _YAML)
    return next((file for file in files if _NAMES.search(_text(file))), None)


def _label_files(folder: InputFile) -> list[Path]:
    texts = (file for file in folder.files if suffix(file) == ".txt")
    return [file for file in texts if file.name.lower().partition(".")[0] not in _NO_LABELS]


def _swapped(path: Path, old: str, new: str) -> Path:
    """With its last folder of that name replaced."""
    before, found, after = path.as_posix().rpartition(f"/{old}/")
    return Path(f"{before}/{new}/{after}") if found else path


def _relative(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _text(path: Path) -> str:
    return decode(read_bytes(path, MAX_SIDECAR_BYTES))


FORMATS = (Format("yolo", "YOLO", _YAML, _recognises, _read),)
