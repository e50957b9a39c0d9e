"""What could be typed next in a query."""

import re
from typing import NamedTuple

from tagfield import times
from tagfield.folders import prefix
from tagfield.names import fold, natural
from tagfield.project import Project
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
from tagfield.store.records import Picture, Status

_LAST_TERM = re.compile(r'(?:(\w+):)?("[^"]*|[^\s()"<>:-][^\s()"<>:]*|)$')
_MOST = 40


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
    values = [value for value in _values(project, field) if typed in fold(value)]
    values.sort(key=lambda value: (not fold(value).startswith(typed), natural(value)))
    if field == "date":  # Years before their months, and those before their days.
        values.sort(key=lambda value: (not value.startswith(typed), len(value)))
    options = [quote(value) for value in values[:_MOST]]
    if not field and not term[2].startswith('"'):
        options += [f"{name}:" for name in FIELDS if name.startswith(typed)]
        options += ["rating>=3"] if typed and "rating".startswith(typed) else []
    return Completions(term.start(2), options)


def _values(project: Project, field: str) -> list[str]:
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
        present = (each for each in project.pictures if each.status == Status.PRESENT)
        return list({value for each in present for value in _facts(project, each, field)} - {""})
    return list({"is": STATES, "sort": ORDERS, "has": FACTS, "rating": "012345"}.get(field, ()))


def _facts(project: Project, picture: Picture, field: str) -> list[str]:
    if field == "date":
        taken = project.taken(picture)
        return [taken[:length] for length in times.PERIODS]
    if field == "near":
        return [] if picture.latitude is None else [picture.path]
    text = getattr(picture, field)
    return re.findall(r"\w{3,}", text.lower()) if field == "caption" else [text]
