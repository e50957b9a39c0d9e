"""Hashing arrays of numbers."""

import numpy as np

from tagfield.arrays import Ints


def scramble(numbers: Ints) -> Ints:
    """A fixed 64-bit hash of each number (SplitMix64's finaliser)."""
    mixed = np.asarray(numbers).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


def mixed(*columns: Ints) -> Ints:
    """One hash of each row of the columns."""
    stamps: Ints = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        stamps = scramble(stamps ^ column.astype(np.uint64))
    return stamps
