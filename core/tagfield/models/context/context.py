"""What the other pictures and a picture's own words add to a model that judges it alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.context.channels import KINDS, MENTION, of_kind
from tagfield.models.context.links import find_links, log_ratios, pair_distances, tally
from tagfield.models.context.reach import OWN, SHARED, Reach, levelled, pooled
from tagfield.models.context.selection import restrained
from tagfield.models.context.trials import Trials, Unseen, keyword_share, keyword_trials
from tagfield.models.field import Evidence, Potentials
from tagfield.models.labels import scramble
from tagfield.progress import Progress

SPREAD = "spread"
"""The site part that holds `Reach.shift`."""

_MOST_POOLED = 400
"""Keywords whose trials fit the project's prior."""
_NEW_SHARE = 0.05


class PictureEdge(NamedTuple):
    picture: int
    on: bool
    parts: dict[str, float]
    """By kind."""

    @property
    def value(self) -> float:
        return sum(self.parts.values())


@dataclass(frozen=True)
class Carry:
    """One keyword's, as of its last training."""

    reach: Reach
    share: float
    stamp: int
    lifts: Floats
    """(1 + kinds,) How far its looks, then each kind, set its pictures above the others."""


@dataclass(frozen=True)
class Context:
    shared: Reach
    usual: float
    """The mean distance between two pictures' vectors."""
    carries: dict[int, Carry] = field(default_factory=dict)

    @classmethod
    def fit(cls, evidence: Evidence, unseen: Unseen, progress: Progress) -> Self:
        labels, lines = evidence.labels, evidence.voters.surroundings.lines
        sample = evidence.rows[np.argsort(scramble(evidence.rows))[:500]]
        usual = pair_distances(evidence, sample, np.roll(sample, 1)).sum() / max(len(sample), 1)
        context = cls(Reach.shipped(lines), float(usual) or 1.0)
        taught = [k for k in labels.keywords.tolist() if len(labels.positives(k)) > 1]
        taught.sort(key=lambda keyword: -len(labels.positives(keyword)))
        trials = {}
        for at, keyword in enumerate(taught := taught[:_MOST_POOLED]):
            progress("Learning how far keywords carry", at, len(taught))
            trials[keyword] = context._trials(evidence, keyword, unseen)
        if trials:
            shared = context.shared.fitted(pooled(list(trials.values())), SHARED)
            context = replace(context, shared=shared)
        return context.retrained(evidence, labels.keywords.tolist(), unseen, trials)

    def stale(self, evidence: Evidence, keyword: int) -> bool:
        return self.stamp(keyword) != _wanted(evidence, keyword)

    def stamp(self, keyword: int) -> int:
        return self.carries[keyword].stamp if keyword in self.carries else 0

    def retrained(
        self,
        evidence: Evidence,
        keywords: Sequence[int],
        unseen: Unseen,
        made: dict[int, Trials] | None = None,
    ) -> Self:
        carries, labels = dict(self.carries), evidence.labels
        for keyword in keywords:
            reach, lifts = self._untaught.reach, self._untaught.lifts
            if len(labels.positives(keyword)):
                trials = (made or {}).get(keyword) or self._trials(evidence, keyword, unseen)
                reach = self.shared.fitted(trials, OWN)
                reach = restrained(reach, trials, evidence, keyword, unseen)
                lifts = reach.lifts(trials)
            carries[keyword] = Carry(
                reach, keyword_share(labels, keyword), _wanted(evidence, keyword), lifts
            )
        return replace(self, carries=carries)

    def carry(self, keyword: int) -> Carry:
        return self.carries.get(keyword) or self._untaught

    def joined(self, alone: Potentials, evidence: Evidence, rows: Ints) -> Potentials:
        """`alone` with a part for each kind. Neighbours are decided, so edges act as sites."""
        if (surroundings := evidence.surroundings) is None:
            return alone
        keywords = alone.keywords
        weights, share, looks, shift = self._table(keywords)
        sites = {name: part * looks for name, part in alone.sites.items()}
        sites["prior"] += (1 - looks) * scipy.special.logit(share)
        sites[SPREAD] = np.broadcast_to(shift, (len(rows), len(keywords)))
        if surroundings.mentions:
            found = surroundings.mentions.on(rows, keywords)
            sites[MENTION] = (found * weights[of_kind(MENTION), None]).sum(axis=0)
        in_use = evidence.voters.in_use(keywords)
        for kind in surroundings.lines:
            own = weights[of_kind(kind)]
            if len(at := np.flatnonzero(in_use & own.any(axis=0))):
                links = find_links(evidence, kind, rows, keywords[at], self.usual)
                said = log_ratios(tally(kind, links, len(rows), len(at)), share[at])
                sites[kind] = np.zeros((len(rows), len(keywords)), np.float32)
                sites[kind][:, at] = np.einsum("scrk,ck->rk", said, own[:, at])
        edges = {}
        for name, each in alone.edges.items():
            factor = looks[keywords.searchsorted(each.site)]
            edges[name] = replace(each, on=each.on * factor, off=each.off * factor)
        return Potentials(keywords, sites, edges)

    def edges(self, evidence: Evidence, row: int, keyword: int) -> list[PictureEdge]:
        """`joined`'s parts for the kinds of edge, shared out among the neighbours by strength."""
        rows, keywords = np.array([row]), np.array([keyword])
        weights, share, _, _ = self._table(keywords)
        parts: defaultdict[tuple[int, bool], dict[str, float]] = defaultdict(dict)
        for kind in evidence.voters.surroundings.lines if evidence.voters.in_use(keywords) else ():
            links = find_links(evidence, kind, rows, keywords, self.usual)
            totals = tally(kind, links, 1, 1)
            rates = (log_ratios(totals, share) / totals.clip(min=1e-30))[..., 0, 0]
            for each in links:
                votes = each.votes[each.voter, 0]
                values = (each.strength * rates[(votes < 0) * 1]) @ weights[of_kind(kind), 0]
                for at in np.flatnonzero(votes * values):
                    parts[int(each.picture[at]), bool(votes[at] > 0)][kind] = float(values[at])
        edges = [PictureEdge(picture, on, values) for (picture, on), values in parts.items()]
        return sorted(edges, key=lambda edge: -abs(edge.value))

    @cached_property
    def _untaught(self) -> Carry:
        reach = replace(self.shared, looks=1.0, shift=0.0)
        return Carry(reach, _NEW_SHARE, 0, np.zeros(1 + len(KINDS)))

    def _trials(self, evidence: Evidence, keyword: int, unseen: Unseen) -> Trials:
        return levelled(keyword_trials(evidence, keyword, unseen, self.usual))

    def _table(self, keywords: Ints) -> tuple[Floats, Floats, Floats, Floats]:
        """The weights (channels, keywords), and the shares, looks and shifts (keywords,)."""
        carries = map(self.carry, keywords.tolist())
        rows = [(*c.reach.weights, c.share, c.reach.looks, c.reach.shift) for c in carries]
        table = np.array(rows, np.float32).reshape(len(keywords), len(self.shared.strengths) + 3).T
        return table[:-3], table[-3], table[-2], table[-1]


def _wanted(evidence: Evidence, keyword: int) -> int:
    """0 for a keyword that was never decided: mentioned or not, it has nothing to learn."""
    return evidence.context_stamp(keyword) if evidence.voters.in_use(np.array(keyword)) else 0
