"""Answering a query from the decisions and the latest scores."""

import fnmatch
import operator
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import reduce

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.learning.suggesting import latest_for, latest_peaks, refresh_scores
from tagfield.learning.texts import reads_text
from tagfield.models.likeness import highest
from tagfield.names import fold
from tagfield.project import Project
from tagfield.search.decided import where_any, where_decided, where_decided_by
from tagfield.search.directories import in_folder
from tagfield.search.facts import NEAR_KILOMETRES, kilometres_from, order_key, with_fact
from tagfield.search.query import (
    COMPARISONS,
    FACT_FIELDS,
    FACT_ORDERS,
    FACTS,
    ORDERS,
    SPLITS,
    STATES,
    All,
    AnyOf,
    Condition,
    Not,
    Query,
    parse,
    quote,
)
from tagfield.search.similar import likeness_to_picture, likeness_to_text
from tagfield.splits import split_named
from tagfield.store.records import Source, State

MOST_ALIKE = 200
"""How many pictures `like:` and `about:` find."""


def search(project: Project, text: str, order: str = "", rescore: bool = False) -> Ints:
    """The ids of the pictures that match, in `order` unless the query has its own `sort:`.

    With `rescore`, the scores are brought up to date first if the query needs them.
    """
    query = parse(text)
    terms = [term for term, _ in _terms(query)]
    for term in terms:
        if term.field == "sort":
            order = _one_of(term, ORDERS)
    if order not in ("", *ORDERS):
        raise TagfieldError(f"Cannot sort by “{order}”. Choose from {', '.join(ORDERS)}.")
    scored = order in ("probability", "uncertainty") or any(map(_needs_scores, terms))
    if rescore and scored and project.settings.features:
        refresh_scores(project)
    finder = _Finder(project)
    return finder.ordered(finder.matches(query), query, order)


def save_search(project: Project, name: str, text: str) -> None:
    parse(text)
    if not name.strip():
        raise TagfieldError("A saved search needs a name.")
    with project.edit(f"Save search “{name.strip()}”") as edit:
        edit.put("searches", (name.strip(),), (text,))


def forget_search(project: Project, name: str) -> None:
    with project.edit(f"Forget search “{name}”") as edit:
        edit.put("searches", (name,), None)


