"""A thesaurus, in which a concept names its broader ones, as a tree of keywords."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tagfield.formats.records import Term
from tagfield.names import LEVEL_SEPARATOR, MAX_LEVELS, fold


class Concept(NamedTuple):
    name: str
    broader: Sequence[str] = ()
    """Keys of other concepts, the one to prefer first."""
    aliases: Sequence[str] = ()
    note: str = ""
    uri: str = ""


class Tree(NamedTuple):
    terms: dict[str, Term]
    """By the concept's key, parents before their children."""
    parents: dict[str, str]
    notes: list[str]


def as_tree(concepts: Mapping[str, Concept]) -> Tree:
    """Each concept goes under its first broader one that makes no circle."""
    tree = Tree({}, {}, [])
    for key in concepts:
        _choose_parent(tree, concepts, key)
    children: dict[str | None, list[str]] = {}
    for key in concepts:
        children.setdefault(tree.parents.get(key), []).append(key)
    meanings = {fold(concept.name): concept.name for concept in concepts.values()}
    taken: set[str] = set()
    order = list(children.get(None, ()))
    for key in order:  # The list grows as it is walked.
        concept = concepts[key]
        path = _free_path(tree, key, concept.name, taken)
        aliases = _free_aliases(tree, concept, meanings)
        tree.terms[key] = Term(path, concept.note, aliases, uri=concept.uri)
        order += children.get(key, ())
    return tree


def _choose_parent(tree: Tree, concepts: Mapping[str, Concept], key: str) -> None:
    name, broader = concepts[key].name, list(dict.fromkeys(concepts[key].broader))
    for parent in broader:
        if key in _line(tree, parent):
            tree.notes.append(
                f"“{name}” was not put under “{concepts[parent].name}”: that would make a circle."
            )
        elif key not in tree.parents:
            tree.parents[key] = parent
        else:
            chosen, other = concepts[tree.parents[key]].name, concepts[parent].name
            tree.notes.append(
                f"“{name}” has more than one parent. It went under “{chosen}”, and not “{other}”."
            )


def _line(tree: Tree, key: str) -> list[str]:
    line = [key]
    while line[-1] in tree.parents:
        line.append(tree.parents[line[-1]])
    return line


def _free_path(tree: Tree, key: str, name: str, taken: set[str]) -> str:
    """Under its parent, by a name that no sibling has."""
    above = tree.terms[tree.parents[key]].keyword + LEVEL_SEPARATOR if key in tree.parents else ""
    if above.count(LEVEL_SEPARATOR) >= MAX_LEVELS:
        tree.notes.append(f"“{name}” lies over {MAX_LEVELS} levels deep, so it went to the top.")
        above = ""
        del tree.parents[key]
    plain = written = name.replace(LEVEL_SEPARATOR, "/")
    number = 1
    while fold(above + written) in taken:
        number += 1
        written = f"{plain} ({number})"
    if written != name:
        cause = "another term there has its name" if number > 1 else "a bar would part levels"
        tree.notes.append(f"“{name}” became “{written}”: {cause}.")
    taken.add(fold(above + written))
    return above + written


def _free_aliases(tree: Tree, concept: Concept, meanings: dict[str, str]) -> tuple[str, ...]:
    """An alias must find one keyword."""
    aliases = []
    for alias in concept.aliases:
        if (meaning := meanings.get(fold(alias))) is None:
            meanings[fold(alias)] = concept.name
            aliases.append(alias)
        elif meaning != concept.name:
            tree.notes.append(
                f"“{alias}” means “{meaning}”, so it is no alias of “{concept.name}”."
            )
    return tuple(aliases)
