"""ACDSee's categories: a tree of keywords, as an XML document within one XMP property."""

from collections.abc import Iterator

from lxml import etree

from tagfield.errors import TagfieldError
from tagfield.formats.revision import Revision
from tagfield.formats.text import parse_xml
from tagfield.names import LEVEL_SEPARATOR, fold


def paths(text: str) -> list[str]:
    tree = _parse(text)
    return [] if tree is None else [path for path, _ in _assigned(tree)]


def revised(text: str, revision: Revision) -> str:
    if (tree := _parse(text)) is None:
        return text
    before = dict(_assigned(tree))
    after = revision.paths(list(before), LEVEL_SEPARATOR)
    if after == list(before):
        return text
    for path in before.keys() - after:
        _unassign(before[path])
    for path in after:
        node = tree
        for name in path.split(LEVEL_SEPARATOR):
            node = _child(node, name)
        node.set("Assigned", "1")
    return str(etree.tostring(tree, encoding="unicode"))


def _parse(text: str) -> etree._Element | None:
    try:
        return parse_xml(text.encode())
    except TagfieldError:
        return None


def _assigned(node: etree._Element, above: str = "") -> Iterator[tuple[str, etree._Element]]:
    for child in node.iterfind("Category"):
        path = above + (child.text or "").strip()
        if child.get("Assigned") != "0":
            yield path, child
        yield from _assigned(child, path + LEVEL_SEPARATOR)


def _unassign(node: etree._Element) -> None:
    """The parents that were there for its sake alone go with it."""
    node.set("Assigned", "0")
    while (
        node.get("Assigned") == "0" and not len(node) and (parent := node.getparent()) is not None
    ):
        parent.remove(node)
        node = parent


def _child(node: etree._Element, name: str) -> etree._Element:
    for child in node.iterfind("Category"):
        if fold(child.text or "") == fold(name):
            return child
    child = etree.SubElement(node, "Category", Assigned="0")
    child.text = name
    return child
