"""Where each keyword stands on the concept graph, and which community it belongs to.

A keyword that has a place keeps it, and newcomers settle among the rest. That, and room for every
node, is what general graph layouts lack. Lengths are in units of the smallest node's room.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tagfield.arrays import Bools, Floats, Ints
from tagfield.runtime.compiled import compiled

LONER = -1
"""The community of a keyword without an edge."""

_TIES = 5
"""How many of its closest keywords pull on each one."""
_STEPS = 360
_STRAIT = 1.7
"""The extra room between nodes of different communities."""
_FLATTENING = np.array([0.65, 1.5])
"""Gravity is stronger up and down, since windows are wider than they are tall."""
_SQUEEZE = 0.75
"""The share of its room with which a newcomer makes do."""
_SHELF = (5.0, 3.3)
"""Between the columns and the rows of keywords without an edge."""
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True)
class Layout:
    positions: Floats
    """(keywords, 2) NaN for a keyword that has no place yet."""
    communities: Ints
    """(keywords,) Numbered from 0, or `LONER`."""

    @classmethod
    def blank(cls, count: int) -> "Layout":
        return cls(np.full((count, 2), np.nan), np.full(count, LONER))


def rooms(counts: Ints) -> Floats:
    """(keywords,) The radius that each node keeps clear, by how many pictures have it."""
    return 1 + 1.6 * np.sqrt(counts / max(counts.max(initial=0), 20))


def affinities(together: sparse.csr_array, counts: Ints) -> sparse.csr_array:
    """(keywords, keywords) Symmetric: the cosine between each keyword and its closest few."""
    pairs = together.tocoo()
    cosine = pairs.data / np.sqrt(counts[pairs.row] * counts[pairs.col].astype(float))
    order = np.lexsort((pairs.col, -cosine, pairs.row))
    kept = order[np.arange(len(order)) - together.indptr[pairs.row[order]] < _TIES]
    ties = sparse.csr_array((cosine[kept], (pairs.row[kept], pairs.col[kept])), shape=pairs.shape)
    return ties.maximum(ties.T)


def arrange(ties: sparse.csr_array, counts: Ints, before: Layout) -> Layout:
    """Give a place and a community to each keyword that lacks one in `before`."""
    tied = np.diff(ties.indptr) > 0
    communities = before.communities
    if (tied & (communities == LONER)).any():
        communities = _communities(ties, counts, communities)
    positions, placed = before.positions.copy(), ~np.isnan(before.positions[:, 0])
    room = rooms(counts)
    if (tied & ~placed).any():
        at = np.flatnonzero(tied | placed)
        positions[at] = _settled(ties[at][:, at], room[at], communities[at], positions[at])
    _shelve(positions)
    return Layout(positions, communities)


def spread(points: Floats, distance: float) -> Floats:
    """(points, 2) Pushed apart until no two are much nearer than `distance`."""
    points = points + 1e-3 * distance * _sunflower(len(points))
    everyone, room = np.ones(len(points), bool), np.full(len(points), distance / 2)
    for _ in range(60):
        _collide(points, room, np.zeros(len(points), np.int64), everyone)
    return points


def around(centre: Floats, points: Floats, radius: float) -> Floats:
    """(points, 2) Evenly on a circle, each about in the direction in which it lay from `centre`."""
    bearings = np.arctan2(*(points - centre).T[::-1])
    angles = 2 * np.pi * bearings.argsort().argsort() / max(len(points), 1)
    angles += np.angle(np.exp(1j * (bearings - angles)).sum())
    return centre + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _communities(ties: sparse.csr_array, counts: Ints, before: Ints) -> Ints:
    """Louvain's (Blondel 2008), the most used first. Newcomers join those that already exist."""
    import networkx as nx  # Slow to import, and seldom needed.

    # Ties between common keywords count for more, or each rare pair would be a community.
    weight = sparse.diags_array(np.log2(2 + counts))
    graph = nx.from_scipy_sparse_array(weight @ ties @ weight)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    found = nx.community.louvain_communities(graph, resolution=0.8, seed=0)
    groups = [np.array(sorted(g)) for g in found]
    communities = before.copy()
    for group in sorted(groups, key=lambda group: (-counts[group].sum(), group[0])):
        old = before[group] != LONER
        votes = Counter(before[group[old]].tolist()).most_common(1)
        communities[group[~old]] = votes[0][0] if votes else communities.max() + 1
    return communities


def _settled(ties: sparse.csr_array, room: Floats, communities: Ints, before: Floats) -> Floats:
    free = np.isnan(before[:, 0])
    _, community = np.unique(communities, return_inverse=True)
    points = np.where(free[:, None], _starts(ties, room, community, before), before)
    pairs = ties.tocoo()
    shares = pairs.data / ties.sum(axis=1)[pairs.row]
    pulls = shares * np.where(community[pairs.row] == community[pairs.col], 1, 0.12)
    springs = sparse.csr_array((pulls, (pairs.row, pairs.col)), shape=ties.shape)
    stiffness = springs.sum(axis=1)[:, None]
    for heat in np.linspace(1, 0, _STEPS) ** 2:
        centres = _means(points, community)[community]
        pull = 0.12 * (springs @ points - stiffness * points)
        pull += 0.02 * room[:, None] ** 2 * (centres - points)
        pull += 3 * _FLATTENING * (points.mean(axis=0) - centres) / (len(points) + 150)
        points[free] += heat * pull[free]
        _collide(points, room, community, free)
    if not free.all():
        for node in np.flatnonzero(free).tolist():
            points[node] = _nearest_gap(points, room, node)
    return points


