"""Label Studio tasks, for an `Image` named `image` and `Choices` named `keywords`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import quote

from tagfield.formats.cells import as_text
from tagfield.formats.records import Annotation, Box, Entry, KeywordFile
from tagfield.formats.table_layout import Hints
from tagfield.formats.text import write_json
from tagfield.names import LEVEL_SEPARATOR

_RECTANGLE = ("x", "y", "width", "height")
"""In percent."""


def read_tasks(tasks: Sequence[Mapping[str, Any]], hints: Hints) -> KeywordFile:
    entries = [_entry(task, hints) for task in tasks]
    waiting = sum(not entry.labelled for entry in entries)
    notes = [f"{waiting:,} tasks have no annotation yet and were left out."] if waiting else []
    return KeywordFile(entries, notes=notes)


def write_tasks(path: Path, listing: KeywordFile) -> None:
    write_json(path, [_task(entry) for entry in listing.entries])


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
    return Entry(as_text(name), keywords, labelled=bool(signed), boxes=boxes, annotations=signed)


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


def _task(entry: Entry) -> dict[str, Any]:
    task: dict[str, Any] = {"data": {"image": f"/data/local-files/?d={quote(entry.name)}"}}
    task["annotations"] = [{"result": _result(entry.keywords)}] if entry.labelled else []
    if entry.suggestions:
        keywords, probabilities = zip(*entry.suggestions, strict=True)
        prediction = {"score": fmean(probabilities), "result": _result(keywords)}
        task["predictions"] = [{"model_version": "tagfield", **prediction}]
    return task


def _result(keywords: Sequence[str]) -> list[dict[str, Any]]:
    control = {"from_name": "keywords", "to_name": "image", "type": "choices"}
    return [{**control, "value": {"choices": keywords}}] if keywords else []
