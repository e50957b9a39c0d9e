"""The changes of one gesture, made on the catalog and remembered for the journal."""

import json
import sqlite3
from collections.abc import Iterable

from tagfield.errors import TagfieldError
from tagfield.names import split_levels
from tagfield.regions import Spot
from tagfield.runtime.foreground import give_way
from tagfield.store.catalog import Catalog
from tagfield.store.records import (
    DONE_MARK,
    Change,
    Decision,
    Disagreement,
    Keyword,
    Row,
    Signature,
    Source,
    State,
)


class Edit:
    def __init__(
        self, catalog: Catalog, connection: sqlite3.Connection, label: str, signature: Signature
    ) -> None:
        self.catalog, self.signature = catalog, signature
        self.label = label
        """What the history list and the Undo menu call this step."""
        self._connection = connection
        self._before: dict[tuple[str, Row], Row | None] = {}
        self._scopes = {keywords: scope for scope, keywords in catalog.scopes.items()}
        self._widened: dict[tuple[int | None, frozenset[int]], int] = {}

    def put(self, table: str, key: Row, values: Row | None) -> None:
        """Set or, with `None`, remove a row of one of the tables in `tables.COLUMNS`."""
        old = self.catalog.get(table, key)
        if old != values:
            self._before.setdefault((table, key), old)
            self.catalog.put(table, key, values)
            if table == "decisions" and old and not (values and values[0] == State.CONFIRMED):
                self.put("spots", key, None)

    def changes(self) -> list[Change]:
        """The net effect so far."""
        return [
            Change(table, key, old, new)
            for (table, key), old in self._before.items()
            if (new := self.catalog.get(table, key)) != old
        ]

    def keyword(self, text: str) -> int:
        """The keyword written as `text`, made with its parents if it does not exist."""
        return self.catalog.vocabulary.find(text) or self.keyword_at(text)

    def keyword_at(self, path: str) -> int:
        """Like `keyword`, but by the full path alone: no alias or bare name finds another."""
        vocabulary, keyword = self.catalog.vocabulary, None
        for name in split_levels(path):
            keyword = vocabulary.child(keyword, name) or self.new_keyword(name, keyword)
        assert keyword is not None
        return keyword

    def new_keyword(self, name: str, parent: int | None) -> int:
        if self.catalog.is_locked:
            raise self._refusal(name)
        # The row is written at once to draw an id that no deleted keyword has had.
        insert = (
            "INSERT INTO keywords (name, parent, description, hotkey, suggestible) "
            "VALUES (?, ?, '', '', 1) RETURNING id"
        )
        ((keyword,),) = self._connection.execute(insert, (name, parent))
        self._connection.execute("DELETE FROM keywords WHERE id = ?", (keyword,))
        self.put_keyword(Keyword(keyword, name, parent))
        return int(keyword)

    def _refusal(self, name: str) -> TagfieldError:
        vocabulary = self.catalog.vocabulary
        nearest = " or ".join(f"“{vocabulary.label(k)}”" for k in vocabulary.nearest(name))
        advice = f"Did you mean {nearest}?" if nearest else "Unlock it to add keywords."
        return TagfieldError(f"The vocabulary is locked, and has no “{name}” there. {advice}")

    def put_keyword(self, record: Keyword) -> None:
        self.put("keywords", record[:1], record[1:])

    def decide(self, picture: int, keyword: int, state: State, source: Source) -> None:
        """Decide in this gesture's name. A decision that is repeated keeps its author and time."""
        old = self.catalog.decision(picture, keyword)
        is_repeated = old is not None and (old.state, old.source) == (state, source)
        by = old.signature if old and is_repeated else self.signature
        self.adopt(picture, keyword, Decision(state, source, *by))

    def adopt(self, picture: int, keyword: int, decision: Decision) -> None:
        """Record a decision, and withdraw those that it contradicts through the hierarchy."""
        give_way()
        for other in self.contradicted(picture, keyword, decision.state):
            self.replace(picture, other, None)
        self.replace(picture, keyword, None if decision.state == State.UNKNOWN else decision)

    def replace(self, picture: int, keyword: int, decision: Decision | None) -> None:
        """An answer that goes is remembered, so that a colleague's copy does not bring it back."""
        old = self.catalog.decision(picture, keyword)
        if old and not (decision and decision.state == old.state):
            self.withdraw(picture, keyword, old.state, old.signature)
            self.put("disagreements", (picture, keyword), None)
        if decision:
            self.put("withdrawn", (picture, keyword, decision.state, *decision.signature), None)
        self.put("decisions", (picture, keyword), decision)

    def withdraw(self, picture: int, keyword: int, state: State, by: Signature) -> None:
        self.put("withdrawn", (picture, keyword, state, *by), ())

    def put_disagreement(self, each: Disagreement) -> None:
        self.put("disagreements", each[:2], (each.kind, each.origin, each.against, *each.theirs))

    def offer_spot(self, picture: int, keyword: int, spot: Spot | None) -> None:
        """Give a spot to a confirmed keyword that has none."""
        decision = self.catalog.decision(picture, keyword)
        if decision and decision.state == State.CONFIRMED:
            self.put("spots", (picture, keyword), self.catalog.spot(picture, keyword) or spot)

    def contradicted(self, picture: int, keyword: int, state: State) -> list[int]:
        """A confirmation's rejected ancestors and confirmed rivals; else confirmed descendants."""
        vocabulary, rivals = self.catalog.vocabulary, []
        if state == State.CONFIRMED:
            relatives, opposite = vocabulary.ancestors(keyword), State.REJECTED
            rivals = self.catalog.rivals_on(picture, keyword, relatives)
        else:
            relatives, opposite = vocabulary.descendants(keyword), State.CONFIRMED
        return rivals + [
            other
            for other in relatives
            if (decision := self.catalog.decision(picture, other)) and decision.state == opposite
        ]

    def inherit(self, digest: str, keywords: dict[int, int]) -> None:
        """Go on from a model file, whose keywords are these in the vocabulary."""
        files = self.catalog.inherited() | {digest: keywords}
        stored = json.dumps({each: list(ids.items()) for each, ids in files.items()})
        self.put("vocabulary", ("inherited",), (stored,))

    def tell_apart(self, keyword: int, other: int) -> None:
        """Record that two keywords are no synonyms."""
        if keyword != other:
            self.put("distinct_pairs", (min(keyword, other), max(keyword, other)), ())

    def mark_done(
        self, pictures: Iterable[int], keywords: Iterable[int], by: Signature | None = None
    ) -> None:
        """Mark pictures done for `keywords`, besides those for which they already are."""
        added = frozenset(keywords)
        for picture in pictures:
            key = (self.catalog.done.get(picture), added)
            if key not in self._widened:
                self._widened[key] = self._scope(self.catalog.covered(picture) | added)
            signature = self.catalog.done_by(picture) or by or self.signature
            self.put("withdrawn", (picture, DONE_MARK, State.CONFIRMED, *signature), None)
            self.put("done", (picture,), (self._widened[key], *signature))

    def mark_not_done(self, picture: int) -> None:
        if by := self.catalog.done_by(picture):
            self.withdraw(picture, DONE_MARK, State.CONFIRMED, by)
            self.put("done", (picture,), None)

    def _scope(self, keywords: frozenset[int]) -> int:
        if keywords not in self._scopes:
            insert = "INSERT INTO scopes VALUES (NULL, ?) RETURNING id"
            ((scope,),) = self._connection.execute(insert, (json.dumps(sorted(keywords)),))
            self.catalog.scopes[scope], self._scopes[keywords] = keywords, scope
        return self._scopes[keywords]
