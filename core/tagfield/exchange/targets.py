"""A keyword that a file names, and the decisions and keywords that it cannot hold with."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tagfield.names import fold, split_levels
from tagfield.store.catalog import Catalog
from tagfield.store.records import State
from tagfield.store.vocabulary import Vocabulary


class Target(NamedTuple):
    """Where a keyword that a file names lies in the vocabulary."""

    path: str
    keyword: int | None
    """None if it is new."""
    above: tuple[int, ...]
    """Its ancestors that exist."""


def opposed(catalog: Catalog, picture: int, target: Target, state: State) -> list[int]:
    """The keywords whose decisions cannot stand if the target is given this state."""
    itself = [] if target.keyword is None else [target.keyword]
    if state == State.CONFIRMED:
        relatives = [*itself, *target.above]
        rivals = catalog.rivals_on(picture, target.keyword, target.above)
    else:
        relatives = [*itself, *(d for k in itself for d in catalog.vocabulary.descendants(k))]
        rivals = []
    decided = ((keyword, catalog.decision(picture, keyword)) for keyword in relatives)
    return [keyword for keyword, old in decided if old and old.state != state] + rivals


def rivals_among(vocabulary: Vocabulary, targets: Iterable[Target]) -> dict[str, str]:
    """The paths that a file gives one picture though a group allows one, each with the reason."""
    choices: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for target in targets:
        for group in (each for each in target.above if vocabulary[each].one_of):
            choices[group][target.path] = fold(
                split_levels(target.path)[len(vocabulary.line(group))]
            )
    return {
        path: f"the file gives it more than one “{vocabulary.path(group)}”"
        for group, children in choices.items()
        if len(set(children.values())) > 1
        for path in children
    }
