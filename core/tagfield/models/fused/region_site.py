"""One keyword's direction among region vectors, learned from whole pictures' labels.

Ridge regression alternates with finding the regions that speak for the keyword. A picture's regions
are always weighed by a direction fitted without it, or a first wrong guess would confirm itself
(the multi-fold training of Cinbis et al. 2014, here in closed form with a fold for each picture).
"""

from dataclasses import dataclass

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.fused.constants import (
    REGION_MEMORY,
    REGION_OFF_CENTRE,
    REGION_PENALTY,
    REGION_POINTED,
    REGION_ROUNDS,
    REGION_SOFTNESS,
)
from tagfield.regions import Spot, cells_under, layout_of, region_vectors
from tagfield.runtime.compiled import compiled


@dataclass(frozen=True)
class Fit:
    direction: Floats
    """(size,) Its length is one over the spread of the region vectors."""
    unseen: Floats
    """(examples,) What `pooled` gives each example when it is left out."""


def fit_direction(records: np.ndarray, labels: Bools, spots: dict[int, Spot]) -> Fit:
    """`spots` are where a person pointed, by position among the examples."""
    codes, scales = records["codes"], records["scales"]
    pointed = {at: _at_spot(records[at], spot) for at, spot in spots.items()}
    handicaps = REGION_OFF_CENTRE * _off_centre(records)
    vectors = _weighted_sums(codes, shares(-handicaps) * scales)
    variance = max(1 - float(np.square(vectors.mean(axis=0)).sum()), 0.01)  # Of unit vectors.
    targets = labels.astype(np.float32)
    targets[list(pointed)] = REGION_POINTED
    directions = np.zeros((1 + len(records), codes.shape[2]), np.float32)
    for left in reversed(range(REGION_ROUNDS)):
        for at, vector in pointed.items():
            vectors[at] = vector
        fitted = ridge(vectors, targets, REGION_PENALTY * variance)
        directions = _scaled(REGION_MEMORY * directions + _scaled(fitted))
        scores = _products(codes, directions[1:]) * scales / variance**0.5
        if left:
            vectors = _weighted_sums(codes, shares(scores - handicaps) * scales)
    directions /= variance**0.5
    # Each left-out direction has an intercept of its own.
    intercepts = (directions[0] - directions[1:]) @ vectors.mean(axis=0)
    return Fit(directions[0].copy(), pooled(scores) + intercepts)


def ridge(vectors: Floats, targets: Floats, penalty: float) -> Floats:
    """(1 + examples, size) The weights beside a free intercept, then those without each example."""
    centred, count = vectors - vectors.mean(axis=0), len(vectors)
    gram = centred @ centred.T
    gram[np.diag_indices(count)] += penalty
    inverse = _inverse(gram)
    duals = inverse @ (targets - targets.mean())
    surprises = duals / (inverse.diagonal() - 1 / (count * penalty))
    return np.vstack([duals, duals - surprises[:, None] * inverse]) @ centred


def pooled(scores: Floats, softness: float = REGION_SOFTNESS) -> Floats:
    """A soft maximum over axis 1, the regions."""
    best = scores.max(axis=1)
    rises = np.exp((scores - best[:, None]) / softness)
    soft: Floats = best + softness * np.log(rises.sum(axis=1))
    return soft


def shares(scores: Floats) -> Floats:
    """Each region's part in `pooled`, which is its gradient."""
    return np.exp((scores - pooled(scores)[:, None]) / REGION_SOFTNESS)


def _off_centre(records: np.ndarray) -> Floats:
    """(pictures, regions) The mean squared distance of its cells from the middle; an edge is 1."""
    return _mean_squares(records["cells"], records["grid"], records["scales"].shape[1])


def _at_spot(record: np.ndarray, spot: Spot) -> Floats:
    """A region counts by how much of the spot it fills, times how much of it lies inside."""
    layout, vectors = layout_of(record), region_vectors(record)
    covered = cells_under(spot, layout.shape).ravel()
    inside = np.bincount(layout.ravel(), covered, len(vectors))
    weights = inside**2 / np.bincount(layout.ravel(), minlength=len(vectors)).clip(min=1)
    vector: Floats = weights @ vectors / weights.sum()
    return vector


def _scaled(directions: Floats) -> Floats:
    """To unit length; but what is left without the only positive is rounding, and stays small."""
    lengths = np.sqrt(np.einsum("ij,ij->i", directions, directions))
    scaled: Floats = directions / lengths.clip(min=0.1 * lengths[0] + 1e-9)[:, None]
    return scaled


def _inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix, in single precision, which NumPy would not keep."""
    lapack = scipy.linalg.lapack
    root = lapack.strtri(lapack.spotrf(matrix)[0])[0]
    inverse: Floats = root @ root.T
    return inverse


@compiled()
def _mean_squares(cells: Ints, grids: Ints, regions: int) -> Floats:
    sums, areas = np.zeros((len(cells), regions)), np.zeros((len(cells), regions))
    for picture in range(len(cells)):
        rows, columns = int(grids[picture, 0]), int(grids[picture, 1])
        for down in range(rows):
            for across in range(columns):
                region = cells[picture, down * columns + across]
                y, x = (2 * down + 1) / rows - 1, (2 * across + 1) / columns - 1
                sums[picture, region] += x * x + y * y
                areas[picture, region] += 1
    return (sums / np.maximum(areas, 1)).astype(np.float32)


# These two read the bytes as they are: widening them first would take most of a correction's time.


@compiled(fastmath=True)
def _products(codes: Ints, directions: Floats) -> Floats:
    products = np.empty(codes.shape[:2], np.float32)
    for picture in range(len(codes)):
        regions, direction = np.ascontiguousarray(codes[picture]), directions[picture]
        for region in range(len(regions)):
            total = np.float32(0)
            for at in range(len(direction)):
                total += np.float32(regions[region, at]) * direction[at]
            products[picture, region] = total
    return products


@compiled(fastmath=True)
def _weighted_sums(codes: Ints, weights: Floats) -> Floats:
    sums = np.zeros((len(codes), codes.shape[2]), np.float32)
    for picture in range(len(codes)):
        regions, total = np.ascontiguousarray(codes[picture]), sums[picture]
        for region in range(len(regions)):
            weight = weights[picture, region]
            for at in range(len(total)):
                total[at] += weight * np.float32(regions[region, at])
    return sums
