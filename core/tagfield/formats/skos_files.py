"""SKOS, in its two syntaxes."""

from tagfield.formats.records import KeywordFile
from tagfield.formats.skos import TITLE, read_skos, source_in
from tagfield.formats.skos_writing import write_skos, write_skos_xml
from tagfield.formats.source import Format, InputFile


def _rdf(source: InputFile) -> str | bytes:
    return b"" if source.suffix == ".xmp" else source_in(source.data, source.text, source.suffix)


def _read(source: InputFile) -> KeywordFile:
    return read_skos(_rdf(source) or source.text, source.hints.language)


FORMATS = tuple(
    Format(
        name,
        TITLE,
        (suffix,),
        _rdf,
        _read,
        write,
        f"Vocabulary as SKOS ({syntax})",
        "Every keyword with its aliases and description, and all that a thesaurus said of it.",
        is_vocabulary=True,
    )
    for name, suffix, write, syntax in (
        ("skos", ".ttl", write_skos, "Turtle"),
        ("skos-xml", ".rdf", write_skos_xml, "RDF/XML"),
    )
)
