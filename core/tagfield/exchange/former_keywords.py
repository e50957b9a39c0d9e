"""What keywords once were, by the history, so that an export can follow them into sidecars."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tagfield.errors import TagfieldError
from tagfield.names import fold, split_levels
from tagfield.project import Project
from tagfield.store.records import Change, Keyword, Row, State, Step, StepKind
from tagfield.store.vocabulary import Vocabulary


class Past:
    """Tells what has become here of a keyword that stands in a sidecar."""

    def __init__(self, project: Project) -> None:
        self._catalog = project.catalog
        self._former: defaultdict[str, set[int]] = defaultdict(set)
        self._cleared: set[tuple[int, ...]] = set()
        then = project.vocabulary.without_aliases()
        for changes in _standing_changes(project):
            self._cleared.update(c.key for c in changes if c.table == "decisions" and not c.new)
            for changed in rewind(then, changes):
                for keyword in (changed, *then.descendants(changed)):
                    self._former[fold(then.path(keyword))].add(keyword)
                self._former[fold(then[changed].name)].add(changed)
        self._once_decided = {picture for picture, _ in self._cleared}

    def is_decided(self, picture: int) -> bool:
        """Whether anything was ever decided about the picture, and not undone."""
        return bool(self._catalog.decisions_on(picture)) or picture in self._once_decided

    def revise(self, picture: int, written: Sequence[str]) -> list[str]:
        """`written` without what was rejected or removed here, and with renamings followed."""
        vocabulary, states = self._catalog.vocabulary, self._catalog.states(picture)
        kept = []
        for text in written:
            current = self._find(text)
            former = sorted(self._former.get(fold(text), ()))
            living = [k for k in (current, *former) if k is not None and k in vocabulary]
            confirmed = [k for k in living if states.get(k) == State.CONFIRMED]
            if confirmed:
                path = vocabulary.path(confirmed[0])
                kept.append(text if fold(text) == fold(path) and not former else path)
            elif any(k in states or (picture, k) in self._cleared for k in living):
                continue
            elif current is not None or not former:
                kept.append(text)
            elif living:
                kept.append(vocabulary.path(living[0]))
        return kept

    def successor(self, path: str) -> int | None:
        """The keyword that has been renamed, moved or merged away from a path."""
        living = (
            k for k in sorted(self._former.get(fold(path), ())) if k in self._catalog.vocabulary
        )
        return next(living, self._find(path)) if fold(path) in self._former else None

    def _find(self, text: str) -> int | None:
        vocabulary = self._catalog.vocabulary
        with suppress(TagfieldError):
            if (keyword := vocabulary.find(text)) is not None:
                return keyword
            # A merge leaves the old name as an alias, but not the old path.
            if fold(text) in self._former:
                return vocabulary.alias_owner(split_levels(text)[-1])
        return None


def steps_taken(project: Project) -> list[Step]:
    """Oldest first, without those that were undone."""
    return [step for step in project.journal.steps() if not step.undone]


def _standing_changes(project: Project) -> Iterator[Sequence[Change]]:
    """The changes of each step, newest first. Restoring a backup undoes the steps since it."""
    steps = steps_taken(project)
    while steps:
        if steps[-1].kind == StepKind.RESTORE:
            del steps[_backed_up(project, steps) :]
        else:
            yield project.journal.changes(steps.pop().id)


def _backed_up(project: Project, steps: Sequence[Step]) -> int:
    """How many of `steps` led to the state that the last of them restored.

    That state may have been undone before, and so be gone from the history. Then none count.
    """
    restored: dict[tuple[str, Row], Row | None] = {}
    differing = set()
    for count in reversed(range(len(steps))):
        for table, key, old, new in project.journal.changes(steps[count].id):
            if old == restored.setdefault((table, key), new):
                differing.discard((table, key))
            elif table in ("decisions", "keywords"):
                differing.add((table, key))
        if not differing:
            return count
    return 0


def rewind(vocabulary: Vocabulary, changes: Sequence[Change]) -> list[int]:
    """Take a step back. Returns the keywords that it had renamed, moved or removed."""
    changed = []
    for table, key, old, new in changes:
        if table == "keywords":
            vocabulary.put(key[0], Keyword(*key, *old) if old else None)
            if old and (new is None or new[:2] != old[:2]):
                changed.append(key[0])
    return changed
