"""Camera RAW files, through LibRaw."""

import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from tagfield.imaging.files import Unreadable

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
"""EXIF's number for each of LibRaw's."""


@dataclass(frozen=True)
class Developed:
    image: Image.Image
    orientation: int
    size: tuple[int, int]
    """Of the upright picture at its full size."""


def develop(file: Path, max_side: int) -> Developed:
    """The camera's own preview where it is large enough, since that is many times quicker."""
    import rawpy

    try:
        with file.open("rb") as stream, rawpy.imread(stream) as raw:
            size, orientation = (raw.sizes.width, raw.sizes.height), _ORIENTATIONS[raw.sizes.flip]
            image = _preview(raw, min(max_side, max(size))) or Image.fromarray(
                raw.postprocess(use_camera_wb=True, user_flip=0, half_size=max(size) > 2 * max_side)
            )
    except rawpy.LibRawError as error:
        raise Unreadable("truncated, damaged, or from a camera that is not supported") from error
    return Developed(image, orientation, size[::-1] if orientation >= 5 else size)


def _preview(raw: Any, side: int) -> Image.Image | None:
    with suppress(Exception):  # Whatever is wrong with the preview, the sensor's data remains.
        data = raw.extract_thumb().data
        image = Image.open(io.BytesIO(data)) if isinstance(data, bytes) else Image.fromarray(data)
        if max(image.size) >= side:
            image.draft("RGB", (side, side))
            return image.convert("RGB")
    return None
