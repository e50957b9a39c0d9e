"""Putting what was read from a batch of files into the cache and the list of pictures."""

from collections.abc import Iterator

from tagfield.features.extraction import Extracted
from tagfield.imaging.files import keyframe_name, split_name
from tagfield.imaging.nodes import node_of
from tagfield.indexing.links import NO_FILE, save_making_room
from tagfield.indexing.locking import PICTURES, turn
from tagfield.progress import silent
from tagfield.project import Project
from tagfield.store.records import Picture, Status


def store_batch(
    project: Project, kind: str, pending: dict[str, list[Picture]], batch: dict[str, Extracted]
) -> None:
    """The cache is written first, so that a picture marked as read always has its vector."""
    if not batch:
        return
    frames = {
        keyframe_name(extracted.digest, frame.seconds): frame
        for extracted in batch.values()
        for frame in extracted.frames
    }
    project.cache.put_thumbnails((content, frame.thumbnail) for content, frame in frames.items())
    regions = ((content, frame.regions) for content, frame in frames.items() if frame.regions)
    project.cache.regions.put(kind, regions)
    # A picture that was read only for its regions keeps the vector that models have learned from.
    # It is stored again all the same, which tells readers of the cache to look.
    kept = {content: project.cache.vector(kind, content) for content in frames}
    vectors = ((c, frames[c].vector if vector is None else vector) for c, vector in kept.items())
    project.cache.put_vectors(kind, vectors)
    with turn(project, PICTURES, silent):
        updated = [
            picture
            for name, extracted in batch.items()
            # Another scan may have moved or stacked them meanwhile; then its word stands.
            if all(project.pictures[known.id] == known for known in pending[name])
            if not _was_replaced(project, name, pending[name][0], extracted)
            for picture in _as_read(project, name, pending[name], extracted)
        ]
        save_making_room(project, [p for p in updated if project.pictures.at(p.path) != p])


def _was_replaced(project: Project, name: str, known: Picture, extracted: Extracted) -> bool:
    """Since the last scan. Only the next one can say whose keywords the file should have."""
    if not known.content or extracted.digest in ("", split_name(known.content)[0]):
        return False
    return known.node not in (0, node_of(project.file(name)))


def _as_read(
    project: Project, name: str, known: list[Picture], extracted: Extracted
) -> Iterator[Picture]:
    """The pictures of one file now that it has been read. A video may have gained or lost some."""
    if not extracted.frames:
        is_there = project.file(name).exists()
        if not is_there and known[0].root in project.offline():
            return
        status, problem = (
            (Status.UNREADABLE, extracted.problem) if is_there else (Status.MISSING, "")
        )
        yield from (picture._replace(status=status, problem=problem) for picture in known)
        return
    unclaimed = {picture.path: picture for picture in known}
    for frame in extracted.frames:
        path = keyframe_name(name, frame.seconds)
        # A video that was not read yet stood under its file's name, and becomes its first keyframe.
        before = unclaimed.pop(path, None) or project.pictures.at(path) or unclaimed.pop(name, None)
        yield known[0]._replace(
            id=before.id if before else 0,
            path=path,
            status=Status.PRESENT,
            content=keyframe_name(extracted.digest, frame.seconds),
            width=frame.width,
            height=frame.height,
            problem="",
        )
    yield from (p._replace(status=Status.MISSING, size=NO_FILE) for p in unclaimed.values())
