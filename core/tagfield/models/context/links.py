"""The edges from a block of pictures to their nearest decided neighbours, and what they say.

In a channel, a picture's neighbours are strengths `yes` and `no` for and against a keyword. Taken
as counts that update a beta prior of one picture's worth around the keyword's share `p`, they move
its log-odds by log(1 + yes / p) - log(1 + no / (1 - p)). Each further neighbour says less.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.context.channels import (
    ALIKE,
    CHANNELS,
    FARTHEST,
    LIKENESS,
    NEIGHBOURS,
    SCREENING,
    of_kind,
)
from tagfield.models.field import Evidence
from tagfield.models.voters import Roll
from tagfield.runtime.compiled import compiled


@dataclass(frozen=True)
class Links:
    """Edges of one kind. Arrays are (edges,) unless they say otherwise."""

    row: Ints
    """Index into the block."""
    picture: Ints
    """The neighbour's row."""
    strength: Floats
    """(edges, the kind's channels)"""
    voter: Ints
    column: Ints
    votes: Ints
    """(voters, 1) for the keyword at `column`, or (voters, keywords). An edge's are at `voter`."""

    def where(self, keep: Bools) -> Self:
        kept = ("row", "picture", "strength", "voter", "column")
        return replace(self, **{name: getattr(self, name)[keep] for name in kept})


def find_links(
    evidence: Evidence, kind: str, rows: Ints, keywords: Ints, usual: float, beyond: float = 0
) -> list[Links]:
    """To done pictures, and to other decided ones. A picture is never its own neighbour.

    `usual` is the usual distance between two pictures' vectors. With `beyond`, the search starts
    at that gap, which takes a line of one axis and one group.
    """
    voters = evidence.voters
    line, channels = voters.surroundings.lines[kind], CHANNELS[of_kind(kind)]
    before = line.rank[rows]
    after = before + 1
    if beyond:
        at = line.points[rows, 0]
        after = line.along.searchsorted(at + beyond)
        before = np.where(before < 0, -1, line.along.searchsorted(at - beyond, "right"))
    reach = np.array([channel.reach for channel in channels], np.float32)
    alike = np.array([channel.alike for channel in channels])
    screening = SCREENING[kind] ** np.arange(NEIGHBOURS[kind], dtype=np.float32)
    limits = NEIGHBOURS[kind], FARTHEST * float(reach.max())

    def link(roll: Roll) -> Links:
        row, column, voter, between, gap = _nearest(
            rows, before, after, *roll[:2], line.order, line.group, line.points, *limits
        )
        picture, strength = line.order[roll.ranks[voter]], 1 / (1 + (gap[:, None] / reach) ** 2)
        strength *= screening[between, None]
        if alike.any() and len(row):
            distance = pair_distances(evidence, rows[row], picture) / usual
            strength[:, alike] *= np.exp(LIKENESS * (ALIKE - distance))[:, None]
        return Links(row, picture, strength, voter, column, roll.votes[:, None])

    found = []
    if len((done := voters.done(kind)).ranks):
        links = link(done)
        pictures, voter = np.unique(links.picture, return_inverse=True)
        found.append(replace(links, voter=voter, votes=voters.done_votes(pictures, keywords)))
    if len((loose := voters.loose(kind, keywords)).ranks):
        found.append(link(loose))
    return found


def tally(kind: str, links: list[Links], rows: int, keywords: int) -> Floats:
    """(2, the kind's channels, rows, keywords) The strengths for, and those against."""
    totals = np.zeros((2, len(CHANNELS[of_kind(kind)]), rows, keywords), np.float32)
    for each in links:
        if each.votes.shape[1] == 1:
            _add_single(totals, each.row, each.strength, each.column, each.votes[each.voter, 0])
        else:
            voters, columns = np.divmod(np.flatnonzero(each.votes >= 0), keywords)
            starts = voters.searchsorted(np.arange(len(each.votes) + 1))
            says = starts, columns, each.votes[voters, columns]
            _add_mostly_against(totals, each.row, each.strength, each.voter, *says)
    return totals


def log_ratios(totals: Floats, share: Floats) -> Floats:
    """What `tally`'s totals add to the log-odds and take from them. `share` is (keywords,)."""
    ratios = np.empty_like(totals)
    np.divide(totals[0], share, out=ratios[0])
    np.divide(totals[1], 1 - share, out=ratios[1])
    ratios += 1
    np.log(ratios, out=ratios)  # Several times as fast as log1p.
    ratios[1] *= -1
    return ratios


