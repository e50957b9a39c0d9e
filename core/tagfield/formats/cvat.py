"""CVAT for images 1.1."""

import math
import zlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from tagfield.errors import TagfieldError
from tagfield.folders import Folders
from tagfield.formats.records import Box, Entry, KeywordFile, Prediction, Term
from tagfield.formats.source import Format, InputFile
from tagfield.formats.text import NOT_IN_XML, write_bytes
from tagfield.splits import split_named

MAX_LABEL_LENGTH = 64


def label_for(keyword: str) -> str:
    """A path that is too long keeps its end, with a checksum that tells it from others."""
    if len(keyword) <= MAX_LABEL_LENGTH:
        return keyword
    mark = f" ~{zlib.crc32(keyword.encode()) >> 8:06x}"
    return f"…{keyword[len(mark) + 1 - MAX_LABEL_LENGTH :]}{mark}"


def _read(source: InputFile) -> KeywordFile:
    """Tags and the labels of shapes. Those that a model made are not a person's decisions."""
    root = source.xml
    if root is None or root.tag != "annotations" or root.find("track") is not None:
        raise TagfieldError("Of CVAT's formats, only that for images 1.1 can be imported.")
    known = (*source.hints.keywords, *(each.text or "" for each in root.iterfind("meta//keyword")))
    paths = {label_for(keyword): keyword for keyword in known}
    declared = [label for label in root.iterfind("meta//label") if label.find("parent") is None]
    terms = [Term(paths.get(name, name)) for each in declared if (name := each.findtext("name"))]
    return KeywordFile([_entry(image, paths) for image in root.iterfind("image")], terms)


def _entry(image: etree._Element, paths: Mapping[str, str]) -> Entry:
    canvas = (image.get("width"), image.get("height")) if image.get("width") else None
    marks = [(paths.get(k, k), each) for each in image.iterfind("*") if (k := each.get("label"))]
    kept = [(keyword, each) for keyword, each in marks if each.get("source") != "auto"]
    return Entry(
        image.get("name", ""),
        tuple(keyword for keyword, _ in kept),
        tuple(Prediction(k, math.nan) for k, each in marks if each.get("source") == "auto"),
        labelled=bool(kept) or not marks,
        boxes=tuple(
            Box(keyword, tuple(map(each.get, ("xtl", "ytl", "xbr", "ybr"))), canvas)
            for keyword, each in kept
            if each.tag == "box"
        ),
        split=split_named(image.get("subset", "")) or "",
    )


def _write(path: Path, listing: KeywordFile) -> list[str]:
    root, notes = etree.Element("annotations"), []
    etree.SubElement(root, "version").text = "1.1"
    subsets = [entry.split or "default" for entry in listing.entries]
    is_split = any(entry.split for entry in listing.entries)
    labels = etree.SubElement(_meta(root, Counter(subsets), is_split), "labels")
    for keyword in (term.keyword for term in listing.terms):
        label, name = etree.SubElement(labels, "label"), label_for(keyword)
        etree.SubElement(label, "name").text = name
        etree.SubElement(label, "type").text = "tag"
        etree.SubElement(label, "attributes")
        if name != keyword:
            etree.SubElement(label, "keyword").text = keyword
            notes.append(f"CVAT takes {MAX_LABEL_LENGTH} characters, so “{keyword}” is “{name}”.")
    assert listing.places
    for number, entry in enumerate(listing.entries):
        name, (width, height) = _uploaded(entry.name, listing.places), map(str, entry.size)
        image = etree.SubElement(
            root, "image", id=str(number), name=name, width=width, height=height
        )
        if is_split:
            image.set("subset", subsets[number])
        for keyword in entry.keywords:
            etree.SubElement(image, "tag", label=label_for(keyword), source="manual")
        for suggestion in entry.suggestions:
            etree.SubElement(image, "tag", label=label_for(suggestion.keyword), source="auto")
    document = etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
    write_bytes(path, document)
    return notes


def _uploaded(name: str, places: Folders) -> str:
    """CVAT has copies of the pictures, among which a further folder can only be a sub-folder."""
    root, inner = places.split(name)
    return f"{root}/{inner}" if root and not (places.first / root).exists() else name


def _meta(root: etree._Element, sizes: Counter[str], is_split: bool) -> etree._Element:
    """A task or, since only that has subsets, a project with a task for each."""
    whole = etree.SubElement(etree.SubElement(root, "meta"), "project" if is_split else "task")
    if not is_split:
        etree.SubElement(whole, "size").text = str(sizes.total())
        etree.SubElement(whole, "mode").text = "annotation"
        return whole
    etree.SubElement(whole, "subsets").text = "\n".join(sizes)
    tasks = etree.SubElement(whole, "tasks")
    for subset, size in sizes.items():
        task = etree.SubElement(tasks, "task")
        for tag, text in (("size", str(size)), ("mode", "annotation"), ("subset", subset)):
            etree.SubElement(task, tag).text = text
    return whole


FORMATS = (
    Format(
        "cvat",
        "CVAT",
        (".xml", ".zip"),
        lambda source: source.has_root("annotations"),
        _read,
        _write,
        "CVAT for images 1.1",
        cannot_hold=NOT_IN_XML,
        needs_sizes=True,
    ),
)
