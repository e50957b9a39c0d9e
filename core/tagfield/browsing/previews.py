"""A picture at the size of a screen."""

import numpy as np

from tagfield.arrays import Pixels
from tagfield.imaging.decode import read_image
from tagfield.project import Project
from tagfield.store.records import Picture


def preview(project: Project, picture: Picture, max_side: int) -> Pixels:
    """(height, width, 3) Decoded from the file each time, and contiguous in memory."""
    return np.ascontiguousarray(read_image(project.file(picture.path), max_side))
