"""Learning how far each keyword carries, and when to learn it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.context.channels import KINDS
from tagfield.models.context.reach import OWN, Reach, levelled
from tagfield.models.context.sampling import Unseen, keyword_sample, scored_together
from tagfield.models.context.selection import restrained
from tagfield.models.context.trials import Trials, keyword_share, keyword_trials
from tagfield.models.field import Evidence
from tagfield.models.surroundings import LINES
from tagfield.progress import Progress

_NEW_SHARE = 0.05
_LAPSE = 0.5
"""For a keyword that goes wholly by its neighbours. Projects end and people move, and no decision
can tell of a time beyond them all, so this is not fitted: it is even odds."""
_REFIT_SHARE = 0.15
"""A reach is fitted again once the keyword's decisions, or the done pictures, change by this."""


@dataclass(frozen=True)
class Carry:
    """One keyword's, as of its last training. Its edges follow the decisions without any."""

    reach: Reach
    share: float
    stamp: int
    lifts: Floats
    """(1 + kinds,) How far its looks, then each kind, set its pictures above the others."""
    counts: Ints
    """Its decisions and the done pictures, when the reach was fitted."""
    surroundings: int = 0
    """Their stamp at that time."""
    lapse: float = 0.0
    """The chance that it is out of use at a time that is far from all its decisions."""

    @classmethod
    def untaught(cls, shared: Reach) -> Self:
        reach = replace(shared, looks=1.0, shift=0.0)
        return cls(reach, _NEW_SHARE, 0, np.zeros(1 + len(KINDS)), np.zeros(2, np.int64))

    @classmethod
    def fit(
        cls, shared: Reach, trials: Trials, evidence: Evidence, keyword: int, unseen: Unseen
    ) -> "Carry":
        reach = restrained(shared.fitted(trials, OWN), trials, evidence, keyword, unseen)
        stamp = evidence.voters.surroundings.stamp(keyword)
        lifts = reach.lifts(trials)
        by_edges = lifts[1 : 1 + len(LINES)].sum() / max(lifts.sum(), 1e-9)
        lapse = _LAPSE * float(by_edges) * trials.compared
        return cls(reach, 0, 0, lifts, _counts(evidence, keyword), stamp, lapse)

    @cached_property
    def figures(self) -> Floats:
        """The channels' weights, then the share, the looks, the shift and the lapse."""
        reach = self.reach
        return np.array([*reach.weights, self.share, reach.looks, reach.shift, self.lapse], "f")

    def serves(self, evidence: Evidence, keyword: int) -> bool:
        """Whether so little has changed that a new fit would come out much the same."""
        moved = abs(_counts(evidence, keyword) - self.counts) > _REFIT_SHARE * self.counts
        return not moved.any() and self.surroundings == evidence.voters.surroundings.stamp(keyword)

    def following(self, evidence: Evidence, keyword: int) -> Self:
        share = keyword_share(evidence.labels, keyword)
        return replace(self, share=share, stamp=wanted_stamp(evidence, keyword))


def wanted_stamp(evidence: Evidence, keyword: int) -> int:
    """0 for a keyword that was never decided: mentioned or not, it has nothing to learn."""
    return evidence.context_stamp(keyword) if evidence.voters.in_use(np.array(keyword)) else 0


def trials_of(
    evidence: Evidence, keywords: Sequence[int], unseen: Unseen, usual: float, progress: Progress
) -> Mapping[int, Trials]:
    if not keywords:
        return {}
    samples = {keyword: keyword_sample(evidence, keyword) for keyword in keywords}
    alone, trials = scored_together(evidence, samples, unseen, progress), {}
    for at, (keyword, sample) in enumerate(samples.items()):
        progress("Learning how far keywords carry", at, len(samples))
        trials[keyword] = levelled(keyword_trials(evidence, keyword, sample, alone[keyword], usual))
    return trials


def _counts(evidence: Evidence, keyword: int) -> Ints:
    labels = evidence.labels
    return np.array([sum(map(len, labels.examples(keyword))), labels.scope_sizes.sum()])
