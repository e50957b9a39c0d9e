"""What could be typed next in a query."""

import re
from itertools import islice
from typing import NamedTuple

import numpy as np

from tagfield import times
from tagfield.folders import prefix
from tagfield.names import fold, natural
from tagfield.project import Project
from tagfield.row_sets import distinct
from tagfield.search.query import (
    FACTS,
    FIELDS,
    KEYWORD_FIELDS,
    ORDERS,
    SPLITS,
    STATES,
    TEXT_FIELDS,
    quote,
)
from tagfield.store.records import Status

_LAST_TERM = re.compile(r'(?:(\w+):)?("[^"]*|[^\s()"<>:-][^\s()"<>:]*|)$')
_MOST = 40
_MOST_READ = 5000
"""Pictures whose captions or names are offered."""


class Completions(NamedTuple):
    start: int
    """Each option replaces the text from here to the cursor."""
    options: list[str]


def complete(project: Project, before_cursor: str) -> Completions:
    # A closing quote must not be taken for an opening one.
    masked = re.sub(r'"[^"]*"', lambda phrase: " " * len(phrase[0]), before_cursor)
    term = _LAST_TERM.search(masked)
    assert term is not None
    field, typed = (term[1] or "").lower(), fold(term[2].lstrip('"'))
    values = [value for value in _values(project, field, typed) if typed in fold(value)]
    values.sort(key=lambda value: (not fold(value).startswith(typed), natural(value)))
    if field == "date":  # Years before their months, and those before their days.
        values.sort(key=lambda value: (not value.startswith(typed), len(value)))
    options = [quote(value) for value in values[:_MOST]]
    if not field and not term[2].startswith('"'):
        options += [f"{name}:" for name in FIELDS if name.startswith(typed)]
        options += ["rating>=3"] if typed and "rating".startswith(typed) else []
    return Completions(term.start(2), options)


def _values(project: Project, field: str, typed: str) -> list[str]:
    if field in ("", *KEYWORD_FIELDS):
        return [project.vocabulary.label(keyword) for keyword in project.vocabulary.ids()]
    if field == "by":
        return list(project.catalog.authors())
    if field == "split":
        return list(SPLITS)
    if field == "folder":
        found = {fold(prefix(root) + path) for root, path in project.present().directories}
        return list((found | {fold(prefix(root)) for root in project.folders.further}) - {""})
    if field in ("date", "near", *TEXT_FIELDS):
        return list(_facts(project, field, typed) - {""})
    return list({"is": STATES, "sort": ORDERS, "has": FACTS, "rating": "012345"}.get(field, ()))


def _facts(project: Project, field: str, typed: str) -> set[str]:
    columns, present = project.pictures.columns, project.present()
    if field == "date":
        days = distinct(present.fitted(project.captures().written)[present.ids] // 10**6).tolist()
        written = (
            re.sub("(-00)+$", "", f"{d // 10**4:04}-{d // 100 % 100:02}-{d % 100:02}")
            for d in days
            if d
        )
        return {day[:length] for day in written for length in times.PERIODS}
    shown = columns.having(Status.PRESENT)
    if field == "near":
        paths = (each.path for each in columns.where(shown & ~np.isnan(columns["latitude"])))
        return set(islice((path for path in paths if typed in fold(path)), _MOST_READ))
    if field != "caption":
        return columns.distinct(field, shown)
    shown &= columns.containing(field, typed)
    shown[np.flatnonzero(shown)[_MOST_READ:]] = False
    texts = columns.distinct(field, shown)
    return {word for text in texts for word in re.findall(r"\w{3,}", text.lower())}