class _Finder:
    def __init__(self, project: Project) -> None:
        self._project, self._present = project, project.present()
        self._likeness: Floats | None = None

    def matches(self, query: Query) -> Bools:
        match query:
            case Not(part):
                return ~self.matches(part)
            case All(parts):
                return reduce(operator.and_, map(self.matches, parts), self._everything())
            case AnyOf(parts):
                return reduce(operator.or_, map(self.matches, parts))
        return self._term(query)

    def ordered(self, matches: Bools, query: Query, order: str) -> Ints:
        ids = self._project.occasions().order if order == "occasion" else self._present.by_name
        ids = ids[ids < len(matches)]  # Pictures may have come since.
        ids = ids[matches[ids]]
        if order in FACT_ORDERS:
            key = self._present.fitted(order_key(self._project, order))
        elif order == "similarity" or (not order and self._likeness is not None):
            if self._likeness is None:
                raise TagfieldError("To sort by similarity, search for like:PICTURE or about:TEXT.")
            key = -self._likeness
        elif order in ("probability", "uncertainty"):
            probability = self._wanted_probability(query)
            key = -probability if order == "probability" else np.abs(probability - 0.5)
        else:
            return ids
        return ids[np.argsort(key[ids], kind="stable")]

    def _term(self, term: Condition) -> Bools:
        if term.field in FACT_FIELDS:
            return self._fact(term)
        match term.field:
            case "sort":
                return self._everything()
            case "is":
                return self._state(_one_of(term, STATES))
            case "folder":
                return in_folder(self._project.folders, self._present, term.value)
            case "name":
                return self._name(term)
            case "like" | "about":
                return self._alike(term)
            case "by":
                return self._present.fitted(where_decided_by(self._project, term.value))
            case "split":
                return self._split(term)
            case "near":
                return self._near(term)
            case "occasion":
                return self._occasion(term)
        keyword = self._keyword(term)
        if term.comparison:
            return COMPARISONS[term.comparison](self._probability(keyword), term.limit)
        if term.field in ("confirmed", "rejected"):
            return self._decided(keyword, State[term.field.upper()])
        suggested = self._present.fitted(latest_for(self._project, keyword)[1])
        return suggested if term.field else suggested | self._decided(keyword, State.CONFIRMED)

    def _state(self, state: str) -> Bools:
        project, size = self._project, self._present.size
        match state:
            case "suggested":
                return self._present.fitted(latest_peaks(project)[1])
            case "done":
                return project.catalog.done.flags(size)
            case "held-out":
                return project.catalog.held_out.flags(size)
            case "untagged":
                return ~self._state("confirmed")
        kind = Source.BULK if state == "bulk" else State[state.upper()]
        return self._present.fitted(where_any(project, kind))

    def _name(self, term: Condition) -> Bools:
        wanted, columns = fold(term.value), self._project.pictures.columns
        if "*" in wanted or "?" in wanted:
            found = columns.matching("name", re.compile(fnmatch.translate(wanted)).match)
        else:
            found = columns.containing("name", wanted)
        return self._present.fitted(found)

    def _split(self, term: Condition) -> Bools:
        wanted, splits = split_named(term.value), self._project.catalog.splits
        if wanted is None and _one_of(term, SPLITS):
            return ~splits.flags(self._present.size)
        return splits.flags(self._present.size, lambda split: split == wanted)

    def _alike(self, term: Condition) -> Bools:
        try:
            if term.field == "like":
                likeness = likeness_to_picture(self._project, self._project.picture(term.value).id)
            else:
                likeness = likeness_to_text(self._project, term.value)
        except TagfieldError as error:
            raise term.error(str(error).rstrip(".")) from error
        self._likeness = likeness = self._present.fitted(likeness)
        return self._present.flags(highest(likeness, MOST_ALIKE).tolist())

    def _fact(self, term: Condition) -> Bools:
        if term.field == "has":
            _one_of(term, FACTS)
        return self._present.fitted(with_fact(self._project, term))

    def _near(self, term: Condition) -> Bools:
        try:
            distances = kilometres_from(self._project, term.value)
        except TagfieldError as error:
            raise term.error(str(error).rstrip(".")) from error
        self._likeness = self._present.fitted(-distances)
        sign, limit = (term.comparison, term.limit) if term.comparison else ("<=", NEAR_KILOMETRES)
        return self._present.fitted(COMPARISONS[sign](distances, limit))

    def _occasion(self, term: Condition) -> Bools:
        try:
            picture = self._project.picture(term.value)
        except TagfieldError as error:
            raise term.error(str(error).rstrip(".")) from error
        occasions = self._project.occasions()
        (number,) = occasions.of(np.array([picture.id]))
        if number < 0:
            raise term.error(f"“{term.value}” is {picture.status}, so it is in no occasion")
        return self._present.fitted(occasions.number == number)

    def _keyword(self, term: Condition) -> int:
        vocabulary = self._project.vocabulary
        try:
            if (keyword := vocabulary.find(term.value)) is not None:
                return keyword
        except TagfieldError as error:
            raise term.error(str(error).rstrip(".")) from error
        problem = f"There is no keyword “{term.value}”"
        if close := get_close_matches(term.value, [k.name for k in vocabulary], 1, 0.75):
            problem += f". Try {quote(close[0])}"
        elif reads_text(self._project):
            problem += f". To search by description, write about:{quote(term.value)}"
        raise term.error(problem)

    def _decided(self, keyword: int, state: State) -> Bools:
        return self._present.fitted(where_decided(self._project, keyword, state))

    def _probability(self, keyword: int) -> Floats:
        latest = self._present.fitted(latest_for(self._project, keyword)[0])
        return np.maximum(latest, self._decided(keyword, State.CONFIRMED))

    def _wanted_probability(self, query: Query) -> Floats:
        """That of the keywords that the query asks for, or else of each picture's likeliest."""
        wanted = [t for t, asked in _terms(query) if asked and t.field in ("", "suggested")]
        if not wanted:
            return self._present.fitted(latest_peaks(self._project)[0])
        return reduce(np.maximum, (self._probability(self._keyword(term)) for term in wanted))

    def _everything(self) -> Bools:
        return np.ones(self._present.size, bool)


def _terms(query: Query, asked: bool = True) -> Iterator[tuple[Condition, bool]]:
    """Each term, and whether it stands outside any negation."""
    if isinstance(query, Condition):
        yield query, asked
    elif isinstance(query, Not):
        yield from _terms(query.part, not asked)
    else:
        for part in query.parts:
            yield from _terms(part, asked)


def _needs_scores(term: Condition) -> bool:
    return term.field in ("", "suggested") or (term.field, fold(term.value)) == ("is", "suggested")


def _one_of(term: Condition, choices: tuple[str, ...]) -> str:
    if fold(term.value) not in choices:
        raise term.error(f"After {term.field}: write one of {', '.join(choices)}")
    return fold(term.value)
