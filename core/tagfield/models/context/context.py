"""What the other pictures and a picture's own words add to a model that judges it alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.columns import in_columns
from tagfield.models.context.carries import Carry, trials_of, wanted_stamp
from tagfield.models.context.channels import CHANNELS, MENTION, of_kind
from tagfield.models.context.links import (
    find_links,
    log_ratios,
    pair_distances,
    tally,
    weighted_log_ratios,
)
from tagfield.models.context.reach import SHARED, Reach, pooled
from tagfield.models.context.sampling import Unseen
from tagfield.models.field import Evidence, Potentials
from tagfield.models.sampling import sample
from tagfield.models.surroundings import TIME
from tagfield.progress import Progress, silent
from tagfield.runtime.heap import release_freed
from tagfield.runtime.stopping import stop_if_asked

SPREAD = "spread"
"""The site part that holds `Reach.shift`."""
LAPSE = "lapse"
"""The site part for a picture that was taken long before or after all the decided ones."""

_NEAR = 0.1
"""Remoteness is exp(-the strength of all edges at the longest reach in time), less this."""
_SUREST = 3.0
"""Log-odds beyond which `LAPSE` takes no more, so that it never undoes strong evidence."""
_AT_ONCE = 400
"""Keywords whose trials are held together. The most used that many fit the project's prior."""


class PictureEdge(NamedTuple):
    picture: int
    on: bool
    parts: dict[str, float]
    """By kind."""

    @property
    def value(self) -> float:
        return sum(self.parts.values())


@dataclass(frozen=True)
class Context:
    shared: Reach
    usual: float
    """The mean distance between two pictures' vectors."""
    carries: dict[int, Carry]

    @classmethod
    def fit(cls, evidence: Evidence, unseen: Unseen, progress: Progress) -> Self:
        evidence = evidence.own  # Inherited examples have no neighbours to learn from.
        labels, lines = evidence.labels, evidence.voters.surroundings.lines
        some = sample(evidence.rows, 500)
        usual = pair_distances(evidence, some, np.roll(some, 1)).sum() / max(len(some), 1)
        usual, shared = float(usual) or 1.0, Reach.shipped(lines)
        keywords = sorted(labels.keywords.tolist(), key=lambda k: -len(labels.positives(k)))
        taught = [keyword for keyword in keywords[:_AT_ONCE] if len(labels.positives(keyword))]
        release_freed()
        trials = trials_of(evidence, taught, unseen, usual, progress)
        release_freed()
        if trials:
            shared = shared.fitted(pooled(list(trials.values())), SHARED)
        carries = {k: Carry.fit(shared, own, evidence, k, unseen) for k, own in trials.items()}
        return cls(shared, usual, carries).retrained(evidence, keywords, unseen, progress)

    def stale(self, evidence: Evidence, keyword: int) -> bool:
        return self.stamp(keyword) != wanted_stamp(evidence.own, keyword)

    def stamp(self, keyword: int) -> int:
        return self.carries[keyword].stamp if keyword in self.carries else 0

    def retrained(
        self,
        evidence: Evidence,
        keywords: Sequence[int],
        unseen: Unseen,
        progress: Progress = silent,
    ) -> Self:
        evidence = evidence.own
        taught = {keyword for keyword in keywords if len(evidence.labels.positives(keyword))}
        carries = {k: self.carry(k) if k in taught else self._untaught for k in keywords}
        due = [k for k in sorted(taught) if not carries[k].serves(evidence, k)]
        for start in range(0, len(due), _AT_ONCE):
            made = trials_of(evidence, due[start : start + _AT_ONCE], unseen, self.usual, progress)
            for keyword, trials in made.items():
                carries[keyword] = Carry.fit(self.shared, trials, evidence, keyword, unseen)
        carries = {
            keyword: carry.following(evidence, keyword) for keyword, carry in carries.items()
        }
        return replace(self, carries=self.carries | carries)

    def carry(self, keyword: int) -> Carry:
        return self.carries.get(keyword) or self._untaught

    def joined(self, alone: Potentials, evidence: Evidence, rows: Ints) -> Potentials:
        """`alone` with a part for each kind. Neighbours are decided, so edges act as sites.

        Its edges between keywords must be multiplied by `looks` already.
        """
        if (surroundings := evidence.surroundings) is None:
            return alone
        keywords = alone.keywords
        weights, share, looks, shift, lapses = self._table(keywords)
        sites: dict[str, Floats] = {name: part * looks for name, part in alone.sites.items()}
        sites["prior"] += (1 - looks) * scipy.special.logit(share)
        sites[SPREAD] = np.broadcast_to(shift, (len(rows), len(keywords)))
        if surroundings.mentions:
            found = surroundings.mentions.on(rows, keywords)
            sites[MENTION] = (found * weights[of_kind(MENTION), None]).sum(axis=0)
        in_use = evidence.voters.in_use(keywords)
        remote = np.zeros((len(rows), len(keywords)), np.float32)
        for kind in surroundings.lines:
            stop_if_asked()
            own = weights[of_kind(kind)]
            if len(at := np.flatnonzero(in_use & own.any(axis=0))):
                links = find_links(evidence, kind, rows, keywords[at], self.usual)
                totals = tally(kind, links, len(rows), len(at))
                if kind == TIME:
                    far = np.exp(-totals[0, -1] - totals[1, -1]) - _NEAR
                    remote = in_columns(far, at, len(keywords))
                    remote[surroundings.lines[TIME].rank[rows] < 0] = 0
                said = weighted_log_ratios(totals, share[at], np.ascontiguousarray(own[:, at]))
                sites[kind] = in_columns(said, at, len(keywords))
        if remote.clip(min=0, out=remote).any():
            # A caption that names the keyword shows that it is still in use.
            unwritten = (part for name, part in sites.items() if name != MENTION)
            sites[LAPSE] = _lapsed(sum(unwritten, np.zeros_like(remote)), remote * lapses)
        return Potentials(keywords, sites, alone.edges)

    def looks(self, evidence: Evidence, keywords: Ints) -> Floats | float:
        """(keywords,) What remains of all that the picture itself says."""
        return 1.0 if evidence.surroundings is None else self._table(keywords)[2]

    def edges(self, evidence: Evidence, row: int, keyword: int) -> list[PictureEdge]:
        """`joined`'s parts for the kinds of edge, shared out among the neighbours by strength."""
        rows, keywords = np.array([row]), np.array([keyword])
        weights, share, *_ = self._table(keywords)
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
        return Carry.untaught(self.shared)

    def _table(self, keywords: Ints) -> tuple[Floats, ...]:
        """The weights (channels, keywords), and the rest of `Carry.figures`, each (keywords,)."""
        rows = [self.carry(keyword).figures for keyword in keywords.tolist()]
        table = np.array(rows, np.float32).reshape(len(keywords), len(CHANNELS) + 4).T
        return table[: len(CHANNELS)], *table[len(CHANNELS) :]


def _lapsed(score: Floats, chance: Floats) -> Floats:
    """What takes the log-odds `score` to those of its probability times 1 - `chance`."""
    change: Floats = np.log(1 - chance) - np.log(1 + chance * np.exp(score.clip(max=_SUREST)))
    return change
