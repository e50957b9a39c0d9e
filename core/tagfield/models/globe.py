"""Positions on the earth as points in space, where near ones are near across the date line too."""

import numpy as np

from tagfield.arrays import Floats

EARTH_RADIUS = 6371.0
"""In kilometres."""


def points_in_space(positions: Floats) -> Floats:
    """(n, 3) In kilometres from the earth's centre, for (n, 2) latitudes and longitudes."""
    latitude, longitude = np.radians(positions, dtype=float).T
    across = np.cos(latitude)
    axes = across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)
    return EARTH_RADIUS * np.stack(axes, axis=1)
