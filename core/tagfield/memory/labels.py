"""The decisions as the arrays that models take."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.memory.memo import Memo
from tagfield.models.labels import Decided, Labels
from tagfield.store.catalog import Catalog
from tagfield.store.records import Source, State

MOST_UNUSED = 2000
"""With more unused keywords than this, as in a thesaurus, the model leaves them all aside."""
_MOST_ATTENDED = 200


class LabelGatherer:
    """Keeps each keyword's arrays until its decisions change."""

    def __init__(self) -> None:
        self._stored: dict[int, tuple[tuple[int, int], Decided]] = {}
        self._scopes: Memo[tuple[Ints, list[frozenset[int]]]] = Memo()
        self.attended: tuple[int, ...] = ()
        """The unused keywords that a person has lately looked at, which the model takes up."""

    def attend(self, catalog: Catalog, keywords: Iterable[int]) -> bool:
        """True if the model had left any of them aside."""
        if len(catalog.vocabulary) <= MOST_UNUSED:
            return False
        modelled = set(self.modelled(catalog))
        new = [keyword for keyword in keywords if keyword not in modelled]
        self.attended = (*self.attended, *new)[-_MOST_ATTENDED:]
        return bool(new)

    def modelled(self, catalog: Catalog) -> Sequence[int]:
        """The keywords that the model scores, ascending."""
        vocabulary = catalog.vocabulary
        if len(vocabulary) <= MOST_UNUSED:
            return vocabulary.ids()
        ruled = (end for rule in catalog.rules() for end in (rule.keyword, rule.other))
        taken = (*self.attended, *(k for ids in catalog.inherited().values() for k in ids.values()))
        own = (k for k in (*catalog.decided_keywords(), *ruled, *taken) if k in vocabulary)
        used = {level for keyword in own for level in vocabulary.line(keyword)}
        return sorted(used) if len(vocabulary) - len(used) > MOST_UNUSED else vocabulary.ids()

    def gather(self, catalog: Catalog, ready: Bools, inherited: Sequence[Labels] = ()) -> Labels:
        """The rows of `inherited` follow those of the pictures."""
        vocabulary, count = catalog.vocabulary, len(ready)
        stored = {k: self._decided(catalog, k, count) for k in self.modelled(catalog)}
        start = count
        for theirs in inherited:
            for k in theirs.decided.keys() & stored.keys():
                pairs = zip(stored[k], theirs.decided[k], strict=True)
                stored[k] = Decided(*(np.append(own, start + rows) for own, rows in pairs))
            start += len(theirs.scope)
        above = {keyword: vocabulary.ancestors(keyword) for keyword in stored}
        below: dict[int, list[int]] = {keyword: [] for keyword in stored}
        for keyword in stored:
            for ancestor in above[keyword]:
                below[ancestor].append(keyword)
        relatives = {k: frozenset(above[k] + below[k]) for k in stored if above[k] or below[k]}
        groups = {
            k: np.array([child for child in vocabulary.children(k) if child in stored])
            for k in stored
            if vocabulary[k].one_of and below[k]
        }
        denied = _denied(groups, stored, below)
        decided = stored | {
            k: _implied([stored[d] for d in (k, *below[k])], [denied[a] for a in (k, *above[k])])
            for k in relatives
        }
        done = catalog.revision_of("done"), count
        scope, scopes = self._scopes.get(done, lambda: _scopes(catalog, count))
        trainable = ready & ~catalog.set_apart(count)
        for theirs in inherited:
            scope = np.append(scope, np.where(theirs.scope, len(scopes) + theirs.scope, 0))
            scopes, trainable = [*scopes, *theirs.scopes], np.append(trainable, theirs.trainable)
        more = start - count
        return Labels(decided, scope, scopes, trainable, relatives, groups=groups, inherited=more)

    def _decided(self, catalog: Catalog, keyword: int, count: int) -> Decided:
        """Pictures from `count` on were found after the vectors were last gathered."""
        inputs, kept = (catalog.revision_of(keyword), count), self._stored.get(keyword)
        if kept is None or kept[0] != inputs:
            about = partial(catalog.decisions.about, keyword)
            rejected = about(State.REJECTED)
            accepted = _without(about(Source.BULK), rejected)
            groups = _without(about(State.CONFIRMED), accepted), rejected, accepted
            decided = Decided(*(rows[: rows.searchsorted(count)] for rows in groups))
            kept = self._stored[keyword] = inputs, decided
        return kept[1]


def _scopes(catalog: Catalog, count: int) -> tuple[Ints, list[frozenset[int]]]:
    """`Labels.scope` and `Labels.scopes`."""
    marks = catalog.done.codes(count)
    is_used = np.zeros(len(catalog.done.book.values) + 1, bool)
    is_used[0] = is_used[marks] = True
    ids = np.array([0, *(mark[0] for mark in catalog.done.book.values)])
    used = np.unique(ids[is_used])
    scope = used.searchsorted(ids).astype(np.int32).take(marks)
    return scope, [frozenset(), *(catalog.scopes[each] for each in used[1:].tolist())]


def _denied(
    groups: Mapping[int, Ints], stored: Mapping[int, Decided], below: Mapping[int, list[int]]
) -> dict[int, Ints]:
    """Where each keyword is rejected, itself or by the confirmation of a rival."""
    denied = {keyword: each.rejected for keyword, each in stored.items()}
    for children in (each.tolist() for each in groups.values()):
        held = {c: _union([stored[k].confirmed for k in (c, *below[c])]) for c in children}
        taken = _union(list(held.values()))
        for child in children:
            lost = np.setdiff1d(taken, held[child], assume_unique=True)
            denied[child] = _union([denied[child], lost])
    return denied


def _implied(downward: list[Decided], upward: list[Ints]) -> Decided:
    """A keyword is confirmed with any keyword below it, and rejected with any above it."""
    confirmed = _union([each.confirmed for each in downward])
    accepted = _without(_union([each.accepted for each in downward]), confirmed)
    return Decided(confirmed, _without(_union(upward), _union([confirmed, accepted])), accepted)


def _union(groups: list[Ints]) -> Ints:
    filled = [rows for rows in groups if len(rows)] or [np.empty(0, np.int64)]
    return filled[0] if len(filled) == 1 else np.unique(np.concatenate(filled))


def _without(rows: Ints, others: Ints) -> Ints:
    return np.setdiff1d(rows, others, assume_unique=True) if len(rows) and len(others) else rows
