"""CVAT for images 1.1."""

from pathlib import Path

from lxml import etree

from tagfield.formats.records import Box, Entry, KeywordFile, Term
from tagfield.formats.text import write_bytes


def read_cvat(root: etree._Element) -> KeywordFile:
    """Tags and the labels of shapes. Those that a model made are not a person's decisions."""
    entries, guesses = [], 0
    for image in root.iterfind("image"):
        labels = [each for each in image.iterfind("*") if each.get("label")]
        kept = tuple(each.get("label") for each in labels if each.get("source") != "auto")
        guesses += len(labels) - len(kept)
        name, labelled = image.get("name", ""), bool(kept) or not labels
        entries.append(Entry(name, kept, labelled=labelled, boxes=_boxes(image)))
    declared = [label for label in root.iterfind("meta//label") if label.find("parent") is None]
    terms = [Term(name) for label in declared if (name := label.findtext("name"))]
    notes = [f"{guesses:,} labels whose source is “auto” were left out."] if guesses else []
    return KeywordFile(entries, terms, notes=notes)


def _boxes(image: etree._Element) -> tuple[Box, ...]:
    canvas = (image.get("width"), image.get("height")) if image.get("width") else None
    return tuple(
        Box(box.get("label", ""), tuple(map(box.get, ("xtl", "ytl", "xbr", "ybr"))), canvas)
        for box in image.iterfind("box")
        if box.get("source") != "auto"
    )


def write_cvat(path: Path, listing: KeywordFile) -> None:
    root = etree.Element("annotations")
    etree.SubElement(root, "version").text = "1.1"
    task = etree.SubElement(etree.SubElement(root, "meta"), "task")
    etree.SubElement(task, "size").text = str(len(listing.entries))
    etree.SubElement(task, "mode").text = "annotation"
    labels = etree.SubElement(task, "labels")
    for term in listing.terms:
        label = etree.SubElement(labels, "label")
        etree.SubElement(label, "name").text = term.keyword
        etree.SubElement(label, "type").text = "tag"
        etree.SubElement(label, "attributes")
    for number, entry in enumerate(listing.entries):
        width, height = map(str, entry.size)
        image = etree.SubElement(
            root, "image", id=str(number), name=entry.name, width=width, height=height
        )
        for keyword in entry.keywords:
            etree.SubElement(image, "tag", label=keyword, source="manual")
        for suggestion in entry.suggestions:
            etree.SubElement(image, "tag", label=suggestion.keyword, source="auto")
    document = etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
    write_bytes(path, document)
