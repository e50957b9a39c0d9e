"""Grouping a picture's patch tokens into regions."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from tagfield.arrays import Floats, Ints


def ward_groups(tokens: Floats, count: int) -> Ints:
    """(tokens,) Each one's group among exactly `count`, by Ward 1963 on their directions.

    It needs no start, and leaves a small thing that is unlike the rest a group of its own.
    """
    units = tokens / np.linalg.norm(tokens, axis=1, keepdims=True)
    distances = np.sqrt((2 - 2 * units @ units.T).clip(min=0))
    merges = linkage(squareform(distances, checks=False), "ward")[: len(tokens) - count, :2]
    # SciPy's own cuts give fewer groups where distances tie, as they do on a flat picture.
    roots = np.arange(len(tokens) + len(merges))
    for step, (first, second) in reversed(list(enumerate(merges.astype(int).tolist()))):
        roots[first] = roots[second] = roots[len(tokens) + step]
    return np.unique(roots[: len(tokens)], return_inverse=True)[1]


def averaging(groups: Ints) -> Floats:
    """(groups, tokens) The matrix that takes each group's mean."""
    members = (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32)
    means: Floats = members / members.sum(axis=1, keepdims=True)
    return means
