"""A picture at the size of a screen."""

import numpy as np

from tagfield.arrays import Pixels
from tagfield.browsing.thumbnails import thumbnail_pixels
from tagfield.imaging.decode import read_image
from tagfield.imaging.files import Unreadable
from tagfield.project import Project
from tagfield.store.records import Picture


def preview(project: Project, picture: Picture, max_side: int) -> Pixels:
    """(height, width, 3) Decoded from the file each time, and contiguous in memory.

    While its folder is away, its thumbnail stands in.
    """
    try:
        pixels = read_image(project.file(picture.path), max_side)
    except Unreadable:
        is_offline = picture.root in project.offline() or not project.folder.is_dir()
        small = thumbnail_pixels(project, picture, max_side) if is_offline else None
        if small is None:
            raise
        pixels = small
    return np.ascontiguousarray(pixels)