def weighted_log_ratios(totals: Floats, share: Floats, weights: Floats) -> Floats:
    """(rows, keywords) The sum of `log_ratios` under `weights` (channels, keywords)."""
    ratios = _ratios(totals, 1 / share, 1 / (1 - share))
    weighted: Floats = np.einsum("crk,ck->rk", np.log(ratios, out=ratios), weights)
    return weighted


def pair_distances(evidence: Evidence, first: Ints, second: Ints) -> Floats:
    """(pairs,) Squared Euclidean, in the first block of features."""
    rows, at = np.unique(np.concatenate([first, second]), return_inverse=True)
    vectors = np.ascontiguousarray(evidence.space.block(evidence.space.names[0], rows), np.float32)
    return _squared_distances(vectors, at[: len(first)], at[len(first) :])


@compiled()
def _nearest(
    rows: Ints,
    before: Ints,
    after: Ints,
    ranks: Ints,
    starts: Ints,
    order: Ints,
    group: Ints,
    points: Floats,
    most: int,
    farthest: float,
) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """For each row and set, up to `most` members below rank `before` and as many from `after` on.

    Returns each edge's index into `rows`, its set, its index into `ranks`, how many members lie
    between its ends, and its gap.
    """
    room = len(rows) * np.minimum(starts[1:] - starts[:-1], 2 * most).sum()
    found, gaps, count = np.empty((4, room), np.int32), np.empty(room, np.float32), 0
    for each in range(len(starts) - 1):
        members = ranks[starts[each] : starts[each + 1]]
        for at in range(len(rows) if len(members) else 0):
            for side in range(2 if before[at] >= 0 else 0):
                first = np.searchsorted(members, after[at] if side else before[at])
                for step in range(most):
                    member = first + step if side else first - 1 - step
                    if not 0 <= member < len(members):
                        break
                    own, other, squared = rows[at], order[members[member]], 0.0
                    if group[own] != group[other]:
                        break
                    for axis in range(points.shape[1]):
                        squared += (points[own, axis] - points[other, axis]) ** 2
                    if squared <= farthest**2:
                        found[0, count], found[1, count], found[3, count] = at, each, step
                        found[2, count], gaps[count] = starts[each] + member, np.sqrt(squared)
                        count += 1
    return found[0, :count], found[1, :count], found[2, :count], found[3, :count], gaps[:count]


@compiled(error_model="numpy")
def _ratios(totals: Floats, per_yes: Floats, per_no: Floats) -> Floats:
    ratios, one = np.empty_like(totals[0]), np.float32(1)
    for channel in range(len(ratios)):
        for row in range(ratios.shape[1]):
            yes, no, ratio = totals[0, channel, row], totals[1, channel, row], ratios[channel, row]
            for at in range(len(ratio)):
                ratio[at] = (one + yes[at] * per_yes[at]) / (one + no[at] * per_no[at])
    return ratios


@compiled()
def _add_single(totals: Floats, row: Ints, strength: Floats, column: Ints, vote: Ints) -> None:
    for edge in range(len(row)):
        for channel in range(strength.shape[1] if vote[edge] else 0):
            totals[int(vote[edge] < 0), channel, row[edge], column[edge]] += strength[edge, channel]


@compiled()
def _add_mostly_against(
    totals: Floats,
    row: Ints,
    strength: Floats,
    voter: Ints,
    starts: Ints,
    columns: Ints,
    votes: Ints,
) -> None:
    """A done picture says no to nearly every keyword, so only the exceptions are visited.

    A voter's are at `starts[voter]` and on in `columns` and `votes`. The edges are in order of row.
    """
    excepted = np.zeros((strength.shape[1], totals.shape[3]))
    whole = np.zeros(strength.shape[1])
    for edge in range(len(row)):
        for channel in range(len(whole)):
            value = strength[edge, channel]
            whole[channel] += value
            for at in range(starts[voter[edge]], starts[voter[edge] + 1]):
                excepted[channel, columns[at]] += value
                totals[0, channel, row[edge], columns[at]] += value * votes[at]
        if edge + 1 == len(row) or row[edge + 1] != row[edge]:
            for channel in range(len(whole)):
                against = totals[1, channel, row[edge]]
                for column in range(len(against)):
                    against[column] += whole[channel] - excepted[channel, column]
            whole.fill(0)
            excepted.fill(0)


@compiled(fastmath=True)
def _squared_distances(vectors: Floats, first: Ints, second: Ints) -> Floats:
    distances = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        a, b, total = vectors[first[pair]], vectors[second[pair]], np.float32(0)
        for axis in range(len(a)):
            total += (a[axis] - b[axis]) ** 2
        distances[pair] = total
    return distances
