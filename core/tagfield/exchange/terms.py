"""An import's terms against the vocabulary: known by their URI, or unknown while it is locked."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tagfield.formats.records import Term
from tagfield.formats.triples import Statements, from_json
from tagfield.names import LEVEL_SEPARATOR, fold, natural
from tagfield.store.catalog import Catalog
from tagfield.store.vocabulary import Vocabulary
from tagfield.wording import counted

_MOST_ADVISED = 1000
"""Each takes a pass over the whole vocabulary."""


class Unknown(NamedTuple):
    term: str
    pictures: int
    nearest: Sequence[str]


def unknown_terms(vocabulary: Vocabulary, uses: Mapping[str, int]) -> list[Unknown]:
    """`uses` has the number of pictures with each term. The most used come first."""
    ranked = sorted(uses, key=lambda term: (-uses[term], natural(term)))
    return [
        Unknown(term, uses[term], [vocabulary.path(keyword) for keyword in nearest])
        for at, term in enumerate(ranked)
        for nearest in [vocabulary.nearest(term) if at < _MOST_ADVISED else []]
    ]


def places(vocabulary: Vocabulary, terms: Iterable[Term]) -> dict[str, str]:
    """The path here of each of a thesaurus's terms, which list parents before children.

    A concept that was imported before stays the same keyword, whatever its name or place by now.
    """
    by_uri = {keyword.uri: keyword.id for keyword in vocabulary if keyword.uri}
    paths: dict[str, str] = {}
    for term in terms:
        above, bar, name = term.keyword.rpartition(LEVEL_SEPARATOR)
        known = by_uri.get(term.uri)
        here = paths.get(above, above) + bar + name
        paths[term.keyword] = vocabulary.path(known) if known else here
    return paths


def left_as_they_are(
    vocabulary: Vocabulary, terms: Sequence[Term], keywords: Mapping[str, int | None]
) -> list[str]:
    """Notes on where the vocabulary prevails. `keywords` has None for a term that is new."""
    notes, moved = [], []
    for term in (term for term in terms if term.keyword in keywords):
        keyword = keywords[term.keyword]
        for alias in term.aliases:
            owner = next(iter(vocabulary.named(alias)), vocabulary.alias_owner(alias))
            if owner not in (None, keyword) and alias not in vocabulary.aliases(keyword or 0):
                notes.append(f"“{alias}” is taken here, so it is no alias of “{term.keyword}”.")
        if keyword is None:
            name = term.keyword.rpartition(LEVEL_SEPARATOR)[2]
            if vocabulary.child(None, name) is not None:
                notes.append(f"“{term.keyword}” is made beside your “{name}”. They can be merged.")
        elif term.uri and fold(vocabulary.path(keyword)) != fold(term.keyword):
            moved.append(f"“{term.keyword}” is “{vocabulary.path(keyword)}”")
    if moved:
        notes.append(f"Kept the name and place here of {counted(len(moved), 'term')}: {moved[0]}.")
    return notes


def kept_statements(catalog: Catalog) -> Statements:
    """What imported SKOS files said. It is one text, which opening a project need not parse."""
    stored = catalog.get("vocabulary", ("statements",))
    return from_json(json.loads(stored[0])) if stored else {}
