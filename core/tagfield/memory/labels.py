"""The decisions as the arrays that models take."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.models.carried import Carried
from tagfield.models.labels import Decided, Labels
from tagfield.row_sets import distinct, without
from tagfield.store.catalog import Catalog
from tagfield.store.records import Source, State
from tagfield.store.vocabulary import Vocabulary

MOST_UNUSED = 2000
"""With more unused keywords than this, as in a thesaurus, the model leaves them all aside."""
_MOST_ATTENDED = 200
_TABLES = "keywords", "done", "held_out", "splits"


class LabelGatherer:
    """Gives the very same arrays for as long as they hold, which `Labels.carried` goes by."""

    def __init__(self) -> None:
        self._carried = Carried()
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
        kept, vocabulary = self._carried, catalog.vocabulary
        count, files = kept.same("count", len(ready)), kept.same("files", tuple(inherited))
        modelled = kept.same("modelled", tuple(self.modelled(catalog)))
        named, done, held_out, splits = map(catalog.revision_of, _TABLES)
        stored = {
            k: kept.get(
                k,
                (catalog.revision_of(k), count, files),
                partial(_stored, catalog, k, count, files),
            )
            for k in modelled
        }
        tree = kept.get("tree", (named, modelled), lambda: _Tree(vocabulary, modelled))
        scope, scopes = kept.get(
            "scopes", (done, count, files), lambda: _scopes(catalog, count, files)
        )

        def trainable() -> Bools:
            own = ready & ~catalog.set_apart(count)
            return np.concatenate([own, *(theirs.trainable for theirs in files)])

        labels = Labels(
            stored | tree.implied(stored),
            scope,
            scopes,
            kept.get("trainable", (ready, held_out, splits, files), trainable),
            tree.relatives,
            groups=tree.groups,
            inherited=len(scope) - count,
        )
        return kept.revised("labels", labels.after)


def _stored(catalog: Catalog, keyword: int, count: int, inherited: Sequence[Labels]) -> Decided:
    """Pictures from `count` on were found after the vectors were last gathered."""
    about = partial(catalog.decisions.about, keyword)
    rejected = about(State.REJECTED)
    accepted = without(about(Source.BULK), rejected)
    groups = without(about(State.CONFIRMED), accepted), rejected, accepted
    decided, start = [rows[: rows.searchsorted(count)] for rows in groups], count
    for theirs in inherited:
        if keyword in theirs.decided:
            pairs = zip(decided, theirs.decided[keyword], strict=True)
            decided = [np.append(own, start + rows) for own, rows in pairs]
        start += len(theirs.scope)
    return Decided(*decided)


def _scopes(
    catalog: Catalog, count: int, inherited: Sequence[Labels]
) -> tuple[Ints, list[frozenset[int]]]:
    """`Labels.scope` and `Labels.scopes`."""
    marks = catalog.done.codes(count)
    is_used = np.zeros(len(catalog.done.book.values) + 1, bool)
    is_used[0] = is_used[marks] = True
    ids = np.array([0, *(mark[0] for mark in catalog.done.book.values)])
    used = distinct(ids[is_used])
    scope = used.searchsorted(ids).astype(np.int32).take(marks)
    scopes = [frozenset(), *(catalog.scopes[each] for each in used[1:].tolist())]
    for theirs in inherited:
        scope = np.append(scope, np.where(theirs.scope, len(scopes) + theirs.scope, 0))
        scopes += theirs.scopes
    return scope, scopes


class _Tree:
    """The hierarchy among some keywords."""

    def __init__(self, vocabulary: Vocabulary, keywords: Sequence[int]) -> None:
        self._carried = Carried()
        self._above = above = {keyword: vocabulary.ancestors(keyword) for keyword in keywords}
        self._below = below = {keyword: list[int]() for keyword in keywords}
        for keyword in keywords:
            for ancestor in above[keyword]:
                below[ancestor].append(keyword)
        self.relatives = {k: frozenset(above[k] + below[k]) for k in above if above[k] or below[k]}
        self.groups = {
            k: np.array([child for child in vocabulary.children(k) if child in above])
            for k in keywords
            if vocabulary[k].one_of and below[k]
        }

    def implied(self, stored: Mapping[int, Decided]) -> dict[int, Decided]:
        """For each keyword that has relatives, its decisions with those that theirs imply."""
        denied = {keyword: stored[keyword].rejected for keyword in self.relatives}
        for group, children in self.groups.items():
            inputs = tuple(stored[k] for k in self._below[group])
            rivalled = partial(self._denied, children.tolist(), stored)
            denied |= self._carried.get(("denied", group), inputs, rivalled)
        implied = {}
        for keyword in self.relatives:
            downward = [stored[k] for k in (keyword, *self._below[keyword])]
            upward = [denied[k] for k in (keyword, *self._above[keyword])]
            find = partial(_implied, downward, upward)
            implied[keyword] = self._carried.get(keyword, (*downward, *upward), find)
        return implied

    def _denied(self, children: list[int], stored: Mapping[int, Decided]) -> dict[int, Ints]:
        """Where each child of a group is rejected, itself or by the confirmation of a rival."""
        held = {c: _union([stored[k].confirmed for k in (c, *self._below[c])]) for c in children}
        taken = _union(list(held.values()))
        return {c: _union([stored[c].rejected, without(taken, held[c])]) for c in children}


def _implied(downward: list[Decided], upward: list[Ints]) -> Decided:
    """A keyword is confirmed with any keyword below it, and rejected with any above it."""
    confirmed = _union([each.confirmed for each in downward])
    accepted = without(_union([each.accepted for each in downward]), confirmed)
    return Decided(confirmed, without(_union(upward), _union([confirmed, accepted])), accepted)


def _union(groups: list[Ints]) -> Ints:
    filled = [rows for rows in groups if len(rows)] or [np.empty(0, np.int64)]
    return filled[0] if len(filled) == 1 else distinct(np.concatenate(filled))
