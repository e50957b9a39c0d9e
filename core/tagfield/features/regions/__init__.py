"""The `regions` features: the visual words of Tian 2017, one for each region of a picture."""

from collections.abc import Sequence

import numpy as np

from tagfield.arrays import Floats, Pixels
from tagfield.features.distances import Block
from tagfield.features.regions.descriptors import PARTS, describe_regions

SIDE = 128
WORDS = 500

BLOCKS = (Block("regions", WORDS, "chi2"),)

_NEAREST = 8
"""A region votes for this many words. With one, most pictures would have none in common."""
_REGIONS_PER_WORD = 3


def learn_codebook(pictures: Sequence[Pixels], seed: int) -> Floats:
    """(1 + words, 809): the scale of each descriptor value, then the words in that scale.

    Each of the five descriptors gets the same total variance, whatever its size.
    """
    descriptors = np.concatenate([describe_regions(pixels)[0] for pixels in pictures])
    parts = np.split(descriptors.var(axis=0), np.cumsum(list(PARTS.values()))[:-1])
    # The added mean keeps a value that hardly ever varies from being blown up.
    variances = np.concatenate([(part + part.mean()) * len(part) for part in parts])
    scale = 1 / np.sqrt(variances + 1e-6)
    distinct = np.unique((descriptors * scale).round(4), axis=0)
    count = int(np.clip(len(distinct) // _REGIONS_PER_WORD, 1, WORDS))
    from sklearn.cluster import KMeans  # Slow to load, and needed only here.

    clustering = KMeans(count, init="random", n_init=1, max_iter=20, random_state=seed)
    return np.vstack([scale, clustering.fit(distinct).cluster_centers_], dtype=np.float32)


def describe(pixels: Pixels, codebook: Floats) -> Floats:
    """One picture (height, width, 3) as soft counts (`WORDS`,) of visual words, summing to one."""
    descriptors, areas = describe_regions(pixels)
    scale, words = codebook[0], codebook[1:]
    remoteness = (words * words).sum(axis=1) - 2 * (descriptors * scale) @ words.T
    nearest = np.argsort(remoteness, axis=1)[:, :_NEAREST]
    votes = np.outer(np.sqrt(areas), 1 / np.arange(1, nearest.shape[1] + 1))
    return (np.bincount(nearest.ravel(), votes.ravel(), WORDS) / votes.sum()).astype(np.float32)
