"""Finding, in a process that can be spared, the files on which a decoder's native code crashes."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from tagfield.imaging import files, video
from tagfield.imaging.decode import read_image
from tagfield.imaging.thumbnails import THUMBNAIL_SIDE
from tagfield.runtime.child import Child, Crashed


def crashing(file_of: Callable[[str], Path], names: Sequence[str]) -> list[str]:
    """Decodes the files in turn. After a crash, a new process goes on with the rest."""
    culprits, untried = [], deque(names)
    while untried:
        with Child() as child:
            child.submit(_decode, None).result()  # No file is to blame if it cannot even start.
            try:
                while untried:
                    child.submit(_decode, file_of(untried[0])).result()
                    untried.popleft()
            except Crashed:
                culprits.append(untried.popleft())
    return culprits


def _decode(path: Path | None) -> None:
    if path is None:
        return
    with suppress(Exception):
        read_image(path, THUMBNAIL_SIDE)
        if files.suffix(path) in files.VIDEOS:
            video.keyframe_times(video.sketches(path))
