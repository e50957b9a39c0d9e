"""A vocabulary as a plain list, or indented as Lightroom writes it."""

from tagfield.formats.records import KeywordFile, Term
from tagfield.formats.text import LINE_END
from tagfield.names import LEVEL_SEPARATOR, split_levels


def read_vocabulary(text: str) -> KeywordFile:
    """A line is `name` or `name: description`; `{name}` is an alias of the keyword above it."""
    terms: list[Term] = []
    above: list[tuple[int, int]] = []
    for line in LINE_END.split(text):
        if not (written := line.strip()):
            continue
        indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        while above and above[-1][0] >= indent:
            above.pop()
        parent = terms[above[-1][1]] if above else None
        if parent and written.startswith("{") and written.endswith("}"):
            terms[above[-1][1]] = parent._replace(aliases=(*parent.aliases, written[1:-1]))
            continue
        name, _, description = written.partition(": ")
        if name.startswith("[") and name.endswith("]"):
            name = name[1:-1]
        path = f"{parent.keyword}{LEVEL_SEPARATOR}{name}" if parent else name
        above.append((indent, len(terms)))
        terms.append(Term(LEVEL_SEPARATOR.join(split_levels(path)), description.strip()))
    return KeywordFile(terms=terms)
