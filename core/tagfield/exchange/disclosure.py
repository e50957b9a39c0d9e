"""What of the vocabulary a sidecar or a picture gets, and in which of its fields."""

from collections.abc import Iterable, Sequence

from tagfield.formats.revision import Held, Revision, distinct, key
from tagfield.names import LEVEL_SEPARATOR
from tagfield.store.catalog import Catalog
from tagfield.store.records import State
from tagfield.wording import counted


class Disclosure:
    def __init__(self, catalog: Catalog, with_aliases: bool = False) -> None:
        self._catalog, self._with_aliases = catalog, with_aliases
        self._vocabulary = vocabulary = catalog.vocabulary
        tops = [each.id for each in vocabulary if each.private]
        self._private = {k for top in tops for k in (top, *vocabulary.descendants(top))}
        categories = {each.id for each in vocabulary if each.category}
        self.withheld = self._private | categories
        """Never written for their own sake. A category still is a level of its children's paths."""
        self._private_paths = {key(vocabulary.path(keyword)) for keyword in tops}
        self._private_names = self._names_of_only(self._private)
        self._private_names.update(key(a) for k in self._private for a in vocabulary.aliases(k))
        self._categories = frozenset(self._names_of_only(categories))
        self._aliases: set[str] = set()

    def with_aliases(self, paths: Sequence[str]) -> list[str]:
        """The paths and, if they were asked for, the aliases of their levels."""
        if not self._with_aliases:
            return list(paths)
        vocabulary = self._vocabulary
        levels = (k for path in paths for k in vocabulary.line(vocabulary.require(path)))
        aliases = [a for k in levels if k not in self.withheld for a in vocabulary.aliases(k)]
        aliases = [a for a in aliases if LEVEL_SEPARATOR not in a and not vocabulary.named(a)]
        self._aliases.update(map(key, aliases))
        return distinct([*paths, *aliases])

    def public(self, written: Iterable[str]) -> list[str]:
        """What stands in a file, without a private keyword by its name or as a level."""
        return [text for text in written if not self._is_private(key(text).split(LEVEL_SEPARATOR))]

    def revision(self, held: Held, after: Sequence[str]) -> Revision:
        return Revision(held, after, self._categories, self._aliases)

    def notes(self, pictures: Iterable[int]) -> list[str]:
        decisions = (d for p in pictures for d in self._catalog.decisions_on(p).items())
        confirmed = {k for k, decision in decisions if decision.state == State.CONFIRMED}
        notes = []
        for kind, keywords in (
            ("private", self._private),
            ("category", self.withheld - self._private),
        ):
            if left_out := sorted(confirmed & keywords):
                names = ", ".join(f"“{self._vocabulary.label(k)}”" for k in left_out[:10])
                more = "…" if len(left_out) > 10 else "."
                notes.append(f"Left out {counted(len(left_out), f'{kind} keyword')}: {names}{more}")
        return notes

    def _is_private(self, levels: list[str]) -> bool:
        starts = (LEVEL_SEPARATOR.join(levels[: n + 1]) for n in range(len(levels)))
        names = [*levels, LEVEL_SEPARATOR.join(levels)]
        return not (
            self._private_names.isdisjoint(names) and self._private_paths.isdisjoint(starts)
        )

    def _names_of_only(self, keywords: set[int]) -> set[str]:
        """Their names by `key`, but for those that another keyword shares."""
        names = (self._vocabulary[keyword].name for keyword in keywords)
        return {key(name) for name in names if keywords.issuperset(self._vocabulary.named(name))}
