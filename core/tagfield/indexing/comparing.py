"""Comparing a file with a picture whose content it does not have, by its looks and its time."""

from collections import Counter
from functools import cached_property

from tagfield.imaging.decode import decode
from tagfield.imaging.files import Unreadable, keyframe_name, split_name
from tagfield.imaging.resemblance import ALIKE, resemblance
from tagfield.imaging.thumbnails import THUMBNAIL_SIDE, decode_thumbnail
from tagfield.indexing.links import Likeness, Record, Sighting
from tagfield.progress import Progress
from tagfield.project import Project

_TO_THE_SECOND = len("2024-05-01T10:00:00")
"""Editors often drop the fraction and the zone."""


class Comparison:
    """For one scan. The picture's thumbnail stands in for the file that it had."""

    def __init__(self, project: Project, progress: Progress) -> None:
        self._project, self._progress = project, progress

    def __call__(self, record: Record, file: Sighting) -> Likeness:
        self._progress("Comparing changed pictures", 0, 0)
        picture = record.pictures[0]
        path = self._project.file(keyframe_name(file.name, split_name(picture.path)[1]))
        try:
            decoded = decode(path, THUMBNAIL_SIDE)
        except Unreadable:
            return Likeness.UNREADABLE
        jpeg = self._project.cache.thumbnail(picture.content)
        before = decode_thumbnail(jpeg, THUMBNAIL_SIDE) if jpeg else None
        looks_alike = before is not None and resemblance(before, decoded.pixels) >= ALIKE
        then, now = picture.taken[:_TO_THE_SECOND], decoded.taken[:_TO_THE_SECOND]
        if then and now and then != now:
            return Likeness.LOOKALIKE if looks_alike else Likeness.ANOTHER
        # A second that no other picture has names the exposure, however much it was edited.
        if looks_alike or (now and self._times[now] == 1 and then == now):
            return Likeness.ALIKE
        return Likeness.UNLIKE

    @cached_property
    def _times(self) -> Counter[str]:
        return Counter(picture.taken[:_TO_THE_SECOND] for picture in self._project.pictures)
