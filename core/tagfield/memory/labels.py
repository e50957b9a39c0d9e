"""The decisions as the arrays that models take."""

from functools import reduce

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.models.labels import Decided, Labels
from tagfield.store.catalog import Catalog
from tagfield.store.records import Source, State


class LabelGatherer:
    """Keeps each keyword's arrays until its decisions change."""

    def __init__(self) -> None:
        self._stored: dict[int, tuple[tuple[int, int], Decided]] = {}

    def gather(self, catalog: Catalog, ready: Bools) -> Labels:
        vocabulary, count = catalog.vocabulary, len(ready)
        stored = {k: self._decided(catalog, k, count) for k in vocabulary.ids()}
        decided, relatives = dict(stored), {}
        for keyword in stored:
            above, below = vocabulary.ancestors(keyword), vocabulary.descendants(keyword)
            if above or below:
                relatives[keyword] = frozenset(above + below)
                decided[keyword] = _implied(
                    [stored[k] for k in (keyword, *below)], [stored[k] for k in (keyword, *above)]
                )
        done = np.fromiter(catalog.done, np.int64)
        used, scope_of_done = np.unique(
            np.fromiter(catalog.done.values(), int), return_inverse=True
        )
        scope = np.zeros(count, np.int64)
        scope[done[done < count]] = 1 + scope_of_done[done < count]
        scopes = [frozenset[int](), *(catalog.scopes[each] for each in used.tolist())]
        trainable = ready.copy()
        trainable[[picture for picture in catalog.held_out if picture < count]] = False
        return Labels(decided, scope, scopes, trainable, relatives)

    def _decided(self, catalog: Catalog, keyword: int, count: int) -> Decided:
        """Pictures from `count` on were found after the vectors were last gathered."""
        inputs, kept = (catalog.revision_of(keyword), count), self._stored.get(keyword)
        if kept is None or kept[0] != inputs:
            groups: tuple[list[int], ...] = ([], [], [])
            for picture, (state, source, _, _) in catalog.decisions_about(keyword).items():
                if picture < count:
                    group = 1 if state == State.REJECTED else 2 if source == Source.BULK else 0
                    groups[group].append(picture)
            decided = Decided(*(np.array(sorted(group), np.int64) for group in groups))
            kept = self._stored[keyword] = inputs, decided
        return kept[1]


def _implied(downward: list[Decided], upward: list[Decided]) -> Decided:
    """A keyword is confirmed with any keyword below it, and rejected with any above it."""

    def union(groups: list[Ints]) -> Ints:
        return reduce(np.union1d, groups)

    confirmed = union([each.confirmed for each in downward])
    accepted = np.setdiff1d(union([each.accepted for each in downward]), confirmed)
    rejected = np.setdiff1d(union([each.rejected for each in upward]), union([confirmed, accepted]))
    return Decided(confirmed, rejected, accepted)
