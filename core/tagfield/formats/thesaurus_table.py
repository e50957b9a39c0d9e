"""A thesaurus as a table, with a row for each term: term, broader, use for, note."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.formats.cells import as_text, parse_cell, split_column
from tagfield.formats.concepts import Concept, as_tree
from tagfield.formats.headings import FILES, meaning
from tagfield.formats.records import KeywordFile
from tagfield.formats.table_layout import Rows
from tagfield.names import LEVEL_SEPARATOR, fold

TITLE = "Thesaurus table"
HEADER_WITHIN = 12
"""Rows, of which the others are a title."""
_HEADINGS = {
    "term": "term terms preferredterm preferredlabel preflabel descriptor keyword concept "
    "label name",
    "broader": "broader broaderterm broaderterms bt parent parents parentterm parentid broaderid",
    "narrower": "narrower narrowerterm narrowerterms nt children",
    "aliases": "usefor usedfor uf altlabel altlabels alternativelabels alias aliases "
    "synonym synonyms",
    "use": "use useinstead",
    "note": "note notes scopenote scopenotes sn description definition",
    "id": "id termid",
    "uri": "uri",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_RELATIONS = {"broader", "narrower", "aliases", "use"}


class Header(NamedTuple):
    row: int
    roles: list[str]
    """Of each column; empty for one that means nothing here."""


def find_header(rows: Rows) -> Header | None:
    """None unless the rows are a thesaurus. A column of files makes them a table of pictures."""
    for number, row in enumerate(rows[:HEADER_WITHIN]):
        headings = [_heading(as_text(cell)) for cell in row]
        roles = [_ROLES.get(heading, "") for heading in headings]
        if any(heading in FILES and heading not in _ROLES for heading in headings):
            return None
        is_glossary = "term" in headings and "note" in roles
        if "term" in roles and (is_glossary or _RELATIONS.intersection(roles)):
            return Header(number, roles)
    return None


def read_thesaurus(rows: Rows, header: Header, separator: str | None) -> KeywordFile:
    """A term may have several rows. A broader term without a row of its own is made."""
    titles = [as_text(cell) for cell in rows[header.row]]
    body = [[as_text(cell).replace("\xa0", " ") for cell in row] for row in rows[header.row + 1 :]]
    table = _Table([row for row in body if row != titles], header.roles, separator)
    notes = [
        f"The column “{title}” was left out."
        for title, role in zip(titles, header.roles, strict=True)
        if title and not role
    ]
    if header.row:
        notes.append(f"Left out above the headings: “{' '.join(map(as_text, rows[0])).strip()}”.")
    tree = as_tree(table.concepts())
    if not tree.terms:
        raise TagfieldError("It has the headings of a thesaurus, but no term.")
    return KeywordFile(terms=list(tree.terms.values()), notes=[*notes, *table.notes, *tree.notes])


def _heading(text: str) -> str:
    """`Broader term (BT)` and `skos:broader` mean what `broader` does."""
    return meaning(re.sub(r"\(.*\)|^skos:", "", text, flags=re.IGNORECASE))


class _Table:
    def __init__(self, rows: list[list[str]], roles: list[str], separator: str | None) -> None:
        for row in rows:
            if any(row[len(roles) :]):
                raise TagfieldError(
                    f"The row of “{row[roles.index('term')]}” has more cells than there are "
                    "headings. Put quotes around a cell that holds the delimiter."
                )
        self._rows, self._roles, self._separator = rows, roles, separator
        self._concepts: dict[str, Concept] = {}
        self._keys: dict[str, str] = {}
        """By a term's folded name, id or URI."""
        self.notes: list[str] = []

    def concepts(self) -> dict[str, Concept]:
        columns = map(self._column, ("term", "id", "uri", "note", "use"))
        keys = [self._declare(*cells) for cells in zip(*columns, strict=True)]
        for key, names in self._each(keys, "broader"):
            self._extend(key, broader=map(self._key, names))
        for key, names in self._each(keys, "narrower"):
            for name in names:
                self._extend(self._key(name), broader=[key])
        for key, names in self._each(keys, "aliases"):
            self._extend(key, aliases=names)
        for term, preferred in zip(self._column("term"), self._column("use"), strict=True):
            if term and preferred:
                self._extend(self._key(preferred), aliases=[term])
        for key, row in zip(keys, self._rows, strict=True):
            if not key and not any(c for c, r in zip(row, self._roles, strict=False) if r == "use"):
                self.notes.append(
                    f"A row without a term was left out: {', '.join(filter(None, row))}."
                )
        return self._concepts

    def _declare(self, term: str, number: str, uri: str, note: str, use: str) -> str:
        if not term or use:
            return ""
        key = fold(uri or number or term)
        known = self._concepts.get(key, Concept(term, uri=uri))
        self._concepts[key] = known._replace(note=known.note or note)
        self._keys.setdefault(fold(term), key)
        self._keys.update(dict.fromkeys(filter(None, map(fold, (number, uri))), key))
        return key

    def _key(self, written: str) -> str:
        name = written if fold(written) in self._keys else written.rpartition(LEVEL_SEPARATOR)[2]
        if fold(name) not in self._keys:
            self.notes.append(f"“{name}” has no row of its own, and was made a term.")
            self._declare(name, "", "", "", "")
        return self._keys[fold(name)]

    def _extend(self, key: str, broader: Iterable[str] = (), aliases: Sequence[str] = ()) -> None:
        known = self._concepts[key]
        self._concepts[key] = known._replace(
            broader=[*known.broader, *broader], aliases=[*known.aliases, *aliases]
        )

    def _column(self, role: str) -> list[str]:
        return next(self._columns(role), [""] * len(self._rows))

    def _columns(self, role: str) -> Iterator[list[str]]:
        for at in (at for at, each in enumerate(self._roles) if each == role):
            yield [row[at] if at < len(row) else "" for row in self._rows]

    def _each(self, keys: Sequence[str], role: str) -> Iterator[tuple[str, list[str]]]:
        """The names in a term's cells. One that is a term is never split, as “Paris, Texas”."""
        for column in self._columns(role):
            if role == "aliases" and not self._separator:
                column = [cell.replace(LEVEL_SEPARATOR, ";") for cell in column]
            cells = [
                (c,) if role != "aliases" and fold(c) in self._keys else parse_cell(c)
                for c in column
            ]
            lists, doubt = split_column(cells, self._separator)
            self.notes += [doubt] if doubt else []
            yield from (
                (key, names) for key, names in zip(keys, lists, strict=True) if key and names
            )
