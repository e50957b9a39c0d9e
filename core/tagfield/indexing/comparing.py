"""Comparing a file with a picture whose content it does not have, by its looks and its time."""

from functools import cached_property

import numpy as np

from tagfield.arrays import Ints
from tagfield.imaging.decode import read_image
from tagfield.imaging.files import Unreadable, keyframe_name, split_name
from tagfield.imaging.resemblance import ALIKE, resemblance
from tagfield.imaging.thumbnails import THUMBNAIL_SIDE, decode_thumbnail
from tagfield.indexing.links import Likeness, Record, Sighting
from tagfield.indexing.noting import facts_of
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.times import TO_THE_SECOND, ordinal


class Comparison:
    """For one scan. The picture's thumbnail stands in for the file that it had."""

    def __init__(self, project: Project, progress: Progress) -> None:
        self._project, self._progress = project, progress

    def __call__(self, record: Record, file: Sighting) -> Likeness:
        self._progress("Comparing changed pictures", 0, 0)
        picture = record.pictures[0]
        path = self._project.file(keyframe_name(file.name, split_name(picture.path)[1]))
        try:
            pixels = read_image(path, THUMBNAIL_SIDE)
        except Unreadable:
            return Likeness.UNREADABLE
        jpeg = self._project.cache.thumbnail(picture.content)
        before = decode_thumbnail(jpeg, THUMBNAIL_SIDE) if jpeg else None
        looks_alike = before is not None and resemblance(before, pixels) >= ALIKE
        # A sidecar stays behind when its picture is replaced, so its time cannot show likeness.
        bare = self._project.file(file.name)
        found = facts_of([(bare, False), (bare, bool(file.sidecar))])
        now, told = (facts.taken[:TO_THE_SECOND] if facts else "" for facts in found)
        then = picture.taken[:TO_THE_SECOND]
        if then and now and then not in (now, told):
            return Likeness.LOOKALIKE if looks_alike else Likeness.ANOTHER
        # A second that no other picture has names the exposure, however much it was edited.
        if looks_alike or (now and then == now and self._taken_at(now) == 1):
            return Likeness.ALIKE
        return Likeness.UNLIKE

    def _taken_at(self, second: str) -> int:
        """How many pictures were."""
        return int(np.count_nonzero(self._times == ordinal(second)))

    @cached_property
    def _times(self) -> Ints:
        columns = self._project.pictures.columns
        return columns["written"][columns.listed]
