"""`classic` features and all their distances, against the same recipe written plainly.

    python -m benchmarks.classic COREL5K [--pictures N]

Both sides decode the files, learn a codebook and describe the same patches with as many words.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise

from tagfield.arrays import Floats, Pixels
from tagfield.features import classic
from tagfield.features.classic import gist, sift, words
from tagfield.features.distances import FeatureSpace
from tagfield.features.kinds import Classic
from tagfield.imaging.decode import read_image
from tagfield.runtime.parallel import in_parallel
from tagfield_datasets.corel5k import load_corel5k

CODEBOOK_PICTURES = 300


def tagfield(paths: list[Path]) -> None:
    sample = [read_image(path, classic.SIDE) for path in paths[:CODEBOOK_PICTURES]]
    codebook = classic.learn_codebook(sample, seed=0)
    vectors = in_parallel(
        lambda path: classic.describe(read_image(path, classic.SIDE), codebook), paths
    )
    rows = np.arange(len(paths))
    FeatureSpace(np.array(vectors), Classic.blocks).distances(rows, rows)


def plain(paths: list[Path]) -> None:
    pictures = [np.asarray(Image.open(path).convert("RGB")) for path in paths]
    random = np.random.default_rng(0)
    sample = np.vstack([random.choice(plain_sift(p), 200) for p in pictures[:CODEBOOK_PICTURES]])
    count = min(words.WORDS, len(sample) // 20)
    clustering = KMeans(count, init="random", n_init=1, max_iter=10, random_state=0).fit(sample)
    pairwise.euclidean_distances(np.array([plain_gist(pixels) for pixels in pictures]))
    for space in (None, cv2.COLOR_RGB2Lab, cv2.COLOR_RGB2HSV):
        pairwise.manhattan_distances(np.array([plain_colours(p, space) for p in pictures]))
    bags = [plain_bag(plain_sift(pixels), clustering.cluster_centers_) for pixels in pictures]
    pairwise.additive_chi2_kernel(np.array(bags))


def plain_gist(pixels: Pixels) -> Floats:
    energies = []
    for channel in cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)):
        responses = np.fft.ifft2(np.fft.fft2(gist.whitened(channel)) * gist.gabor_filters())
        inside = np.abs(responses)[..., gist.MARGIN : -gist.MARGIN, gist.MARGIN : -gist.MARGIN]
        energies.append(inside.reshape(-1, 4, 16, 4, 16).mean(axis=(2, 4)))
    return np.sqrt(energies).ravel()


def plain_colours(pixels: Pixels, space: int | None) -> Floats:
    channels = pixels if space is None else cv2.cvtColor(pixels, space)
    roots = np.sqrt(cv2.calcHist([channels], [0, 1, 2], None, [8] * 3, [0, 256] * 3)).ravel()
    return roots / roots.sum()


def plain_sift(pixels: Pixels) -> Floats:
    height, width, _ = pixels.shape
    # OpenCV's cells are 1.5 times as wide as a keypoint's size.
    grid = [
        cv2.KeyPoint(x, y, cell / 1.5, 0)
        for cell in sift.CELLS
        for y in range(2 * cell, height - 2 * cell + 1, cell)
        for x in range(2 * cell, width - 2 * cell + 1, cell)
    ]
    _, descriptors = cv2.SIFT.create().compute(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), grid)
    return np.sqrt(descriptors / (descriptors.sum(axis=1, keepdims=True) + 1e-9))


def plain_bag(descriptors: Floats, centres: Floats) -> Floats:
    similarities = pairwise.cosine_similarity(descriptors, centres)
    nearest = np.argsort(-similarities, axis=1)[:, : words.NEAREST]
    votes = np.take_along_axis(similarities, nearest, axis=1) / 2 ** np.arange(words.NEAREST)
    return np.bincount(nearest.ravel(), votes.ravel(), len(centres)) / votes.sum()


def timed(work: Callable[[list[Path]], None], paths: list[Path]) -> float:
    work(paths[:3])  # Compiling and loading libraries are paid once, not for each collection.
    clock, processor = time.perf_counter(), time.process_time()
    work(paths)
    clock, processor = time.perf_counter() - clock, time.process_time() - processor
    print(f"{work.__name__:10}{clock:7.1f} s ({processor:.1f} s of processor time)", flush=True)
    return clock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--pictures", type=int, help="use only this many")
    arguments = parser.parse_args()
    collection = load_corel5k(arguments.directory)
    paths = [collection.root / name for name in collection.pictures[: arguments.pictures]]
    ours, baseline = timed(tagfield, paths), timed(plain, paths)
    print(f"{len(paths):,} pictures: {baseline / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
