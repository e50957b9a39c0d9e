"""Opening a still picture without decoding it, and what its header says."""

import re
import warnings
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image, TiffImagePlugin, UnidentifiedImageError

from tagfield.imaging.files import Unreadable

# The decoder sets limits of its own; Pillow's would refuse a large scan that reduces cheaply.
Image.MAX_IMAGE_PIXELS = None
# Cameras often write slightly wrong EXIF, which does not spoil the picture.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

_FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "GIF", "BMP"]
_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
_XMP_DATE = re.compile(rb"(?:DateTimeOriginal|photoshop:DateCreated)(?:=[\"']|>)([\d:T -]{10,19})")


def open_image(path: Path) -> Image.Image:
    """Goes by the content, not by the extension."""
    try:
        return Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError:
        with path.open("rb") as file:
            if not file.read(12)[4:].startswith(_HEIC_BRANDS):
                raise
    _enable_heic()
    return Image.open(path, formats=["HEIF"])


def tiff_size(path: Path) -> tuple[int, int]:
    """The width and height of any TIFF; zero where they cannot be read."""
    with path.open("rb") as file:
        start = file.read(16)
        tags = TiffImagePlugin.ImageFileDirectory_v2(start if b"+" in start[:4] else start[:8])
        file.seek(tags.next)
        tags.load(file)
        return tags.get(TiffImagePlugin.IMAGEWIDTH, 0), tags.get(TiffImagePlugin.IMAGELENGTH, 0)


def needs_extra(files: str, extra: str) -> Unreadable:
    return Unreadable(f'{files} need an optional part: pip install "tagfield[{extra}]"')


def orientation(image: Image.Image) -> int:
    """The EXIF orientation, from 1 to 8, that is still to be applied."""
    value = _exif(image).get(ExifTags.Base.Orientation, 1)
    return int(value) if value in range(1, 9) else 1


def date_taken(image: Image.Image) -> str:
    """ISO 8601 in the camera's local time, or empty."""
    exif = _exif(image)
    details: dict[int, Any] = {}
    with suppress(Exception):
        details = exif.get_ifd(ExifTags.IFD.Exif)
    xmp = image.info.get("xmp")
    in_xmp = _XMP_DATE.search(xmp) if isinstance(xmp, bytes) else None
    for text in (
        details.get(ExifTags.Base.DateTimeOriginal),
        in_xmp and in_xmp[1].decode(),
        details.get(ExifTags.Base.DateTimeDigitized),
        exif.get(ExifTags.Base.DateTime),
    ):
        with suppress(ValueError, TypeError, OverflowError):
            numbers: list[Any] = [int(digits) for digits in re.findall(r"\d+", str(text))]
            return datetime(*numbers[:6]).isoformat()
    return ""


def _exif(image: Image.Image) -> Image.Exif:
    """Empty where it is damaged."""
    try:
        # A PNG's own method would decode all its pixels to look behind them.
        return Image.Image.getexif(image)
    except Exception:
        return Image.Exif()


@cache
def _enable_heic() -> None:
    try:
        import pillow_heif
    except ImportError:
        raise needs_extra("HEIC pictures", "heic") from None
    pillow_heif.register_heif_opener()
