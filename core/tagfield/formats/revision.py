"""A change to a file's keywords, as each field takes it. Items that it does not concern stay."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from tagfield.names import LEVEL_SEPARATOR, fold

DARKTABLE = "darktable|"
"""How the tags start with which darktable keeps its own books."""


class Held(NamedTuple):
    """The keywords of a file, from all its fields."""

    keywords: Sequence[str] = ()
    unlisted: frozenset[str] = frozenset()
    """The levels of its paths that their author kept out of the flat keywords, each by `key`."""


@dataclass(frozen=True)
class Revision:
    before: Held
    after: Sequence[str]
    categories: Collection[str] = ()
    """The levels that no flat field gets, each by `key`."""
    aliases: Collection[str] = ()
    """The keywords that only flat fields get, each by `key`."""

    @property
    def lists_category(self) -> bool:
        """Whether the file has a level among its flat keywords that has become a category."""
        levels = map(key, flatten(k for k in self.before.keywords if LEVEL_SEPARATOR in k))
        return any(each in self.categories and each not in self.before.unlisted for each in levels)

    @cached_property
    def added(self) -> list[str]:
        return [keyword for keyword in self.after if keyword not in self.before.keywords]

    @cached_property
    def removed(self) -> list[str]:
        return [keyword for keyword in self.before.keywords if keyword not in self.after]

    def kept(self, items: Iterable[str]) -> list[str]:
        """Without the items that only a removed keyword accounts for, as its path or a level."""
        gone = _names(self.removed)
        staying = _names(self.after)
        kept = []
        for item in items:
            if key(item) not in gone:
                kept.append(item)
            elif name := staying.get(key(item)):
                kept.append(name if fold(name) == fold(item) else item)
        return kept

    def flat(self, items: Sequence[str] | None) -> list[str]:
        """A field without hierarchy, which has every level. `items` is None if it is new."""
        levels = flatten(self._gained(items))
        listed = (level for level in levels if key(level) not in self._unlisted)
        joined = _joined(self.kept(items or ()), listed)
        alone = set(map(key, self.after))
        return [item for item in joined if key(item) not in self.categories or key(item) in alone]

    def paths(self, items: Sequence[str] | None, separator: str) -> list[str]:
        removed = set(map(key, self.removed))
        staying = set(map(key, self.after)).difference(map(key, self.added))
        kept = [item for item in self.kept(items or ()) if key(item) not in removed - staying]
        gained = (keyword for keyword in self._gained(items) if key(keyword) not in self.aliases)
        return _joined(kept, (keyword.replace(LEVEL_SEPARATOR, separator) for keyword in gained))

    def _gained(self, items: Sequence[str] | None) -> list[str]:
        """A new field gets all keywords, since a program that prefers it reads no other."""
        keywords = self.after if items is None else self.added
        return [keyword for keyword in keywords if not keyword.startswith(DARKTABLE)]

    @cached_property
    def _unlisted(self) -> set[str]:
        """What the author left out stays out, also under a new name or a new parent."""
        unlisted = set(self.before.unlisted)
        for old, new in product(self.removed, self.added):
            *old_parents, old_leaf = map(key, old.split(LEVEL_SEPARATOR))
            *new_parents, new_leaf = map(key, new.split(LEVEL_SEPARATOR))
            if old_leaf == new_leaf:
                if not old_parents or not self.before.unlisted.isdisjoint(old_parents):
                    unlisted.update(set(new_parents) - set(old_parents))
            elif old_parents == new_parents and old_leaf in self.before.unlisted:
                unlisted.add(new_leaf)
        return unlisted.difference(key(k) for k in self.added if LEVEL_SEPARATOR not in k)


def key(item: str) -> str:
    """The form in which the items of different fields match, whatever parts their levels."""
    levels = filter(None, map(fold, re.split("[|/]", item)))
    return LEVEL_SEPARATOR.join(levels) or fold(item)


def flatten(keywords: Iterable[str]) -> list[str]:
    """Every level of every path."""
    return distinct(level for keyword in keywords for level in keyword.split(LEVEL_SEPARATOR))


def distinct(keywords: Iterable[str]) -> list[str]:
    """The first spelling of each keyword."""
    first: dict[str, str] = {}
    for keyword in keywords:
        first.setdefault(fold(keyword), keyword)
    return [keyword for folded, keyword in first.items() if folded]


def uncovered(flat: Iterable[str], keywords: Sequence[str]) -> list[str]:
    """The flat items that are neither one of the keywords nor a level of one."""
    names = _names(keywords)
    return [item for item in flat if key(item) not in names]


def worth_keeping(keywords: Sequence[str]) -> tuple[str, ...]:
    """Without darktable's own bookkeeping, and the parents that Lightroom lists as well."""
    parents = {fold(keyword.rpartition(LEVEL_SEPARATOR)[0]) for keyword in keywords}
    return tuple(k for k in keywords if fold(k) not in parents and not k.startswith(DARKTABLE))


def _names(keywords: Sequence[str]) -> dict[str, str]:
    return {key(name): name for name in (*keywords, *flatten(keywords))}


def _joined(kept: list[str], gained: Iterable[str]) -> list[str]:
    known = set(map(key, kept))
    return [*kept, *(item for item in distinct(gained) if key(item) not in known)]
