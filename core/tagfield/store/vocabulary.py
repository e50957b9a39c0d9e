"""The keywords of a project, their hierarchy, and finding one by name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from tagfield.errors import TagfieldError
from tagfield.names import LEVEL_SEPARATOR, fold, split_levels
from tagfield.store.records import Keyword, Row

_LEAST_LIKENESS = 60
"""Of 100. It takes in a slip of two letters in five, and "heron" for "grey heron"."""


def keywords_from(rows: Sequence[Row]) -> list[Keyword]:
    """Rows of the table `keywords`, whose flags are numbers."""
    kinds = Keyword.__annotations__.values()
    columns = zip(kinds, zip(*rows, strict=True), strict=False)
    values = (map(bool, column) if kind is bool else column for kind, column in columns)
    return list(map(partial(tuple.__new__, Keyword), zip(*values, strict=True)))


class Vocabulary:
    def __init__(self, keywords: Sequence[Keyword] = (), aliases: Iterable[Row] = ()) -> None:
        """As `put` and `put_alias` would leave it, but quick for a whole thesaurus."""
        self._keywords = {record.id: record for record in keywords}
        self._children: defaultdict[int | None, set[int]] = defaultdict(set)
        self._named: dict[str, tuple[int, ...]] = {}
        children, named = self._children, self._named
        for record in keywords:
            children[record.parent].add(record.id)
            name = fold(record.name)
            named[name] = (*named[name], record.id) if name in named else (record.id,)
        self.spelled_aliases: dict[str, int] = dict(aliases)
        self._folded_aliases = {
            fold(alias): keyword for alias, keyword in self.spelled_aliases.items()
        }
        self._aliases_of: defaultdict[int, set[str]] = defaultdict(set)
        for alias, keyword in self.spelled_aliases.items():
            self._aliases_of[keyword].add(alias)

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

    def has_children(self, keyword: int) -> bool:
        return bool(self._children.get(keyword))

    def ancestors(self, keyword: int) -> list[int]:
        """Nearest first. Halfway through a merge or a removal, a parent may be gone."""
        found, record = [], self._keywords.get(keyword)
        while record and record.parent and (record := self._keywords.get(record.parent)):
            found.append(record.id)
        return found

    def descendants(self, keyword: int) -> list[int]:
        found = self.children(keyword)
        for child in found:  # The list grows as it is walked.
            found.extend(self.children(child))
        return found

    def line(self, keyword: int) -> list[int]:
        """The keyword and its ancestors, nearest first."""
        return [keyword, *self.ancestors(keyword)]

    def is_suggestible(self, keyword: int) -> bool:
        """False also for a keyword that is gone."""
        if (record := self._keywords.get(keyword)) is None:
            return False
        above = (self[each].suggestible_below for each in self.ancestors(keyword))
        return record.suggestible and not record.category and all(above)

    def is_private(self, keyword: int) -> bool:
        return any(self[each].private for each in self.line(keyword))

    def group(self, keyword: int) -> int | None:
        """Its parent, if that is "one of"."""
        parent = self[keyword].parent
        return parent if parent is not None and self[parent].one_of else None

    def rivals(self, keyword: int) -> list[int]:
        """The other children of its parent, if that is "one of"."""
        group = self.group(keyword)
        return [] if group is None else [k for k in self.children(group) if k != keyword]

    def branches_off(self, other: int, keyword: int | None, above: Collection[int]) -> bool:
        """Whether `other` leaves the way down to `keyword`, which is `above`, at a "one of"."""
        apart = (k for k in self.line(other) if k != keyword and k not in above)
        return any(self.group(each) in above for each in apart)

    def are_rivals(self, first: int, second: int) -> bool:
        """Whether a "one of" group keeps the two from holding together."""
        return self.branches_off(first, second, self.ancestors(second))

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
        return name if len(self.named(name)) == 1 else self.path(keyword)

    def aliases(self, keyword: int) -> list[str]:
        return sorted(self._aliases_of.get(keyword, ()))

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

    def containing(self, text: str) -> dict[int, str]:
        """The keywords with `text` in a name or an alias, each with its best such one, folded."""
        part = fold(text)
        found = [(name, k) for name, ks in self._named.copy().items() if part in name for k in ks]
        found += [(alias, k) for alias, k in self.folded_aliases().items() if part in alias]
        found.sort(key=lambda each: (each[0].startswith(part), -len(each[0])))
        return {keyword: name for name, keyword in found}

    def nearest(self, text: str, count: int = 3) -> list[int]:
        """The keywords whose name or alias is most like the last level of `text`, best first."""
        from rapidfuzz import fuzz, process

        name = fold(text.rpartition(LEVEL_SEPARATOR)[2])
        known = [*self._named, *self._folded_aliases]
        matches = process.extract(
            name, known, scorer=fuzz.token_sort_ratio, score_cutoff=_LEAST_LIKENESS, limit=4 * count
        )
        found = (k for each, _, _ in matches for k in (*self.named(each), self.alias_owner(each)))
        return [keyword for keyword in dict.fromkeys(found) if keyword is not None][:count]

    def without_aliases(self) -> "Vocabulary":
        """A copy of the keywords alone, which can be changed freely."""
        return Vocabulary(list(self))

    def put(self, keyword: int, record: Keyword | None) -> None:
        if old := self._keywords.get(keyword):
            self._children[old.parent].discard(keyword)
            self._named[fold(old.name)] = tuple(k for k in self.named(old.name) if k != keyword)
        if record is None:
            self._keywords.pop(keyword, None)
            return
        self._keywords[keyword] = record
        self._children[record.parent].add(keyword)
        self._named[fold(record.name)] = (*self.named(record.name), keyword)

    def put_alias(self, alias: str, keyword: int | None) -> None:
        if (old := self.spelled_aliases.pop(alias, None)) is not None:
            self._aliases_of[old].discard(alias)
            # Another spelling of it may have been put first, as undo and restore do.
            respelled = fold(alias) in map(fold, self._aliases_of[old])
            if self._folded_aliases.get(fold(alias)) == old and not respelled:
                del self._folded_aliases[fold(alias)]
        if keyword is not None:
            self.spelled_aliases[alias] = self._folded_aliases[fold(alias)] = keyword
            self._aliases_of[keyword].add(alias)
