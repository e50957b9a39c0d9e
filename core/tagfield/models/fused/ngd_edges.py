"""Edges from how often keywords meet: the NGD of Tian 2017, for a few neighbours each."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Edges
from tagfield.models.fused.constants import FRIENDS, LEAST_PULL, STRANGERS
from tagfield.models.graph import cooccurrence
from tagfield.models.labels import Labels
from tagfield.models.ngd import edge_potential, normalised_google_distance


@dataclass(frozen=True)
class NgdEdges:
    site: Ints
    neighbour: Ints
    counts: Floats
    """(3, edges) Pictures with the site's keyword, with the neighbour's, and with both."""
    pictures: int
    complete_share: float
    """The share of them that are done. Only those show that two keywords avoid each other."""
    counted: Labels | None = None
    """If given, a picture's own keywords among these are taken out of the counts for it."""

    @classmethod
    def fit(cls, labels: Labels) -> Self:
        together = cooccurrence(labels)
        keyworded = np.diff(labels.present.indptr) > 0
        share = float((labels.scope[keyworded] > 0).mean()) if together.pictures else 0.0
        used = np.flatnonzero(together.counts)
        ends, counts = [np.empty((2, 0), np.int64)], [np.empty((3, 0), np.float32)]
        for column in used.tolist():
            keyword = int(together.keywords[column])
            both = together.pairs[[column]].toarray()[0, used]
            each = np.stack(
                [np.full(len(used), together.counts[column]), together.counts[used], both]
            )
            pull = _pull(each, together.pictures, share)
            family = [keyword, *labels.relatives.get(keyword, ())]
            pull[np.isin(together.keywords[used], family)] = 0
            order = np.argsort(pull, kind="stable")
            near, far = order[::-1][:FRIENDS], order[:STRANGERS]
            kept = np.concatenate([near[pull[near] > LEAST_PULL], far[pull[far] < -LEAST_PULL]])
            ends.append(np.stack([np.full(len(kept), keyword), together.keywords[used[kept]]]))
            counts.append(each[:, kept].astype(np.float32))
        site, neighbour = np.concatenate(ends, axis=1)
        return cls(site, neighbour, np.concatenate(counts, axis=1), together.pictures, share)

    def out_of_fold(self, labels: Labels) -> Self:
        """For edges that were fitted on these very labels."""
        return replace(self, counted=labels)

    def edges(self, labels: Labels, rows: Ints, keywords: Ints) -> Edges:
        """On: -log NGD. Off: the log of how often the site's keyword goes without the neighbour."""
        alive = np.isin(self.site, keywords) & np.isin(self.neighbour, labels.keywords)
        site, neighbour, counts = self.site[alive], self.neighbour[alive], self.counts[:, alive]
        on, off = (values[None] for values in self._values(counts))
        if taught := self.counted:
            present = taught.present[rows].toarray() > 0
            has = present[:, taught.keywords.searchsorted(site)]
            picture, edge = np.nonzero(has)
            has_both = present[picture, taught.keywords.searchsorted(neighbour[edge])]
            own = np.stack([np.ones(len(edge), bool), has_both, has_both])
            # `repeat` would keep the interpreter's lock.
            on, off = (np.broadcast_to(each, has.shape).copy() for each in (on, off))
            on[picture, edge], off[picture, edge] = self._values(counts[:, edge] - own)
        return Edges(site, neighbour, on, off)

    def _values(self, counts: Floats) -> tuple[Floats, Floats]:
        first, _, both = counts
        pull = _pull(counts, self.pictures, self.complete_share)
        return pull.astype(np.float32), np.log1p(-both / (first + 2)).astype(np.float32)


def _pull(counts: Floats, pictures: int, complete_share: float) -> Floats:
    """Tian 2017, eq. 10 and 11. One meeting is half the evidence of many."""
    first, second, both = counts.astype(np.float64)
    distance = normalised_google_distance(both, first.clip(min=1), second.clip(min=1), pictures + 1)
    pull = edge_potential(distance, complete_share * first * second / max(pictures, 1))
    return np.where(pull > 0, pull * both / (both + 1), pull)
