"""A list of keywords as a person types or pastes it."""

import re

from tagfield.errors import TagfieldError
from tagfield.formats.vocabulary_list import read_vocabulary

_COMMA_LIST = re.compile(r"^(?=.*,)(?!.*: )([ \t]*)(.*)$", re.MULTILINE)
"""A line with commas and no description, as its indent and the rest."""


def has_commas(text: str) -> bool:
    """Whether `text` can be read in two ways: "Smith, John" may be one keyword or two."""
    return _COMMA_LIST.search(text) is not None


def listed_keywords(text: str, split_commas: bool) -> list[str]:
    """The lines that `add_keywords` takes. An indented keyword goes under the one above it."""
    if split_commas:
        text = _COMMA_LIST.sub(_one_on_each_line, text)
    terms = read_vocabulary(text).terms
    if any(term.aliases for term in terms):
        raise TagfieldError("To keep this list's {aliases}, save it and import the file.")
    return [": ".join(filter(None, (term.keyword, term.description))) for term in terms]


def _one_on_each_line(line: re.Match[str]) -> str:
    return "\n".join(line[1] + name.strip() for name in line[2].split(","))
