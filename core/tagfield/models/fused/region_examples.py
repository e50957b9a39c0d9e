"""Choosing the pictures that a keyword's site over regions learns from, at a bounded cost."""

import zlib
from functools import partial
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Ints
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
from tagfield.models.sampling import shuffled
from tagfield.regions import Spot
from tagfield.row_sets import first_where, is_among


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
        labels, spots, ready = (
            evidence.labels,
            evidence.spots.get(keyword, {}),
            evidence.regions.ready,
        )
        inputs = labels.examples(keyword), ready
        positives, rejected = labels.carried.get(
            ("region examples", keyword),
            inputs,
            lambda: [shuffled(rows[ready[rows]]) for rows in labels.examples(keyword)],
        )
        negatives = labels.carried.get(
            ("region negatives", keyword),
            (*inputs, labels.is_done, labels.scopes),
            partial(_undecided, evidence, keyword, is_done=True, most=REGION_SEARCHED),
        )
        if spots:
            positives = positives[np.argsort(~np.isin(positives, list(spots)), kind="stable")]
        lacking = max(1 - labels.done_for(keyword) * STAND_INS_PER_DONE / STAND_INS, 0)
        if most := int(lacking * (REGION_RANDOM + REGION_HARD)):
            negatives = np.append(
                negatives, _undecided(evidence, keyword, is_done=False, most=most)
            )
        positives, rejected = positives[:REGION_POSITIVES], rejected[:REGION_REJECTED]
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


def _undecided(evidence: Evidence, keyword: int, is_done: bool, most: int) -> Ints:
    """The first pictures in the pool that have regions, and are done for the keyword or are not."""
    labels, regions = evidence.labels, evidence.regions
    covers = labels.covers[:, labels.column(keyword)]

    def serves(rows: Ints) -> Bools:
        assert regions is not None
        decided = np.any([is_among(rows, each) for each in labels.decided[keyword]], axis=0)
        flags: Bools = regions.ready[rows] & (covers[labels.scope[rows]] == is_done) & ~decided
        return flags

    if is_done:
        return first_where(labels.done, serves, min(most, labels.done_for(keyword)))
    return first_where(labels.pool, serves, most)
