"""A vocabulary as a plain list, or indented as Lightroom writes it."""

from pathlib import Path

from tagfield.formats.records import KeywordFile, Term
from tagfield.formats.text import LINE_END, write_bytes
from tagfield.names import LEVEL_SEPARATOR, natural, split_levels


def read_vocabulary(text: str) -> KeywordFile:
    """A line is `name` or `name: description`; `{name}` is an alias of the keyword above it,
    and `[name]` a category."""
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
        if category := name.startswith("[") and name.endswith("]"):
            name = name[1:-1]
        path = f"{parent.keyword}{LEVEL_SEPARATOR}{name}" if parent else name
        above.append((indent, len(terms)))
        keyword = LEVEL_SEPARATOR.join(split_levels(path))
        terms.append(Term(keyword, description.strip(), category=category))
    return KeywordFile(terms=terms)


def write_vocabulary(path: Path, listing: KeywordFile) -> None:
    """To Lightroom, brackets mean "leave out of exports", so what is private gets them too."""
    lines, private = [], set()
    for term in sorted(listing.terms, key=_in_tree_order):
        above, _, name = term.keyword.rpartition(LEVEL_SEPARATOR)
        if term.private or above in private:
            private.add(term.keyword)
        indent = "\t" * term.keyword.count(LEVEL_SEPARATOR)
        name = " ".join(name.split())
        lines.append(indent + (f"[{name}]" if term.category or term.keyword in private else name))
        lines += [f"{indent}\t{{{' '.join(alias.split())}}}" for alias in term.aliases]
    write_bytes(path, "".join(f"{line}\n" for line in lines).encode())


def _in_tree_order(term: Term) -> list[tuple[object, str]]:
    """Names that sort alike, as "é" and "e", must still keep their children apart."""
    return [(natural(level), level) for level in term.keyword.split(LEVEL_SEPARATOR)]
