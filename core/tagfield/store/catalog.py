"""Everything decided in a project, held in memory so that reading never waits for SQL.

Any thread may read without a lock: readers copy a container before they walk it.
"""

import itertools
import json
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tagfield.regions import Spot
from tagfield.runtime.foreground import give_way
from tagfield.splits import Split
from tagfield.store.records import (
    Decision,
    Disagreement,
    DisagreementKind,
    Keyword,
    Row,
    Rule,
    RuleKind,
    Signature,
    Source,
    State,
)
from tagfield.store.tables import COLUMNS, read_rows
from tagfield.store.vocabulary import Vocabulary

_clock = itertools.count(1)


def _decision(row: Row) -> Decision:
    return Decision(State(row[0]), Source(row[1]), sys.intern(row[2]), row[3])


class _SharedDecisions(dict[Row, Decision]):
    """One object for all the decisions of a gesture, so that author and time weigh little."""

    def __missing__(self, row: Row) -> Decision:
        decision = _decision(row)
        self[decision] = decision
        return decision


class Catalog:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.vocabulary = Vocabulary()
        self.scopes: dict[int, frozenset[int]] = {}
        self.read_new_scopes(connection)
        self.done: dict[int, int] = {}
        """The scope of each picture that is marked done."""
        self.held_out: set[int] = set()
        self.splits: dict[int, Split] = {}
        self._apart: tuple[object, set[int]] = None, set()
        self.revision = self._loaded = next(_clock)
        """Grows with every change, and across reloads."""
        self._revisions: dict[str | int, int] = {}
        self._on: defaultdict[int, dict[int, Decision]] = defaultdict(dict)
        self._about: defaultdict[int, dict[int, Decision]] = defaultdict(dict)
        self._decisions = _SharedDecisions()
        self._marks: dict[Row, Row] = {}
        self._spots: defaultdict[int, dict[int, Spot]] = defaultdict(dict)
        self._rows: dict[str, dict[Row, Row]] = {table: {} for table in COLUMNS}
        for table, (key, _) in COLUMNS.items():
            rows = read_rows(connection, table)
            if table == "decisions":
                self._load_decisions(rows)
            else:
                for row in rows:
                    self._put_row(table, row[: len(key)], row[len(key) :])

    def read_new_scopes(self, connection: sqlite3.Connection) -> None:
        """Scopes are outside the history, and are only ever added."""
        query, last = "SELECT id, keywords FROM scopes WHERE id > ?", max(self.scopes, default=0)
        for scope, keywords in connection.execute(query, (last,)):
            self.scopes[scope] = frozenset(json.loads(keywords))

    def decision(self, picture: int, keyword: int) -> Decision | None:
        return self._on.get(picture, {}).get(keyword)

    def decisions_on(self, picture: int) -> dict[int, Decision]:
        """The stored decisions on a picture, by keyword."""
        give_way()
        return self._on.get(picture, {}).copy()

    def decisions_about(self, keyword: int) -> dict[int, Decision]:
        """The stored decisions about a keyword, by picture."""
        give_way()
        return self._about.get(keyword, {}).copy()

    def states(self, picture: int) -> dict[int, State]:
        """The confirmed and rejected keywords of a picture, with those the hierarchy implies."""
        rejected: list[int] = []
        confirmed: list[int] = []
        for keyword, decision in self.decisions_on(picture).items():
            if decision.state == State.CONFIRMED:
                confirmed += [keyword, *self.vocabulary.ancestors(keyword)]
            else:
                rejected += [keyword, *self.vocabulary.descendants(keyword)]
        for rival in {rival for keyword in confirmed for rival in self.vocabulary.rivals(keyword)}:
            rejected += [rival, *self.vocabulary.descendants(rival)]
        return dict.fromkeys(rejected, State.REJECTED) | dict.fromkeys(confirmed, State.CONFIRMED)

    def rivals_on(self, picture: int, keyword: int | None, above: Sequence[int]) -> list[int]:
        """The confirmed keywords that a "one of" group among its ancestors sets against a keyword.

        The keyword is None if it is yet to be made.
        """
        vocabulary = self.vocabulary
        if not any(vocabulary[each].one_of for each in above):
            return []
        return [
            other
            for other, decision in self.decisions_on(picture).items()
            if decision.state == State.CONFIRMED and vocabulary.branches_off(other, keyword, above)
        ]

    def decided_keywords(self) -> list[int]:
        """Those with a stored decision on any picture."""
        return [keyword for keyword, about in self._about.copy().items() if about]

    @property
    def is_locked(self) -> bool:
        """Whether the vocabulary takes no new keyword."""
        return self.get("vocabulary", ("locked",)) is not None

    def teaches(self, picture: int) -> bool:
        """Not if it is held out, or for validation or testing."""
        return picture not in self.held_out and self.splits.get(picture, Split.TRAIN) == Split.TRAIN

    def set_apart(self) -> set[int]:
        """The pictures that teach nothing. Found anew only when they have changed."""
        inputs = self.revision_of("held_out"), self.revision_of("splits")
        if self._apart[0] != inputs:
            marked = self.held_out | self.splits.copy().keys()
            self._apart = inputs, {picture for picture in marked if not self.teaches(picture)}
        return self._apart[1]

    def covered(self, picture: int) -> frozenset[int]:
        """The keywords for which a picture is done, so that unknown counts as "no"."""
        scope = self.done.get(picture)
        return frozenset() if scope is None else self.scopes[scope]

    def done_by(self, picture: int) -> Signature | None:
        """Who first marked a picture done, if it is."""
        mark = self._rows["done"].get((picture,))
        return Signature(*mark[1:]) if mark else None

    def is_withdrawn(self, picture: int, keyword: int, state: State, by: Signature) -> bool:
        return (picture, keyword, state, *by) in self._rows["withdrawn"]

    def disagreement(self, picture: int, keyword: int | str) -> Disagreement | None:
        if (row := self._rows["disagreements"].get((picture, keyword))) is None:
            return None
        kind, origin, against, *theirs = row
        return Disagreement(
            picture, keyword, DisagreementKind(kind), origin, against, _decision(tuple(theirs))
        )

    def disagreements(self) -> list[Disagreement]:
        """All that are stored, though a later decision may have made some needless."""
        return [each for key in self.keys("disagreements") if (each := self.disagreement(*key))]

    def authors(self) -> set[str]:
        """Also some whose decisions have all been replaced since the project was opened."""
        names = {each.author for each in self._decisions.copy().values()}
        return names.union(mark[1] for mark in self._marks.copy()) - {""}

    def checked(self) -> set[tuple[int, int]]:
        """The (picture, keyword) pairs that a person has looked at again and found right."""
        return set(self._rows["checked"])

    def spot(self, picture: int, keyword: int) -> Spot | None:
        """Where a person has pointed at a confirmed keyword."""
        return self._spots.get(keyword, {}).get(picture)

    def spots(self) -> dict[int, dict[int, Spot]]:
        """By keyword and picture."""
        return {keyword: spots.copy() for keyword, spots in self._spots.copy().items() if spots}

    def rules(self) -> list[Rule]:
        return [Rule(RuleKind(kind), a, b) for kind, a, b in sorted(self._rows["rules"])]

    def distinct_pairs(self) -> list[tuple[int, int]]:
        """The keywords that a person has said are no synonyms."""
        # A pair adopted from format 1 has no step, so undoing can take its keywords from under it.
        pairs = sorted(self._rows["distinct_pairs"])
        return [(a, b) for a, b in pairs if a in self.vocabulary and b in self.vocabulary]

    def inherited(self) -> dict[str, dict[int, int]]:
        """By the digest of each model file in use, what its keywords are in this vocabulary."""
        (stored,) = self.get("vocabulary", ("inherited",)) or ("{}",)
        return {
            digest: {theirs: ours for theirs, ours in pairs if ours in self.vocabulary}
            for digest, pairs in json.loads(stored).items()
        }

    def searches(self) -> dict[str, str]:
        return {name: query for (name,), (query,) in sorted(self._rows["searches"].items())}

    def revision_of(self, part: str | int) -> int:
        """The revision at which a table, or the decisions about a keyword, last changed."""
        return self._revisions.get(part, self._loaded)

    def keys(self, table: str) -> list[Row]:
        if table == "decisions":
            return [(picture, keyword) for picture, on in self._on.copy().items() for keyword in on]
        return list(self._rows[table])

    def get(self, table: str, key: Row) -> Row | None:
        return self.decision(*key) if table == "decisions" else self._rows[table].get(key)

    def put(self, table: str, key: Row, values: Row | None) -> None:
        """Set or remove one row. Only the journal calls this."""
        if table == "decisions":
            self._put_decision(key[0], key[1], values)
        else:
            self._put_row(table, key, values)
        self.revision = self._revisions[table] = next(_clock)

    def _load_decisions(self, rows: Iterable[Row]) -> None:
        on, about, shared = self._on, self._about, self._decisions
        for row in rows:
            on[row[0]][row[1]] = about[row[1]][row[0]] = shared[row[2:]]

    def _put_decision(self, picture: int, keyword: int, values: Row | None) -> None:
        if values is None:
            del self._on[picture][keyword], self._about[keyword][picture]
        else:
            self._on[picture][keyword] = self._about[keyword][picture] = self._decisions[values]
        self._revisions[keyword] = next(_clock)

    def _put_row(self, table: str, key: Row, values: Row | None) -> None:
        subject = key[0]
        if table == "done" and values:
            values = self._marks.setdefault(values, values)
        if values is None:
            del self._rows[table][key]
        else:
            self._rows[table][key] = values
        match table, values:
            case "keywords", None:
                self.vocabulary.put(subject, None)
            case "keywords", (name, parent, description, hotkey, suggestible, uri, *flags):
                first = (subject, name, parent, description, hotkey, bool(suggestible), uri)
                self.vocabulary.put(subject, Keyword._make((*first, *map(bool, flags))))
            case "aliases", _:
                self.vocabulary.put_alias(subject, values[0] if values else None)
            case "spots", None:
                del self._spots[key[1]][subject]
            case "spots", (left, top, right, bottom):
                self._spots[key[1]][subject] = Spot(left, top, right, bottom)
            case "done", None:
                del self.done[subject]
            case "done", (scope, _, _):
                self.done[subject] = scope
            case "splits", None:
                del self.splits[subject]
            case "splits", (split,):
                self.splits[subject] = Split(split)
            case "held_out", None:
                self.held_out.remove(subject)
            case "held_out", _:
                self.held_out.add(subject)
