"""The keywords of a project, their hierarchy, and finding one by name."""

from collections import defaultdict
from collections.abc import Iterator

from tagfield.errors import TagfieldError
from tagfield.names import LEVEL_SEPARATOR, fold, split_levels
from tagfield.store.records import Keyword


class Vocabulary:
    def __init__(self) -> None:
        self._keywords: dict[int, Keyword] = {}
        self._children: defaultdict[int | None, set[int]] = defaultdict(set)
        self._named: defaultdict[str, set[int]] = defaultdict(set)
        self._aliases: dict[str, int] = {}
        self._folded_aliases: dict[str, int] = {}

    def __getitem__(self, keyword: int) -> Keyword:
        return self._keywords[keyword]

    def __contains__(self, keyword: object) -> bool:
        return keyword in self._keywords

    def __iter__(self) -> Iterator[Keyword]:
        """Oldest first."""
        return iter(sorted(self._keywords.values()))

    def __len__(self) -> int:
        return len(self._keywords)

    def ids(self) -> tuple[int, ...]:
        return tuple(sorted(self._keywords))

    def children(self, parent: int | None) -> list[int]:
        """The keywords directly under `parent`, or those at the top for `None`."""
        return sorted(self._children.get(parent, ()))

    def ancestors(self, keyword: int) -> list[int]:
        """Nearest first."""
        found = []
        while (record := self._keywords.get(keyword)) and record.parent is not None:
            keyword = record.parent
            found.append(keyword)
        return found

    def descendants(self, keyword: int) -> list[int]:
        found = self.children(keyword)
        for child in found:  # The list grows as it is walked.
            found.extend(self.children(child))
        return found

    def path(self, keyword: int) -> str:
        """The keyword written out in full: `Animals|Birds|heron`."""
        levels = [*reversed(self.ancestors(keyword)), keyword]
        return LEVEL_SEPARATOR.join(self[level].name for level in levels)

    def paths(self) -> dict[int, str]:
        """By keyword, oldest first."""
        return {keyword: self.path(keyword) for keyword in self.ids()}

    def label(self, keyword: int) -> str:
        """The name alone, or the path where another keyword has the same name."""
        name = self[keyword].name
        return name if len(self._named[fold(name)]) == 1 else self.path(keyword)

    def aliases(self, keyword: int) -> list[str]:
        return sorted(alias for alias, owner in self._aliases.copy().items() if owner == keyword)

    def folded_aliases(self) -> dict[str, int]:
        """From each to its keyword."""
        return self._folded_aliases.copy()

    def alias_owner(self, alias: str) -> int | None:
        return self._folded_aliases.get(fold(alias))

    def named(self, name: str) -> list[int]:
        """The keywords of this name, at any level."""
        return sorted(self._named.get(fold(name), ()))

    def child(self, parent: int | None, name: str) -> int | None:
        return next((k for k in self.named(name) if self[k].parent == parent), None)

    def find(self, text: str) -> int | None:
        """The keyword with this path, else with this alias, else the only one of this name."""
        levels = split_levels(text)
        found: int | None = None
        for name in levels:
            if (found := self.child(found, name)) is None:
                break
        if found is None:
            found = self.alias_owner(LEVEL_SEPARATOR.join(levels))
        if found is not None or len(levels) > 1:
            return found
        namesakes = self.named(levels[0])
        if len(namesakes) > 1:
            paths = " or ".join(f"“{self.path(keyword)}”" for keyword in namesakes)
            raise TagfieldError(f"“{levels[0]}” could be {paths}: give the full path.")
        return namesakes[0] if namesakes else None

    def require(self, text: str) -> int:
        if (keyword := self.find(text)) is None:
            raise TagfieldError(f"There is no keyword “{text}”.")
        return keyword

    def without_aliases(self) -> "Vocabulary":
        """A copy of the keywords alone, which can be changed freely."""
        copy = Vocabulary()
        for record in self:
            copy.put(record.id, record)
        return copy

    def put(self, keyword: int, record: Keyword | None) -> None:
        if old := self._keywords.get(keyword):
            self._children[old.parent].discard(keyword)
            self._named[fold(old.name)].discard(keyword)
        if record is None:
            self._keywords.pop(keyword, None)
            return
        self._keywords[keyword] = record
        self._children[record.parent].add(keyword)
        self._named[fold(record.name)].add(keyword)

    def put_alias(self, alias: str, keyword: int | None) -> None:
        if keyword is None:
            del self._aliases[alias]
            self._folded_aliases = {fold(name): owner for name, owner in self._aliases.items()}
        else:
            self._aliases[alias] = self._folded_aliases[fold(alias)] = keyword