def _nearest_gap(points: Floats, room: Floats, node: int) -> Floats:
    """Nodes that have a place do not make way, so a newcomer may have to look further out."""
    from scipy.spatial.distance import cdist  # Slow to import, and seldom needed.

    others, spots = np.delete(np.arange(len(points)), node), points[[node]]
    for reach in (4, 12, 36, 108):
        shares = cdist(spots, points[others]) / (room[node] + room[others])
        if (fits := shares.min(axis=1) >= _SQUEEZE).any():
            return spots[fits.argmax()]
        spots = points[node] + reach * _sunflower(600)
    return points[node]


def _starts(ties: sparse.csr_array, room: Floats, community: Ints, before: Floats) -> Floats:
    """Each community as a disc with its largest nodes in the middle, near those it has ties to."""
    import networkx as nx  # Slow to import, and seldom needed.

    members = sparse.csr_array((np.ones(len(room)), (community, np.arange(len(room)))))
    radii = 1.2 * np.sqrt(members @ room**2)
    between = np.sqrt((members @ ties @ members.T).toarray())
    sketch = nx.spring_layout(nx.from_numpy_array(between / between.max()), seed=0)
    centres = np.array(list(sketch.values())) * np.linalg.norm(radii) * 0.6 / _FLATTENING
    placed = ~np.isnan(before[:, 0])
    anchored = np.bincount(community[placed], minlength=len(radii)) > 0
    centres[anchored] = _means(before[placed], community[placed])[np.flatnonzero(anchored)]
    for _ in range(100):
        _collide(centres, radii, np.arange(len(radii)), ~anchored)
    starts = centres[community]
    for each, radius in enumerate(radii):
        at = np.flatnonzero(community == each)
        starts[at[np.argsort(-room[at], kind="stable")]] += radius * _sunflower(len(at))
    return starts


def _shelve(positions: Floats) -> None:
    """Keywords without an edge wait in rows under the rest."""
    waiting = np.isnan(positions[:, 0])
    (left, _), (right, bottom) = np.zeros((2, 2))
    if not waiting.all():
        left = positions[~waiting, 0].min()
        right, bottom = positions[~waiting].max(axis=0)
    across, down = _SHELF
    columns = int(max(1.5 * (right - left) / across, np.sqrt(waiting.sum()), 3))
    row, column = np.divmod(np.arange(waiting.sum()), columns)
    middle = (min(columns, waiting.sum()) - 1) / 2
    positions[waiting, 0] = (left + right) / 2 + (column - middle) * across
    positions[waiting, 1] = bottom + 2.6 * _STRAIT + row * down


def _means(points: Floats, groups: Ints) -> Floats:
    sums = np.stack([np.bincount(groups, axis) for axis in points.T], axis=1)
    means: Floats = sums / np.bincount(groups).clip(min=1)[:, None]
    return means


def _sunflower(count: int) -> Floats:
    """(count, 2) Evenly over the unit disc, from the middle outwards."""
    turns = np.arange(count)
    spots = np.sqrt((turns + 0.5) / max(count, 1)) * np.exp(1j * _GOLDEN_ANGLE * turns)
    return np.stack([spots.real, spots.imag], axis=1)


def _collide(points: Floats, room: Floats, community: Ints, free: Bools) -> None:
    """Move the free points out of each other's room, the smaller giving way to the larger."""
    # The moves are made together, or the order of the pairs would show as a drift.
    moves, order = np.zeros_like(points), np.argsort(points[:, 0])
    _add_pushes(moves, points, order, room, room.max(initial=0), community, free / room**2)
    points += moves


@compiled()
def _add_pushes(
    moves: Floats,
    points: Floats,
    from_left: Ints,
    room: Floats,
    most_room: float,
    community: Ints,
    yields: Floats,
) -> None:
    for rank, a in enumerate(from_left):
        for b in from_left[rank + 1 :]:
            x, y = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
            if x > room[a] + most_room + _STRAIT:
                break
            least = room[a] + room[b] + _STRAIT * (community[a] != community[b])
            if x * x + y * y < least * least and yields[a] + yields[b] > 0:
                distance = np.sqrt(x * x + y * y) + 1e-9
                push = 0.55 * (least - distance) / distance / (yields[a] + yields[b])
                moves[a, 0] -= x * push * yields[a]
                moves[a, 1] -= y * push * yields[a]
                moves[b, 0] += x * push * yields[b]
                moves[b, 1] += y * push * yields[b]
