"""A picture's thumbnail, whether or not the index has reached it."""

from tagfield.arrays import Pixels
from tagfield.imaging.decode import read_image
from tagfield.imaging.files import Unreadable, split_name
from tagfield.imaging.thumbnails import THUMBNAIL_SIDE, decode_thumbnail, encode_thumbnail
from tagfield.project import Project
from tagfield.runtime.foreground import give_way
from tagfield.store.records import Picture, Status


def thumbnail(project: Project, picture: Picture) -> bytes | None:
    """A JPEG of at most `THUMBNAIL_SIDE` pixels, or None if the file cannot be read.

    One that is not in the cache is decoded now, so call this away from the window's thread.
    """
    if picture.content and (cached := project.cache.thumbnail(picture.content)):
        return cached
    if picture.status == Status.UNREADABLE:
        return None
    try:
        pixels = read_image(project.file(picture.path), THUMBNAIL_SIDE)
    except Unreadable:
        return None
    give_way()
    jpeg = encode_thumbnail(pixels)
    if picture.content and _is_as_indexed(project, picture):
        project.cache.put_thumbnails([(picture.content, jpeg)])
    return jpeg


def thumbnail_pixels(project: Project, picture: Picture, max_side: int) -> Pixels | None:
    jpeg = thumbnail(project, picture)
    return decode_thumbnail(jpeg, max_side) if jpeg else None


def _is_as_indexed(project: Project, picture: Picture) -> bool:
    status = project.file(split_name(picture.path)[0]).stat()
    return (status.st_size, status.st_mtime_ns) == (picture.size, picture.modified)
