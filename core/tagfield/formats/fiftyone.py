"""The `labels.json` of a FiftyOne image classification data set."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_text
from tagfield.formats.matching import without_extension
from tagfield.formats.records import Box, Entry, KeywordFile, Prediction, Term
from tagfield.formats.source import Format, InputFile
from tagfield.formats.text import write_json
from tagfield.splits import split_named


def _read(source: InputFile) -> KeywordFile:
    """Null is a picture that nobody labelled, and a confidence below 1 a model's guess."""
    document = source.json
    classes = [as_text(name) for name in document.get("classes") or ()]
    splits, entries = document.get("splits", {}), []
    for name, value in document["labels"].items():
        labels = [] if value is None else value if isinstance(value, list) else [value]
        named = [(_keyword(label, classes, name), label) for label in labels]
        kept = [(keyword, label) for keyword, label in named if not _is_guess(label)]
        entry = Entry(
            name,
            tuple(keyword for keyword, _ in kept),
            tuple(Prediction(k, +label["confidence"]) for k, label in named if _is_guess(label)),
            labelled=bool(kept) or value == [],
            boxes=tuple(
                Box(keyword, label["bounding_box"], (1, 1), is_sized=True)
                for keyword, label in kept
                if isinstance(label, dict) and label.get("bounding_box")
            ),
            split=split_named(as_text(splits.get(name))) or "",
        )
        entries.append(entry)
    return KeywordFile(entries, [Term(name) for name in classes])


def _write(path: Path, listing: KeywordFile) -> None:
    """It looks a picture up by its path without the extension, unless that is absolute."""
    assert listing.places
    numbers = {term.keyword: number for number, term in enumerate(listing.terms)}
    paths = (listing.places.as_path(entry.name) for entry in listing.entries)
    stems = [each if Path(each).is_absolute() else without_extension(each) for each in paths]
    counts = Counter(stems)
    if shared := [e.name for e, s in zip(listing.entries, stems, strict=True) if counts[s] > 1]:
        raise TagfieldError(
            f"FiftyOne names pictures without their extension, so it cannot tell {shared[0]} "
            f"from {shared[1]}. Stack them, or export only one of the two."
        )
    labels, splits = {}, {}
    for stem, entry in zip(stems, listing.entries, strict=True):
        guesses = [
            {"label": numbers[k], "confidence": min(p, 0.9999)} for k, p in entry.suggestions
        ]
        given = [*(numbers[keyword] for keyword in entry.keywords), *guesses]
        labels[stem] = given if given or entry.labelled else None
        if entry.split:
            splits[stem] = entry.split
    more = {"splits": splits} if splits else {}
    write_json(path, {"classes": list(numbers), "labels": labels, **more})


def _is_guess(label: Any) -> bool:
    return isinstance(label, dict) and label.get("confidence") not in (None, 1)


def _keyword(label: Any, classes: Sequence[str], picture: str) -> str:
    if isinstance(label, dict):
        label = label["label"]
    if not classes or not isinstance(label, int):
        return as_text(label)
    if not 0 <= label < len(classes):
        raise TagfieldError(f"{picture} has class {label}, but there are {len(classes)} classes.")
    return classes[label]


FORMATS = (
    Format(
        "fiftyone",
        "FiftyOne",
        (".json",),
        lambda source: source.has_key("labels", dict) and "image" not in source.json,
        _read,
        _write,
        "FiftyOne classification labels",
        holds_unknown=True,
    ),
)
