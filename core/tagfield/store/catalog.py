"""Everything decided in a project, held in memory so that reading never waits for SQL.

Any thread may read without a lock: readers copy a container before they walk it.
"""

import itertools
import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence

from tagfield.arrays import Bools
from tagfield.regions import Spot
from tagfield.runtime.foreground import give_way
from tagfield.splits import Split
from tagfield.store.coded import ByPicture
from tagfield.store.decisions import Decisions, decision_of
from tagfield.store.records import (
    Decision,
    Disagreement,
    DisagreementKind,
    Row,
    Rule,
    RuleKind,
    Signature,
    State,
)
from tagfield.store.tables import COLUMNS, read_rows
from tagfield.store.vocabulary import Vocabulary, keywords_from

_clock = itertools.count(1)


class Catalog:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.scopes: dict[int, frozenset[int]] = {}
        self.read_new_scopes(connection)
        self.decisions = Decisions(connection)
        self.done = ByPicture[int](connection, "done", lambda row: row[0])
        """The scope of each picture that is marked done."""
        self.held_out = ByPicture(connection, "held_out", lambda row: True)
        self.splits = ByPicture(connection, "splits", lambda row: Split(row[0]))
        self._by_picture: dict[str, ByPicture[object]] = {
            "done": self.done,
            "held_out": self.held_out,
            "splits": self.splits,
        }
        self.revision = self._loaded = next(_clock)
        """Grows with every change, and across reloads."""
        self._revisions: dict[str | int, int] = {}
        self._spots: defaultdict[int, dict[int, Spot]] = defaultdict(dict)
        self.vocabulary = Vocabulary(
            keywords_from(list(read_rows(connection, "keywords"))), read_rows(connection, "aliases")
        )
        self._rows: dict[str, dict[Row, Row]] = {}
        for table in COLUMNS.keys() - {"decisions", "keywords", "aliases", *self._by_picture}:
            width, rows = len(COLUMNS[table][0]), read_rows(connection, table)
            self._rows[table] = {row[:width]: row[width:] for row in rows}
        for (picture, keyword), corners in self._rows["spots"].items():
            self._spots[keyword][picture] = Spot(*corners)

    def read_new_scopes(self, connection: sqlite3.Connection) -> None:
        """Scopes are outside the history, and are only ever added."""
        query, last = "SELECT id, keywords FROM scopes WHERE id > ?", max(self.scopes, default=0)
        for scope, keywords in connection.execute(query, (last,)):
            self.scopes[scope] = frozenset(json.loads(keywords))

    def decision(self, picture: int, keyword: int) -> Decision | None:
        return self.decisions.get(picture, keyword)

    def decisions_on(self, picture: int) -> dict[int, Decision]:
        """The stored decisions on a picture, by keyword."""
        give_way()
        return self.decisions.on(picture)

    def decisions_about(self, keyword: int) -> dict[int, Decision]:
        """The stored decisions about a keyword, by picture."""
        give_way()
        return self.decisions.by_picture(keyword)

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
        return self.decisions.keywords()

    @property
    def is_locked(self) -> bool:
        """Whether the vocabulary takes no new keyword."""
        return self.get("vocabulary", ("locked",)) is not None

    def teaches(self, picture: int) -> bool:
        """Not if it is held out, or for validation or testing."""
        return picture not in self.held_out and self.splits.get(picture, Split.TRAIN) == Split.TRAIN

    def set_apart(self, size: int) -> Bools:
        """(size,) The pictures that teach nothing."""
        return self.held_out.flags(size) | self.tested(size)

    def tested(self, size: int) -> Bools:
        """(size,) The pictures for validation or testing."""
        return self.splits.flags(size, lambda split: split != Split.TRAIN)

    def covered(self, picture: int) -> frozenset[int]:
        """The keywords for which a picture is done, so that unknown counts as "no"."""
        mark = self.done.row(picture)
        return self.scopes[mark[0]] if mark else frozenset()

    def done_by(self, picture: int) -> Signature | None:
        """Who first marked a picture done, if it is."""
        mark = self.done.row(picture)
        return Signature(*mark[1:]) if mark else None

    def is_withdrawn(self, picture: int, keyword: int, state: State, by: Signature) -> bool:
        return (picture, keyword, state, *by) in self._rows["withdrawn"]

    def disagreement(self, picture: int, keyword: int | str) -> Disagreement | None:
        if (row := self._rows["disagreements"].get((picture, keyword))) is None:
            return None
        kind, origin, against, *theirs = row
        return Disagreement(
            picture, keyword, DisagreementKind(kind), origin, against, decision_of(tuple(theirs))
        )

    def disagreements(self) -> list[Disagreement]:
        """All that are stored, though a later decision may have made some needless."""
        return [each for key in self.keys("disagreements") if (each := self.disagreement(*key))]

    def authors(self) -> set[str]:
        """Also some whose decisions have all been replaced since the project was opened."""
        names = {each.author for each in self.decisions.book.values.copy()}
        return names.union(mark[1] for mark in self.done.book.values.copy()) - {""}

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
            return self.decisions.keys()
        if table in self._by_picture:
            return [(picture,) for picture in self._by_picture[table]]
        if table == "keywords":
            return [(keyword,) for keyword in self.vocabulary.ids()]
        if table == "aliases":
            return [(alias,) for alias in self.vocabulary.spelled_aliases.copy()]
        return list(self._rows[table])

    def get(self, table: str, key: Row) -> Row | None:
        if table == "decisions":
            return self.decisions.get(*key)
        if table in self._by_picture:
            return self._by_picture[table].row(*key)
        if table == "keywords":
            return self.vocabulary[key[0]][1:] if key[0] in self.vocabulary else None
        if table == "aliases":
            owner = self.vocabulary.spelled_aliases.get(key[0])
            return None if owner is None else (owner,)
        return self._rows[table].get(key)

    def put(self, table: str, key: Row, values: Row | None) -> None:
        """Set or remove one row. Only the journal calls this."""
        if table == "decisions":
            self.decisions.put(key[0], key[1], values)
            self._revisions[key[1]] = next(_clock)
        elif table in self._by_picture:
            self._by_picture[table].put(key[0], values)
        elif table == "keywords":
            self.vocabulary.put(key[0], keywords_from([key + values])[0] if values else None)
        elif table == "aliases":
            self.vocabulary.put_alias(key[0], values[0] if values else None)
        else:
            self._put_row(table, key, values)
        self.revision = self._revisions[table] = next(_clock)

    def _put_row(self, table: str, key: Row, values: Row | None) -> None:
        subject = key[0]
        if values is None:
            del self._rows[table][key]
        else:
            self._rows[table][key] = values
        match table, values:
            case "spots", None:
                del self._spots[key[1]][subject]
            case "spots", (left, top, right, bottom):
                self._spots[key[1]][subject] = Spot(left, top, right, bottom)
