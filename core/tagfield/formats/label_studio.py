"""Label Studio tasks, for an `Image` named `image` and `Choices` named `keywords`."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import quote

from lxml import etree

from tagfield.folders import Folders
from tagfield.formats.cells import as_text
from tagfield.formats.matching import as_served
from tagfield.formats.records import Annotation, Box, Entry, KeywordFile, Prediction
from tagfield.formats.source import Format, InputFile
from tagfield.formats.table_layout import Hints
from tagfield.formats.text import NOT_IN_XML, write_bytes, write_json
from tagfield.names import LEVEL_SEPARATOR
from tagfield.splits import split_named
from tagfield.wording import counted

_LOCAL = "/data/local-files/?d="
_RECTANGLE = ("x", "y", "width", "height")
"""In percent."""


def _recognises(source: InputFile) -> bool:
    return any(
        isinstance(t, dict) and isinstance(t.get("data"), dict) for t in source.json_items[:1]
    )


def _read(source: InputFile) -> KeywordFile:
    """A local file's URL begins with the way from the document root to the pictures' folder."""
    hints, tasks = source.hints, source.json_items
    entries = [_entry(task, hints) for task in tasks]
    names = [entry.name for entry in entries]
    ways = _ways(hints.places)[1]

    def placed(name: str) -> str:
        for folder, way in ways.items():
            if name.startswith(_LOCAL) and (path := as_served(name)).startswith(f"{way}/"):
                return hints.name_of(folder / path.removeprefix(f"{way}/")) or name
        return name

    spelt = hints.likeliest([list(map(placed, names)), names])
    entries = [entry._replace(name=name) for entry, name in zip(entries, spelt, strict=True)]
    overruled = sum(
        bool(t.get("predictions")) for t, e in zip(tasks, entries, strict=True) if e.labelled
    )
    notes = [f"The predictions on {counted(overruled, 'annotated task')} were left out."]
    return KeywordFile(entries, notes=notes * bool(overruled))


def _write(path: Path, listing: KeywordFile) -> list[str]:
    """The tasks, and beside them the labelling configuration that they fit."""
    assert listing.places
    places, settings = listing.places, path.with_name(f"{path.stem}.labeling-config.xml")
    top, ways = _ways([folder for _, folder in places])
    write_json(path, [_task(entry, places, ways) for entry in listing.entries])
    view = etree.Element("View")
    etree.SubElement(view, "Image", name="image", value="$image", zoom="true")
    choices = etree.SubElement(view, "Choices", name="keywords", toName="image", choice="multiple")
    for term in listing.terms:
        etree.SubElement(choices, "Choice", value=term.keyword)
    write_bytes(settings, etree.tostring(view, encoding="utf-8", pretty_print=True))
    served = [str(folder) for folder in ways if folder.is_relative_to(top)]
    return [
        f"Paste {settings.name} into the project's labelling interface. Start Label Studio with "
        "LABEL_STUDIO_LOCAL_FILES_SERVING_ENABLED=true and "
        f"LABEL_STUDIO_LOCAL_FILES_DOCUMENT_ROOT={top}, and add "
        f"{' and '.join(served)} as a local storage, without syncing it.",
        *(
            f"It cannot serve {folder} from there. Add a copy in {top / way} as a storage."
            for folder, way in ways.items()
            if not folder.is_relative_to(top)
        ),
    ]


def _ways(folders: Sequence[Path]) -> tuple[Path, dict[Path, str]]:
    """The one root that Label Studio serves from, and each folder's path below that.

    On Windows it cannot be above a folder on another drive, which goes by its own name.
    """
    near = [folder for folder in folders if folder.anchor == folders[0].anchor]
    top = Path(os.path.commonpath([folder.parent for folder in near] or [Path()]))
    return top, {f: f.relative_to(top).as_posix() if f in near else f.name for f in folders}


def _entry(task: Mapping[str, Any], hints: Hints) -> Entry:
    data = task["data"]
    name = data.get("image") or next(filter(hints.names_picture, map(as_text, data.values())), "")
    annotations = [each for each in task.get("annotations") or () if not each.get("was_cancelled")]
    named = [
        (k, result) for each in annotations for result in each["result"] for k in _keywords(result)
    ]
    boxes = tuple(
        Box(keyword, tuple(map(result["value"].get, _RECTANGLE)), (100, 100), is_sized=True)
        for keyword, result in named
        if result.get("type") == "rectanglelabels"
    )
    keywords = tuple(keyword for keyword, _ in named)
    signed = tuple(map(_annotation, annotations))
    return Entry(
        as_text(name),
        keywords,
        () if signed else tuple(_guesses(task)),
        labelled=bool(signed),
        boxes=boxes,
        annotations=signed,
        split=split_named(as_text(data.get("split"))) or "",
    )


def _guesses(task: Mapping[str, Any]) -> Iterator[Prediction]:
    """An export may list its predictions by their numbers alone."""
    for prediction in (each for each in task.get("predictions") or () if isinstance(each, dict)):
        for result in prediction.get("result") or ():
            score = result.get("score", prediction.get("score"))
            for keyword in _keywords(result):
                yield Prediction(keyword, math.nan if score is None else +score)


def _annotation(annotation: Mapping[str, Any]) -> Annotation:
    """An export gives its author as a user's number, or as the user's record."""
    user, time = annotation.get("completed_by"), 0
    if isinstance(user, Mapping):
        name = " ".join(as_text(user.get(part) or "") for part in ("first_name", "last_name"))
        user = name.strip() or user.get("email") or user.get("id")
    with suppress(ValueError):
        written = annotation.get("updated_at") or annotation.get("created_at")
        time = max(0, int(datetime.fromisoformat(str(written)).timestamp()))
    author = f"Label Studio user {user}" if isinstance(user, int) else as_text(user or "")
    keywords = (keyword for result in annotation["result"] for keyword in _keywords(result))
    return Annotation(author, time, tuple(keywords))


def _keywords(result: Mapping[str, Any]) -> Iterator[str]:
    """Choices, the paths of a taxonomy, or the labels of regions such as `rectanglelabels`."""
    kind = result.get("type", "choices")
    if kind in ("choices", "taxonomy") or kind.endswith("labels"):
        for item in result["value"].get(kind, ()):
            yield LEVEL_SEPARATOR.join(map(as_text, item if isinstance(item, list) else [item]))


def _task(entry: Entry, places: Folders, ways: Mapping[Path, str]) -> dict[str, Any]:
    root, inner = places.split(entry.name)
    data = {"image": _LOCAL + quote(f"{ways[places[root]]}/{inner}")}
    task: dict[str, Any] = {"data": data | ({"split": entry.split} if entry.split else {})}
    task["annotations"] = [{"result": _result(entry.keywords)}] if entry.labelled else []
    if entry.suggestions:
        keywords, probabilities = zip(*entry.suggestions, strict=True)
        prediction = {"score": fmean(probabilities), "result": _result(keywords)}
        task["predictions"] = [{"model_version": "tagfield", **prediction}]
    return task


def _result(keywords: Sequence[str]) -> list[dict[str, Any]]:
    control = {"from_name": "keywords", "to_name": "image", "type": "choices"}
    return [{**control, "value": {"choices": keywords}}] if keywords else []


FORMATS = (
    Format(
        "label-studio",
        "Label Studio",
        (".json",),
        _recognises,
        _read,
        _write,
        "Label Studio tasks",
        "A task for each picture, and beside them the labelling configuration to paste.",
        cannot_hold=NOT_IN_XML,
        holds_unknown=True,
    ),
)
