"""A list of keywords as a person types or pastes it."""

import re

from tagfield.errors import TagfieldError
from tagfield.formats.vocabulary_list import read_vocabulary
from tagfield.names import LEVEL_SEPARATOR
from tagfield.store.vocabulary import Vocabulary

_QUOTED = re.compile('["“]([^"“”]*)["”]')
_PART = re.compile(rf"(?:{_QUOTED.pattern}|(?<=\d),(?=\d{{3}}\b)|[^,;])+")
"""Up to a comma or a semicolon, other than one in quotes or in a number such as 10,000."""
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


def listed_categories(text: str) -> list[str]:
    """The paths that are written as Lightroom writes a category: `[PLACES]`."""
    return [term.keyword for term in read_vocabulary(text).terms if term.category]


def typed_keywords(vocabulary: Vocabulary, text: str) -> list[str]:
    """What one typed line names. Commas and semicolons part keywords, unless they are inside a
    keyword that exists, or inside quotes: `sky, "Smith, John"`."""

    def exists(name: str) -> bool:
        is_blank = not name.replace(LEVEL_SEPARATOR, "").strip()
        return not is_blank and bool(vocabulary.named(name) or vocabulary.find(name))

    parts, names = list(_PART.finditer(text)), []
    while parts:
        runs = (text[parts[0].start() : part.end()].strip() for part in parts)
        known = [(length, run) for length, run in enumerate(runs, 1) if exists(run)]
        quoted = _QUOTED.fullmatch(first := parts[0][0].strip())
        length, name = known[-1] if known else (1, quoted[1] if quoted else first)
        names.append(name)
        del parts[:length]
    return [name for name in dict.fromkeys(names) if name.strip()]


def _one_on_each_line(line: re.Match[str]) -> str:
    return "\n".join(line[1] + name.strip() for name in line[2].split(","))
