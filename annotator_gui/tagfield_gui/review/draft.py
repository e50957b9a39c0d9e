"""One picture under review: its keywords, and the person's choices that are not stored yet."""

from dataclasses import dataclass

from tagfield.learning import latest_on
from tagfield.project import Project
from tagfield.store.records import Source, State

NUMBER_KEYS = "1234567890"


@dataclass
class DraftLine:
    keyword: int
    key: str = ""
    """A suggestion's number. Keywords that were confirmed before have none."""
    probability: float = 0.0
    suggested: bool = False
    stored: State = State.UNKNOWN
    choice: bool | None = None
    share: str = ""
    """Such as "3 of 8", for a keyword that is on some of several pictures."""

    @property
    def is_on(self) -> bool:
        if self.choice is not None:
            return self.choice
        return self.stored == State.CONFIRMED or (self.suggested and self.stored == State.UNKNOWN)

    @property
    def is_refused(self) -> bool:
        """Turned off by the person, as against never having been on."""
        return not self.is_on and (self.suggested or self.stored != State.UNKNOWN)


class Draft:
    """A number keeps its keyword and its tick, whatever is learned while the person is reading."""

    def __init__(self, project: Project, picture: int) -> None:
        self._project, self.picture = project, picture
        self.lines: list[DraftLine] = []

    def refresh(self) -> None:
        catalog = self._project.catalog
        states, decisions = catalog.states(self.picture), catalog.decisions_on(self.picture)
        numbered = [line for line in self.lines if line.key and line.keyword in catalog.vocabulary]
        numbered += self._new_suggestions(numbered)
        known = {line.keyword: line for line in self.lines if not line.key}
        taken = {line.keyword for line in numbered}
        others = [
            known.get(keyword) or DraftLine(keyword)
            for keyword, decision in decisions.items()
            if keyword not in taken and (decision.state == State.CONFIRMED or keyword in known)
        ]
        self.lines = others + numbered + self._unfolded(others + numbered, known)
        for line in self.lines:
            state = states.get(line.keyword, State.UNKNOWN)
            if state not in (line.stored, State.UNKNOWN) and line.is_on != (state > 0):
                line.choice = None
            line.stored = state

    def verdict(self) -> tuple[list[int], list[int]]:
        """The keywords to confirm and to reject. A parent that a child implies is not stored."""
        catalog = self._project.catalog
        on = [line for line in self.lines if line.is_on]
        implied = {above for line in on for above in catalog.vocabulary.ancestors(line.keyword)}
        decisions = catalog.decisions_on(self.picture)
        in_bulk = {k for k, decision in decisions.items() if decision.source == Source.BULK}
        new = [x.keyword for x in on if x.stored != State.CONFIRMED or x.keyword in in_bulk]
        refused = [x.keyword for x in self.lines if x.is_refused and x.stored != State.REJECTED]
        return [k for k in new if k not in implied], [k for k in refused if k not in implied]

    def _unfolded(self, lines: list[DraftLine], known: dict[int, DraftLine]) -> list[DraftLine]:
        """The parents that were folded into a suggestion that has been turned off."""
        ancestors = self._project.vocabulary.ancestors
        freed = {k for x in lines if x.suggested and not x.is_on for k in ancestors(x.keyword)}
        freed -= {k for x in lines if x.is_on for k in ancestors(x.keyword)}
        freed -= {line.keyword for line in lines}
        latest = latest_on(self._project, self.picture) if freed else []
        return [
            known.get(each.keyword) or DraftLine(each.keyword, probability=each.probability)
            for each in latest
            if each.keyword in freed
        ]

    def _new_suggestions(self, numbered: list[DraftLine]) -> list[DraftLine]:
        """For the keys that are free. Those that come late start off, since they may go unseen."""
        latest = latest_on(self._project, self.picture, 3 * len(NUMBER_KEYS), folded=True)
        shown = {line.keyword: line for line in self.lines}
        for each in latest:
            if each.keyword in shown:
                shown[each.keyword].probability = each.probability
        free = [key for key in NUMBER_KEYS if all(line.key != key for line in numbered)]
        unnumbered = (each for each in latest if all(x.keyword != each.keyword for x in numbered))
        return [
            DraftLine(each.keyword, key, each.probability, each.suggested and not self.lines)
            for key, each in zip(free, unnumbered, strict=False)
        ]
