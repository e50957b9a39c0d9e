"""The keywords in an XMP packet. Revising them leaves everything else in the packet as it is."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from tagfield.errors import TagfieldError
from tagfield.formats import acdsee
from tagfield.formats.revision import Held, Revision, distinct, flatten, key, uncovered
from tagfield.formats.text import parse_xml
from tagfield.names import LEVEL_SEPARATOR, fold

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_EMPTY_PACKET = b"""<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>
</x:xmpmeta>
<?xpacket end="w"?>"""


class _Field(NamedTuple):
    prefix: str
    namespace: str
    name: str
    separator: str = ""
    container: str = "Bag"

    @property
    def tag(self) -> str:
        return f"{{{self.namespace}}}{self.name}"


_SUBJECT = _Field("dc", "http://purl.org/dc/elements/1.1/", "subject")
_LIGHTROOM = _Field("lr", "http://ns.adobe.com/lightroom/1.0/", "hierarchicalSubject", "|")
_DIGIKAM = _Field("digiKam", "http://www.digikam.org/ns/1.0/", "TagsList", "/", "Seq")
_MAIN = (_SUBJECT, _LIGHTROOM, _DIGIKAM)
_ACDSEE = "http://ns.acdsee.com/iptc/1.0/"
_CATEGORIES = [_Field("acdsee", _ACDSEE, name) for name in ("categories", "Categories")]
_COPIES = (
    *(
        _Field("MicrosoftPhoto", f"http://ns.microsoft.com/photo/1.0{slash}", name, "/")
        for slash in ("/", "")
        for name in ("LastKeywordXMP", "LastKeywordIPTC")
    ),
    _Field("mediapro", "http://ns.iview-multimedia.com/mediapro/1.0/", "CatalogSets", "|"),
    _Field("acdsee", _ACDSEE, "keywords", "|"),
)
"""Windows, digiKam and ACDSee repeat the keywords in these. They are kept up, but never made."""


def property_reader(packet: bytes) -> Callable[[str, str], list[str]]:
    """From a namespace and a name to that property's text, or that of each item of a list."""
    rdf = _parse(packet)
    return lambda namespace, name: _items(rdf, _Field("", namespace, name)) or []


def read_keywords(packet: bytes) -> Held | None:
    """The paths, then the flat keywords that no path covers; None if there is no keyword field."""
    rdf = _parse(packet)
    flat, paths = _items(rdf, _SUBJECT) or [], _items(rdf, _LIGHTROOM) or []
    whole = set(map(fold, flat))
    others = [_as_path(item, whole) for item in _items(rdf, _DIGIKAM) or ()]
    copies = [
        path for f in _CATEGORIES for text in _items(rdf, f) or () for path in acdsee.paths(text)
    ]
    for field in _COPIES:
        items = _items(rdf, field) or []
        copies += [_as_path(item, whole) for item in items] if field.separator == "/" else items
    if not copies and all(_items(rdf, field) is None for field in _MAIN):
        return None
    for path in (*others, *(copy for copy in copies if LEVEL_SEPARATOR in copy)):
        if key(path) not in map(key, paths):
            paths.append(path)
    nested = flatten(path for path in paths if LEVEL_SEPARATOR in path)
    unlisted = frozenset(map(key, nested)).difference(map(key, flat))
    return Held(distinct([*paths, *uncovered([*flat, *copies], paths)]), unlisted)


def main_fields(packet: bytes) -> list[list[str]]:
    """The items of the flat field, of Lightroom's and of digiKam's."""
    rdf = _parse(packet)
    return [_items(rdf, field) or [] for field in _MAIN]


def revised(packet: bytes, revision: Revision) -> bytes:
    """In UTF-8. An empty `packet` gives a new one."""
    rdf = _parse(packet)
    for field in (*_MAIN, *_COPIES):
        items = _items(rdf, field)
        if items is not None or field in _MAIN:
            new = (
                revision.paths(items, field.separator) if field.separator else revision.flat(items)
            )
            if new != items:
                _set_items(rdf, field, new)
    for field in _CATEGORIES:
        for holder in rdf:
            if text := holder.get(field.tag):
                holder.set(field.tag, acdsee.revised(text, revision))
        for element in _elements(rdf, field):
            element.text = element.text and acdsee.revised(element.text, revision)
    is_declared = packet.startswith(b"<?xml")
    return bytes(etree.tostring(rdf.getroottree(), encoding="UTF-8", xml_declaration=is_declared))


def without_keywords(packet: bytes) -> list[object]:
    """Every other property, in a form that can be compared."""
    keywords = {field.tag for field in (*_MAIN, *_COPIES, *_CATEGORIES)}
    rest: list[object] = []
    for holder in _parse(packet).iterfind("*"):
        rest += [pair for pair in holder.items() if pair[0] not in keywords and pair[1]]
        for element in holder.iterfind("*"):
            if element.tag not in keywords:
                rest += [(each.tag, each.items(), each.text) for each in element.iter("{*}*")]
    return rest


def _as_path(item: str, flat: set[str]) -> str:
    """A slash may belong to a name, as in AC/DC. The flat keywords tell."""
    is_name = fold(item) in flat and fold(item.rpartition("/")[2]) not in flat
    return item if is_name else item.replace("/", LEVEL_SEPARATOR)


def _parse(packet: bytes) -> etree._Element:
    """The packet's `rdf:RDF`. Like JSON, it is UTF-8, -16 or -32, which its first bytes tell."""
    encoding = json.detect_encoding(packet)
    if encoding.startswith("utf-8") or not packet.strip(b"\0"):
        root = parse_xml(packet.strip(b"\0 \t\r\n") or _EMPTY_PACKET)
    else:
        text = packet.decode(encoding, errors="ignore").strip("\0 \t\r\n")
        root = parse_xml(text.encode() or _EMPTY_PACKET, "utf-8")
    rdf = next(root.iter(f"{_RDF}RDF"), None)
    if rdf is None:
        raise TagfieldError("It is XML, but not XMP.")
    return rdf


def _elements(rdf: etree._Element, field: _Field) -> list[etree._Element]:
    return list(rdf.iterfind(f"*/{field.tag}"))


def _items(rdf: etree._Element, field: _Field) -> list[str] | None:
    """None if the packet lacks the field."""
    texts = list(_texts(rdf, field))
    return [text for text in map(str.strip, texts) if text] if texts else None


def _texts(rdf: etree._Element, field: _Field) -> Iterator[str]:
    yield from (holder.get(field.tag) for holder in rdf.iterfind(f"*[@{field.tag}]"))
    for element in _elements(rdf, field):
        for item in list(element.iter(f"{_RDF}li")) or [element]:
            value = item.find(f".//{_RDF}value")  # An item with qualifiers has its text in this.
            yield "".join((item if value is None else value).itertext())


def _set_items(rdf: etree._Element, field: _Field, items: Sequence[str]) -> None:
    old = _elements(rdf, field)
    holder = old[0].getparent() if old else rdf.find(f"{_RDF}Description")
    if holder is None:
        holder = etree.SubElement(rdf, f"{_RDF}Description", {f"{_RDF}about": ""})
    element = etree.SubElement(holder, field.tag, nsmap={field.prefix: field.namespace})
    container = etree.SubElement(element, f"{_RDF}{field.container}")
    for item in items:
        etree.SubElement(container, f"{_RDF}li").text = item
    etree.indent(element, " ", level=3)
    element.tail = old[0].tail if old else "\n   "
    if old:
        old[0].addprevious(element)
    for each in old:
        each.getparent().remove(each)
    for each in rdf.iterfind(f"*[@{field.tag}]"):
        del each.attrib[field.tag]
