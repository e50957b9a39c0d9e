"""RDF as plain values, to and from Turtle and RDF/XML. Nothing that a file names is fetched."""

import logging
import re
import warnings
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from tagfield.errors import TagfieldError

SKOS = "http://www.w3.org/2004/02/skos/core#"
Syntax = Literal["turtle", "xml"]
_BLANK = "_:"
_BASE = "file:///thesaurus"
"""For relative names, which would otherwise hold the folder that the program was started in."""


class Statement(NamedTuple):
    """What is said of a subject."""

    predicate: str
    value: str
    language: str | None = None
    """Empty for a text without one, and None where the value is a URI or a blank node."""
    datatype: str = ""
    used: bool = False
    """Whether it became a keyword's name, alias, description or place."""


Statements = dict[str, list[Statement]]
"""By subject."""


def from_json(document: Mapping[str, Any]) -> Statements:
    """From what `json` made of statements."""
    return {
        subject: [
            Statement(str(s[0]), str(s[1]), s[2] and str(s[2]), str(s[3]), bool(s[4])) for s in said
        ]
        for subject, said in document.items()
    }


def read_triples(source: str | bytes) -> Statements:
    """Text is Turtle, and bytes are RDF/XML. The order is the file's."""
    import rdflib

    found: dict[str, dict[Statement, None]] = {}

    class Sink(rdflib.Graph):
        """A graph's indexes would take as long to build as the file to parse."""

        def add(self, triple: Any) -> "Sink":
            subject, predicate, value = triple
            if isinstance(value, rdflib.Literal):
                kind = value.language or "", str(value.datatype or "")
                statement = Statement(str(predicate), str(value), *kind)
            else:
                statement = Statement(str(predicate), name(value))
            found.setdefault(name(subject), {})[statement] = None
            return self

    def name(node: str) -> str:
        return _BLANK + str(node) if isinstance(node, rdflib.BNode) else str(node)

    logging.getLogger("rdflib").setLevel(logging.ERROR)  # It logs a traceback for each odd date.
    syntax, title = ("turtle", "Turtle") if isinstance(source, str) else ("xml", "RDF/XML")
    try:
        data = source if isinstance(source, str) else _self_contained(source)
        with warnings.catch_warnings(action="ignore"):
            Sink().parse(data=data, format=syntax, publicID=_BASE)
    except Exception as error:  # rdflib's parsers also fail with assertions and index errors.
        cause = " ".join(re.split(r" at \^ in:", str(error))[0].replace("of <>", "").split())
        raise TagfieldError(f"It is not valid {title}: {cause[:200]}.") from error
    return {subject: list(said) for subject, said in found.items()}


def as_bytes(statements: Statements, syntax: Syntax) -> bytes:
    import rdflib

    def node(name: str) -> Any:
        if name.startswith(_BLANK):
            return rdflib.BNode(name.removeprefix(_BLANK))
        return rdflib.URIRef(name.replace(" ", "%20"))

    graph = rdflib.Graph(store="SimpleMemory")
    graph.bind("skos", SKOS)
    try:
        for subject, said in statements.items():
            for predicate, value, language, datatype, _ in said:
                if language is None:
                    thing = node(value)
                else:
                    thing = rdflib.Literal(value, language or None, datatype or None)
                graph.add((node(subject), node(predicate), thing))
        return graph.serialize(format=syntax, encoding="utf-8")
    except Exception as error:  # rdflib refuses an invalid URI with a bare Exception.
        raise TagfieldError(f"The vocabulary cannot be written as SKOS: {error}") from error


def _self_contained(data: bytes) -> bytes:
    """Thesauri abbreviate namespaces with entities. One that names a file or a host is an error."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    written: bytes = etree.tostring(etree.fromstring(data, parser))
    return written
