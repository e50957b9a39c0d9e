"""What could be typed next in a query."""

import re
from typing import NamedTuple

from tagfield.names import fold
from tagfield.project import Project
from tagfield.search.query import FIELDS, KEYWORD_FIELDS, ORDERS, STATES, quote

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
    values.sort(key=lambda value: (not fold(value).startswith(typed), fold(value)))
    options = [quote(value) for value in values[:_MOST]]
    if not field and not term[2].startswith('"'):
        options += [f"{name}:" for name in FIELDS if name.startswith(typed)]
    return Completions(term.start(2), options)


def _values(project: Project, field: str) -> list[str]:
    if field in ("", *KEYWORD_FIELDS):
        return [project.vocabulary.label(keyword) for keyword in project.vocabulary.ids()]
    if field == "folder":
        return list({path.rpartition("/")[0] for path in project.present().paths} - {""})
    return list({"is": STATES, "sort": ORDERS}.get(field, ()))
