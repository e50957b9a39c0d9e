"""The work on one file, wherever it runs: one decoding gives the thumbnail and the vector."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tagfield.arrays import Floats
from tagfield.errors import Cancelled
from tagfield.features.kind import Describer, Kind
from tagfield.imaging import files, video
from tagfield.imaging.decode import decode, shrink
from tagfield.imaging.digest import digest_of
from tagfield.imaging.failures import reading
from tagfield.imaging.thumbnails import THUMBNAIL_SIDE, encode_thumbnail
from tagfield.progress import Progress


@dataclass(frozen=True, eq=False)
class ExtractionPlan:
    """All that a worker needs to describe pictures as every other worker does."""

    kind: Kind
    codebook: Floats | None
    weights: Path | None

    def load(self, progress: Progress) -> Describer:
        return self.kind.load(self.codebook, self.weights, progress)


@dataclass(frozen=True)
class DescribedPicture:
    """One picture in a file. Only a video's keyframes have `seconds`."""

    seconds: float | None
    width: int
    height: int
    thumbnail: bytes
    vector: Floats
    regions: bytes


@dataclass(frozen=True)
class Extracted:
    """A file's pictures, or else the reason why it has none."""

    digest: str = ""
    frames: tuple[DescribedPicture, ...] = ()
    problem: str = ""


def extract(
    file: Path, describer: Describer, is_abandoned: Callable[[], bool] = lambda: False
) -> Extracted:
    """Whatever is wrong with the file comes back as its problem. A long video can be abandoned."""

    def going_on() -> bool:
        if is_abandoned():
            raise Cancelled
        return True

    try:
        digest = digest_of(file)
        times: list[float] | list[None] = [None]
        if files.suffix(file) in files.VIDEOS:
            with reading(file):
                times = video.keyframe_times(each for each in video.sketches(file) if going_on())
        return Extracted(
            digest, tuple(described_frame(file, at, describer) for at in times if going_on())
        )
    except files.Unreadable as error:
        return Extracted(problem=error.cause)
    except Exception as error:
        return Extracted(problem=f"its features could not be computed ({error!r})")


def described_frame(file: Path, seconds: float | None, describer: Describer) -> DescribedPicture:
    name = files.keyframe_name(str(file), seconds)
    decoded = decode(Path(name), max(describer.side, THUMBNAIL_SIDE))
    vector, regions = describer.describe(shrink(decoded.pixels, describer.side))
    if not np.isfinite(vector).all():
        raise ValueError("the vector is not finite")
    thumbnail = encode_thumbnail(decoded.pixels)
    return DescribedPicture(seconds, decoded.width, decoded.height, thumbnail, vector, regions)
