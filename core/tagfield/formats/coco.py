"""COCO annotations: a picture's keywords are the categories of its objects."""

from collections.abc import Mapping
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_text
from tagfield.formats.records import Box, Entry, KeywordFile, Term


def read_coco(document: Mapping[str, Any]) -> KeywordFile:
    if "annotations" not in document or "categories" not in document:
        raise TagfieldError("This COCO file has no categories or no annotations, so no keywords.")
    categories = {each["id"]: as_text(each["name"]) for each in document["categories"]}
    keywords: dict[Any, dict[str, None]] = {image["id"]: {} for image in document["images"]}
    sizes = {i["id"]: (i["width"], i.get("height")) for i in document["images"] if i.get("width")}
    boxes: dict[Any, list[Box]] = {image: [] for image in keywords}
    strays = 0
    for annotation in document["annotations"]:
        for found in annotation.get("segments_info", [annotation]):
            if annotation["image_id"] in keywords and found["category_id"] in categories:
                image, keyword = annotation["image_id"], categories[found["category_id"]]
                keywords[image][keyword] = None
                if found.get("bbox"):
                    boxes[image].append(
                        Box(keyword, found["bbox"], sizes.get(image), is_sized=True)
                    )
            else:
                strays += 1
    entries = [
        Entry(as_text(i["file_name"]), tuple(keywords[i["id"]]), boxes=tuple(boxes[i["id"]]))
        for i in document["images"]
    ]
    note = f"{strays:,} annotations name an image or a category that is not listed."
    return KeywordFile(
        entries, list(map(Term, categories.values())), notes=[note] if strays else []
    )
