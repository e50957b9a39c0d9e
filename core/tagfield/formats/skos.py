"""Reading a thesaurus in SKOS. All its statements are kept, so that it can be written back."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tagfield.errors import TagfieldError
from tagfield.formats.concepts import Concept, Tree, as_tree
from tagfield.formats.records import KeywordFile
from tagfield.formats.triples import SKOS, Statement, Statements, read_triples
from tagfield.wording import counted

TITLE = "SKOS"
IS_CONCEPT = Statement("http://www.w3.org/1999/02/22-rdf-syntax-ns#type", SKOS + "Concept")
NAME, ALIAS, NOTE = SKOS + "prefLabel", SKOS + "altLabel", SKOS + "scopeNote"
BROADER, NARROWER = SKOS + "broader", SKOS + "narrower"
NAMES = (NAME, "http://www.w3.org/2000/01/rdf-schema#label")
ALIASES = (ALIAS, SKOS + "hiddenLabel")
NOTES = (NOTE, SKOS + "definition")
"""In each of these, the better comes first."""
_XL = "http://www.w3.org/2008/05/skos-xl#"
_NO_CONCEPTS = {SKOS + "ConceptScheme", SKOS + "Collection", SKOS + "OrderedCollection"}
_RDF_XML = re.compile(r"<(\w+:)?(RDF|Concept|ConceptScheme)\s")
_TURTLE = re.compile(
    r"(?:\s|#.*+)*+(@prefix\s|@base\s|(PREFIX\s+\S*:|BASE)\s*<|<\w+:\S*>\s+(<\w+:\S*>|a)\s)",
    re.IGNORECASE,
)


def source_in(data: bytes, text: str, suffix: str) -> str | bytes:
    """What `read_skos` takes if a file is RDF, and otherwise nothing. `text` is `data` decoded."""
    if _TURTLE.match(text) or suffix in (".ttl", ".n3", ".nt"):
        return text
    is_rdf = text.lstrip().startswith("<") and _RDF_XML.search(text) and SKOS in text
    return data if is_rdf or suffix in (".rdf", ".owl", ".skos") else b""


def read_skos(source: str | bytes, language: str | None) -> KeywordFile:
    """Without a `language`, names are in the one that most concepts have."""
    statements = _with_plain_labels(read_triples(source))
    subjects = [subject for subject, said in statements.items() if _is_concept(said)]
    tags = (s.language for each in subjects for s in statements[each] if s.predicate in NAMES)
    counts = Counter(tag.lower() for tag in tags if tag)
    languages = sorted(counts, key=lambda tag: (-counts[tag], not _speaks(tag, "en"), tag))
    if language and languages and not any(_speaks(tag, language) for tag in languages):
        raise TagfieldError(f"It has no names in “{language}”, only in {', '.join(languages)}.")
    chosen = language or next(iter(languages), "")
    names = {each: _name(statements[each], [chosen, "", *languages]) for each in subjects}
    named = {subject: name for subject, name in names.items() if name}
    if not named:
        raise TagfieldError("It has no SKOS concept with a name.")
    broader = _broader(statements, named)
    concepts = {each: _concept(each, statements[each], named, broader, chosen) for each in named}
    tree = as_tree(concepts)
    notes = [f"<{each}> was left out: it has no name." for each in subjects if each not in named]
    notes += [*_language_notes(named.values(), chosen, languages), *tree.notes]
    notes += [
        f"The broader term of “{named[each].value}”, <{parent}>, is not in the file."
        for each in named
        for parent in broader[each]
        if parent not in named
    ]
    for subject, name in named.items():
        statements[subject] = _marked(statements[subject], name, subject, tree, chosen)
    terms = list(tree.terms.values())
    return KeywordFile(terms=terms, notes=notes, statements=statements, languages=languages)


def _with_plain_labels(statements: Statements) -> Statements:
    """In SKOS-XL a label is a thing of its own, and entails the plain one."""
    for said in statements.values():
        for link in [s for s in said if s.predicate.startswith(_XL) and s.language is None]:
            plain = link.predicate.replace(_XL, SKOS)
            for form in statements.get(link.value, ()) if plain in (NAME, *ALIASES) else ():
                label = form._replace(predicate=plain)
                if form.predicate == _XL + "literalForm" and label not in said:
                    said.append(label)
    return statements


def _is_concept(said: Sequence[Statement]) -> bool:
    """Many files leave out the type, or give one of their own."""
    if any(s.predicate == IS_CONCEPT.predicate and s.value in _NO_CONCEPTS for s in said):
        return False
    return IS_CONCEPT in said or any(s.predicate in (NAME, BROADER, NARROWER) for s in said)


def _speaks(tag: str, language: str) -> bool:
    """`en` and `en-GB` serve for each other."""
    return tag.lower().partition("-")[0] == language.lower().partition("-")[0]


def _texts(said: Sequence[Statement], predicates: Sequence[str], language: str) -> list[Statement]:
    """Those in the language or in none, the best first."""
    found = [s for s in said if s.predicate in predicates and s.language is not None]
    found = [
        s for s in found if s.value.strip() and (not s.language or _speaks(s.language, language))
    ]

    def rank(each: Statement) -> tuple[int, bool, bool]:
        tag = (each.language or "").lower()
        return predicates.index(each.predicate), tag != language.lower(), not tag

    return sorted(found, key=rank)


def _name(said: Sequence[Statement], languages: Sequence[str]) -> Statement | None:
    return next((name for language in languages for name in _texts(said, NAMES, language)), None)


def _broader(statements: Statements, named: Iterable[str]) -> dict[str, list[str]]:
    broader = {
        each: [s.value for s in statements[each] if s.predicate == BROADER] for each in named
    }
    for subject in named:
        for each in statements[subject]:
            if each.predicate == NARROWER and each.value in broader:
                broader[each.value].append(subject)
    return broader


def _concept(
    subject: str,
    said: Sequence[Statement],
    named: dict[str, Statement],
    broader: dict[str, list[str]],
    language: str,
) -> Concept:
    """A graph has no order, so parents go by URI: each syntax and language gives the same tree."""
    return Concept(
        plain_text(named[subject]),
        sorted(each for each in broader[subject] if each in named),
        [plain_text(each) for each in _texts(said, ALIASES, language)],
        next(map(plain_text, _texts(said, NOTES, language)), ""),
        subject,
    )


def plain_text(statement: Statement) -> str:
    """On one line, as XML's indenting would otherwise show."""
    return " ".join(statement.value.split())


def _marked(
    said: Sequence[Statement], name: Statement, subject: str, tree: Tree, language: str
) -> list[Statement]:
    term = tree.terms[subject]
    used = {name, *_texts(said, NOTES, language)[:1]}
    used.update(s for s in _texts(said, ALIASES, language) if plain_text(s) in term.aliases)
    used.update(s for s in said if s.predicate == BROADER and tree.parents.get(subject) == s.value)
    used.update(s for s in said if s.predicate == NARROWER and tree.parents.get(s.value) == subject)
    return [each._replace(used=True) if each in used else each for each in said]


def _language_notes(names: Iterable[Statement], chosen: str, languages: Sequence[str]) -> list[str]:
    notes = []
    if others := [tag for tag in languages if not _speaks(tag, chosen)]:
        notes.append(f"Names are in “{chosen}”. The file also has {', '.join(others)}.")
    if foreign := [s.value for s in names if s.language and not _speaks(s.language, chosen)]:
        listed = ", ".join(f"“{name}”" for name in foreign[:10]) + "…" * (len(foreign) > 10)
        notes.append(f"{counted(len(foreign), 'term')} had no name in “{chosen}”: {listed}.")
    return notes
