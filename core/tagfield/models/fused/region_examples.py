"""Choosing the pictures that a keyword's site over regions learns from, at a bounded cost."""

import zlib
from functools import partial
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.field import Evidence
from tagfield.models.fused.constants import (
    REGION_HARD,
    REGION_POSITIVES,
    REGION_RANDOM,
    REGION_REJECTED,
    REGION_SEARCHED,
    STAND_INS,
    STAND_INS_PER_DONE,
)
from tagfield.regions import Spot


class RegionCandidates(NamedTuple):
    """All that a keyword's site depends on, as rows."""

    positives: Ints
    rejected: Ints
    negatives: Ints
    """The other ones. Unknown pictures follow them while few pictures are done."""
    spots: dict[int, Spot]

    @classmethod
    def of(cls, evidence: Evidence, keyword: int) -> "RegionCandidates":
        assert evidence.regions is not None
        labels, spots = evidence.labels, evidence.spots.get(keyword, {})
        column, decided = labels.pool_labels(keyword).copy(), labels.decided[keyword]
        column[labels.in_pool(decided.rejected)] = -2
        column[labels.in_pool(decided.accepted)] = 2
        column[~evidence.regions.ready[labels.pool]] = 2
        positives, negatives = labels.pool[column == 1], labels.pool[column == -1][:REGION_SEARCHED]
        if spots:
            positives = positives[np.argsort(~np.isin(positives, list(spots)), kind="stable")]
        done = np.array([keyword in scope for scope in labels.scopes])[labels.scope[labels.pool]]
        lacking = max(1 - done.sum() * STAND_INS_PER_DONE / STAND_INS, 0)
        stand_ins = labels.pool[column == 0][: int(lacking * (REGION_RANDOM + REGION_HARD))]
        positives, negatives = positives[:REGION_POSITIVES], np.append(negatives, stand_ins)
        rejected = labels.pool[column == -2][:REGION_REJECTED]
        pointed = {at: spots[row] for at, row in enumerate(positives.tolist()) if row in spots}
        return cls(positives, rejected, negatives, pointed)

    def stamp(self, evidence: Evidence) -> int:
        """0 where there is nothing to learn."""
        if len(self.positives) == 0 or len(self.rejected) + len(self.negatives) < 3:
            return 0
        stamp = zlib.crc32(repr((self.spots, len(self.positives), len(self.rejected))).encode())
        rows = np.concatenate([self.positives, self.rejected, self.negatives])
        return 1 + zlib.crc32(evidence.contents[rows].tobytes(), stamp)

    def chosen_negatives(self, evidence: Evidence) -> tuple[Ints, Ints]:
        """Random ones; and the rejected with those that, as wholes, are most like the positives."""
        random, rest = (
            np.append(self.negatives, self.rejected)[:REGION_RANDOM],
            self.negatives[REGION_RANDOM:],
        )
        if len(rest) > REGION_HARD:
            vectors = partial(evidence.space.block, evidence.space.names[0])
            toward = vectors(self.positives).mean(axis=0) - vectors(random).mean(axis=0)
            rest = rest[np.argpartition(-(vectors(rest) @ toward), REGION_HARD)[:REGION_HARD]]
        return random, np.setdiff1d(np.append(self.rejected, rest), random)
