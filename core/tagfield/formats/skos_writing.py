"""Writing the vocabulary as SKOS: what was imported, with the changes that were made since."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tagfield.formats import skos
from tagfield.formats.records import KeywordFile, Term
from tagfield.formats.text import NOT_IN_XML, write_bytes
from tagfield.formats.triples import SKOS, Statement, Statements, Syntax, as_bytes
from tagfield.names import LEVEL_SEPARATOR, fold

XML_SUFFIXES = (".rdf", ".xml", ".owl")


def write_skos(path: Path, listing: KeywordFile) -> None:
    """In Turtle, unless the file is named like RDF/XML."""
    _write(path, listing, "xml" if path.suffix.lower() in XML_SUFFIXES else "turtle")


def write_skos_xml(path: Path, listing: KeywordFile) -> None:
    _write(path, listing, "xml")


def _write(path: Path, listing: KeywordFile, syntax: Syntax) -> None:
    statements = _statements(listing)
    if syntax == "xml":
        for said in statements.values():
            said[:] = (each._replace(value=NOT_IN_XML.sub(" ", each.value)) for each in said)
    write_bytes(path, as_bytes(statements, syntax))


def _statements(listing: KeywordFile) -> Statements:
    imported = listing.statements
    uris = {term.keyword: term.uri or _new_uri(term.keyword) for term in listing.terms}
    parents = {uris[path]: uris.get(path.rpartition(LEVEL_SEPARATOR)[0]) for path in uris}
    gone = {each for each, said in imported.items() if _used(said, skos.NAMES)} - parents.keys()
    tags = Counter(s.language or "" for said in imported.values() for s in _used(said, skos.NAMES))
    usual = max(tags, key=tags.__getitem__, default="")

    def holds(subject: str, each: Statement) -> bool:
        if each.used:
            return each.predicate == skos.NARROWER and parents.get(each.value) == subject
        if each.predicate == SKOS + "topConceptOf":
            return not _was_lowered(imported.get(subject, ()), parents.get(subject))
        return each.language is not None or each.value not in gone

    statements = {
        subject: [each for each in said if holds(subject, each)]
        for subject, said in imported.items()
        if subject not in gone
    }
    for term in listing.terms:
        uri = uris[term.keyword]
        said = statements.setdefault(uri, [])
        said += [skos.IS_CONCEPT, *_labels(term, imported.get(uri, ()), usual)]
        if parent := parents[uri]:
            said.append(Statement(skos.BROADER, parent))
    return statements


def _was_lowered(said: Sequence[Statement], parent: str | None) -> bool:
    return parent is not None and all(each.predicate != skos.BROADER for each in said)


def _labels(term: Term, imported: Sequence[Statement], usual: str) -> Iterator[Statement]:
    """A text that has not changed keeps its property and language."""
    language = next((each.language for each in _used(imported, skos.NAMES)), usual)
    name = term.keyword.rpartition(LEVEL_SEPARATOR)[2]
    for predicates, texts in (
        (skos.NAMES, [name]),
        (skos.ALIASES, term.aliases),
        (skos.NOTES, [term.description] if term.description else []),
    ):
        before = _used(imported, predicates)
        for text in texts:
            same = [each for each in before if skos.plain_text(each) == text]
            yield from same or [Statement(predicates[0], text, language)]


def _used(said: Iterable[Statement], predicates: Sequence[str]) -> list[Statement]:
    return [each for each in said if each.used and each.predicate in predicates]


def _new_uri(path: str) -> str:
    """The same at every export, until the keyword is renamed or moved."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"tagfield:{fold(path)}").urn
