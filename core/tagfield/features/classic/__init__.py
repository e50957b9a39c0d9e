"""The `classic` features: the five descriptors of Xiang 2010, section 6.2, and their distances."""

from collections.abc import Sequence

import cv2
import numpy as np

from tagfield.arrays import Floats, Pixels
from tagfield.features.classic.colour import colour_histograms
from tagfield.features.classic.gist import colour_gist
from tagfield.features.classic.sift import dense_sift
from tagfield.features.classic.words import learn_words, word_histogram

SIDE = 192


_PATCHES_PER_PICTURE = 200
"""How many of a picture's SIFT descriptors go towards the codebook."""


def learn_codebook(pictures: Sequence[Pixels], seed: int) -> Floats:
    """The visual words (words, 128) of a collection; a small one gets fewer of them."""
    random = np.random.default_rng(seed)
    samples = [
        random.permutation(dense_sift(_grey(pixels)))[:_PATCHES_PER_PICTURE] for pixels in pictures
    ]
    return learn_words(np.concatenate(samples), seed)


def describe(pixels: Pixels, codebook: Floats) -> Floats:
    """One picture (height, width, 3) as a vector of `Classic.blocks`."""
    words = word_histogram(dense_sift(_grey(pixels)), codebook)
    return np.concatenate([colour_gist(pixels), *colour_histograms(pixels), words])


def _grey(pixels: Pixels) -> Floats:
    return np.asarray(cv2.cvtColor(pixels.astype(np.float32), cv2.COLOR_RGB2GRAY))
