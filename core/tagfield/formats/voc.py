"""Pascal VOC: an XML file of objects for each picture, and lists of the pictures in each split."""

from contextlib import suppress
from pathlib import Path

from lxml import etree

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_number, as_text
from tagfield.formats.records import Box, Entry, KeywordFile, Prediction
from tagfield.formats.source import Format, InputFile
from tagfield.formats.text import decode, read_bytes
from tagfield.splits import split_named, split_of_folder

_ROOT = "annotation"
_EDGES = ("xmin", "ymin", "xmax", "ymax")


def _files(source: InputFile) -> list[InputFile]:
    return [InputFile(f, source.hints) for f in source.files if f.suffix.lower() == ".xml"]


def _recognises(source: InputFile) -> bool:
    for each in _files(source)[:20]:
        with suppress(TagfieldError):
            if each.has_root(_ROOT):
                return True
    return source.has_root(_ROOT)


def _read(source: InputFile) -> KeywordFile:
    """The name inside a file is often stale, so those by the file's own place are tried too."""
    top = source.path if source.is_folder else source.path.parent
    splits, entries, names, notes = _splits(top) if source.is_folder else {}, [], [], []
    for path in [each.path for each in _files(source)] if source.is_folder else [source.path]:
        inner = path.relative_to(top).as_posix()
        try:
            root = InputFile(path, source.hints).xml
            if root is None or root.tag != _ROOT:
                raise TagfieldError("It is not Pascal VOC.")
        except TagfieldError as error:
            if not source.is_folder:
                raise
            notes.append(f"{inner} was left out. {error}")
            continue
        stem = inner[: -len(path.suffix)].rpartition("Annotations/")[2]
        name = as_text(root.findtext("filename")) or path.stem
        beside, folder = stem.removesuffix(path.stem), as_text(root.findtext("folder"))
        names.append((beside + name, name, f"{folder}/{name}", stem))
        entries.append(
            _entry(root)._replace(split=splits.get(stem) or split_of_folder(inner) or "")
        )
    spelt = source.hints.likeliest(list(zip(*names, strict=True)))
    entries = [entry._replace(name=name) for entry, name in zip(entries, spelt, strict=True)]
    return KeywordFile(entries, notes=notes)


def _entry(root: etree._Element) -> Entry:
    width, height = (as_number(as_text(root.findtext(f"size/{s}"))) for s in ("width", "height"))
    boxes, guesses = [], []
    for found in root.iterfind("object"):
        if not (keyword := as_text(found.findtext("name"))):
            continue
        score = as_number(as_text(found.findtext("confidence") or found.findtext("score")))
        if score is not None and score != 1:
            guesses.append(Prediction(keyword, score))
        else:
            edges = tuple(found.findtext(f"bndbox/{edge}") for edge in _EDGES)
            boxes.append(Box(keyword, edges, (width, height) if width else None))
    keywords = tuple(dict.fromkeys(box.keyword for box in boxes))
    return Entry("", keywords, tuple(guesses), bool(boxes or not guesses), boxes=tuple(boxes))


def _splits(folder: Path) -> dict[str, str]:
    """By stem. `trainval.txt` is read first, so that `val.txt` prevails."""
    lists = [*folder.glob("ImageSets/Main/*.txt"), *folder.parent.glob("ImageSets/Main/*.txt")]
    return {
        line.strip(): split
        for file in sorted(lists, key=lambda each: each.stem != "trainval")
        if (split := split_named(file.stem))
        for line in decode(read_bytes(file)).splitlines()
    }


FORMATS = (Format("voc", "Pascal VOC", (".xml",), _recognises, _read),)
