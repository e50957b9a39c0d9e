"""Opening a still picture without decoding it, and what its header says."""

import io
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    ExifTags,
    GifImagePlugin,
    Image,
    Jpeg2KImagePlugin,
    JpegImagePlugin,
    PngImagePlugin,
    PpmImagePlugin,
    PsdImagePlugin,
    TiffImagePlugin,
    UnidentifiedImageError,
    WebPImagePlugin,
)

from tagfield.imaging.files import Unreadable

# Cameras often write slightly wrong EXIF, which does not spoil the picture. As the last filter,
# this overrides none that the program around us has set.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.", append=True)

WIDTH, HEIGHT = ExifTags.Base.ImageWidth, ExifTags.Base.ImageLength
SAMPLES, PLANES = ExifTags.Base.SamplesPerPixel, ExifTags.Base.PlanarConfiguration
ORIENTATION = ExifTags.Base.Orientation

_FORMATS = (
    JpegImagePlugin.JpegImageFile.format,
    PngImagePlugin.PngImageFile.format,
    TiffImagePlugin.TiffImageFile.format,
    WebPImagePlugin.WebPImageFile.format,
    AvifImagePlugin.AvifImageFile.format,
    GifImagePlugin.GifImageFile.format,
    BmpImagePlugin.BmpImageFile.format,
    Jpeg2KImagePlugin.Jpeg2KImageFile.format,
    PsdImagePlugin.PsdImageFile.format,
    PpmImagePlugin.PpmImageFile.format,
)
_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")


def open_image(path: Path) -> Image.Image:
    """Goes by the content, not by the extension.

    `Image.open` would refuse a large scan that reduces cheaply, and its limit can only be lifted
    for the whole process. So this calls the plugins itself, and the decoder has its own limits.
    """
    with path.open("rb") as file:
        start = file.read(16)
    openers: list[Any] = [
        opener
        for opener, accepts in map(Image.OPEN.__getitem__, _FORMATS)
        if accepts and accepts(start) is True
    ]
    if start[4:].startswith(_HEIC_BRANDS):
        from pi_heif.as_plugin import HeifImageFile

        openers.append(HeifImageFile)
    if not openers:
        raise UnidentifiedImageError(path)
    for opener in openers:
        with suppress(SyntaxError):  # A plugin's way of saying that it cannot read the header.
            image: Image.Image = opener(path)
            return image
    raise Unreadable("truncated or damaged within its header")


def tiff_tags(tiff: bytes) -> TiffImagePlugin.ImageFileDirectory_v2:
    """Those of the first page of any TIFF, also of one whose pixels Pillow cannot read."""
    tags = TiffImagePlugin.ImageFileDirectory_v2(tiff[: 16 if b"+" in tiff[:4] else 8])
    stream = io.BytesIO(tiff)
    stream.seek(tags.next)
    tags.load(stream)
    return tags


def orientation(image: Image.Image) -> int:
    """The EXIF orientation, from 1 to 8, that is still to be applied."""
    value = _exif(image).get(ORIENTATION, 1)
    return int(value) if value in range(1, 9) else 1


def _exif(image: Image.Image) -> Image.Exif:
    """Empty where it is damaged."""
    try:
        # A PNG's own method would decode all its pixels to look behind them.
        return Image.Image.getexif(image)
    except Exception:
        return Image.Exif()
