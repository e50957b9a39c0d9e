"""The `labels.json` of a FiftyOne image classification data set."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_text
from tagfield.formats.matching import without_extension
from tagfield.formats.records import Box, Entry, KeywordFile, Term
from tagfield.formats.text import write_json


def read_fiftyone(document: Mapping[str, Any]) -> KeywordFile:
    """A label with a confidence below 1 is a model's guess, and is left out."""
    classes = [as_text(name) for name in document.get("classes") or ()]
    entries, guesses = [], 0
    for name, value in document["labels"].items():
        labels = [] if value is None else value if isinstance(value, list) else [value]
        kept = tuple(_keyword(label, classes, name) for label in labels if not _is_guess(label))
        guesses += len(labels) - len(kept)
        boxes = tuple(
            Box(_keyword(label, classes, name), label["bounding_box"], (1, 1), is_sized=True)
            for label in labels
            if isinstance(label, dict) and label.get("bounding_box") and not _is_guess(label)
        )
        entries.append(Entry(name, kept, labelled=bool(kept) or not labels, boxes=boxes))
    notes = [f"{guesses:,} labels with a confidence below 1 were left out."] if guesses else []
    return KeywordFile(entries, [Term(name) for name in classes], notes=notes)


def write_fiftyone(path: Path, listing: KeywordFile) -> None:
    numbers = {term.keyword: number for number, term in enumerate(listing.terms)}
    stems = [without_extension(entry.name) for entry in listing.entries]
    counts = Counter(stems)
    if shared := [e.name for e, s in zip(listing.entries, stems, strict=True) if counts[s] > 1]:
        raise TagfieldError(
            f"FiftyOne names pictures without their extension, so it cannot tell {shared[0]} "
            f"from {shared[1]}. Stack them, or export only one of the two."
        )
    labels = {}
    for stem, entry in zip(stems, listing.entries, strict=True):
        guesses = [{"label": numbers[k], "confidence": p} for k, p in entry.suggestions]
        labels[stem] = [*(numbers[keyword] for keyword in entry.keywords), *guesses] or None
    write_json(path, {"classes": list(numbers), "labels": labels})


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
