"""COCO annotations: a picture's keywords are the categories of its objects."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_text
from tagfield.formats.records import Box, Entry, KeywordFile, Prediction, Term
from tagfield.formats.source import Format, InputFile
from tagfield.formats.text import write_json
from tagfield.names import LEVEL_SEPARATOR
from tagfield.splits import split_named


def _recognises(source: InputFile) -> bool:
    return source.has_key("images", list) and all(
        isinstance(i, dict) for i in source.json["images"]
    )


def _read(source: InputFile) -> KeywordFile:
    """An annotation with a score below 1 is a model's guess."""
    document = source.json
    if "annotations" not in document or "categories" not in document:
        raise TagfieldError("This COCO file has no categories or no annotations, so no keywords.")
    categories = {each["id"]: as_text(each["name"]) for each in document["categories"]}
    images = {image["id"]: image for image in document["images"]}
    objects, strays = defaultdict(list), 0
    for annotation in document["annotations"]:
        for found in annotation.get("segments_info", [annotation]):
            if annotation["image_id"] in images and found["category_id"] in categories:
                objects[annotation["image_id"]].append((categories[found["category_id"]], found))
            else:
                strays += 1
    entries = [_entry(image, objects[number]) for number, image in images.items()]
    notes = [f"{strays:,} annotations name an image or a category that is not listed."]
    return KeywordFile(entries, list(map(Term, categories.values())), notes=notes * bool(strays))


def _entry(image: dict[str, Any], objects: list[tuple[str, dict[str, Any]]]) -> Entry:
    size = (image["width"], image.get("height")) if image.get("width") else None
    sure = [(keyword, each) for keyword, each in objects if each.get("score") in (None, 1)]
    guesses = (
        Prediction(k, +each["score"]) for k, each in objects if each.get("score") not in (None, 1)
    )
    boxed = ((k, each["bbox"]) for k, each in sure if each.get("bbox"))
    whole = [0, 0, *(size or ())]
    return Entry(
        as_text(image["file_name"]),
        tuple(dict(sure)),
        tuple(guesses),
        labelled=bool(sure) or not objects,
        boxes=tuple(Box(k, box, size, is_sized=True) for k, box in boxed if box != whole),
        split=split_named(as_text(image.get("split"))) or "",
    )


def _write(path: Path, listing: KeywordFile) -> None:
    """Loaders drop an annotation without a box, so each has that of the whole picture."""
    assert listing.places
    numbers = {term.keyword: number for number, term in enumerate(listing.terms, 1)}
    images, annotations = [], list[dict[str, Any]]()
    for number, entry in enumerate(listing.entries, 1):
        file, (width, height) = listing.places.as_path(entry.name), entry.size
        image = {"id": number, "file_name": file, "width": width, "height": height}
        images.append(image | ({"split": entry.split} if entry.split else {}))
        box = {"bbox": [0, 0, width, height], "area": width * height, "iscrowd": 0}
        guesses = ((keyword, {"score": min(p, 0.9999)}) for keyword, p in entry.suggestions)
        for keyword, score in (*((keyword, {}) for keyword in entry.keywords), *guesses):
            ids = {"id": len(annotations) + 1, "image_id": number, "category_id": numbers[keyword]}
            annotations.append(ids | box | {"segmentation": []} | score)
    categories = [
        {"id": number, "name": keyword, "supercategory": keyword.rpartition(LEVEL_SEPARATOR)[0]}
        for keyword, number in numbers.items()
    ]
    parts = {"categories": categories, "images": images, "annotations": annotations}
    # pycocotools opens the file in the system's code page.
    write_json(path, {"info": {}, "licenses": [], **parts}, ascii=True)


FORMATS = (
    Format(
        "coco",
        "COCO",
        (".json",),
        _recognises,
        _read,
        _write,
        "COCO annotations",
        "An annotation for each keyword, whose box is the whole picture.",
        needs_sizes=True,
    ),
)
