"""The one decoder: any supported file to upright 8-bit sRGB pixels."""

import os
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from tagfield.arrays import Pixels
from tagfield.imaging import files, header, raw, video
from tagfield.imaging.colour import to_eight_bits, to_srgb
from tagfield.imaging.failures import reading
from tagfield.imaging.files import Unreadable

MAX_PIXELS = 400_000_000
MAX_JPEG_PIXELS = 1_000_000_000
"""Higher, because a JPEG is reduced while it is decoded."""

_LARGE = 60_000_000
_one_large_picture = threading.Lock()
"""Keeps every core from holding a gigabyte of pixels at the same moment."""

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_OTHER_STARTS = (b"\xff\xd8", b"\x89PNG", b"GIF8")
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


@dataclass(frozen=True)
class Decoded:
    pixels: Pixels
    width: int
    height: int
    """Of the upright picture at its full size."""
    taken: str = ""


def read_image(path: str | os.PathLike[str], max_side: int) -> Pixels:
    """Upright 8-bit sRGB pixels (height, width, 3), reduced to fit `max_side` but never enlarged.

    `clip.mp4#t=12.5` names a moment in a video. Raises `TagfieldError` with the cause.
    """
    return decode(Path(path), max_side).pixels


def decode(path: Path, max_side: int) -> Decoded:
    if max_side < 1:
        raise ValueError("max_side must be at least 1")
    name, seconds = files.split_name(str(path))
    file = Path(name)
    with reading(file):
        if files.suffix(file) in files.VIDEOS:
            return _finish(Image.fromarray(video.frame_at(file, seconds or 0)), max_side)
        if files.suffix(file) in files.RAW:
            developed = raw.develop(file, max_side)
            pixels = _finish(developed.image, max_side, developed.orientation).pixels
            return Decoded(pixels, *developed.size, developed.taken)
        return _still(file, max_side)


def shrink(pixels: Pixels, max_side: int) -> Pixels:
    """Pixels that are already decoded, reduced as `read_image` reduces them."""
    if max(pixels.shape[:2]) <= max_side:
        return pixels
    return np.asarray(_reduce(Image.fromarray(pixels), max_side))


def _still(file: Path, max_side: int) -> Decoded:
    try:
        image = header.open_image(file)
    except UnidentifiedImageError:
        with file.open("rb") as stream:
            start = stream.read(12)
        if start.startswith(_OTHER_STARTS) or start[4:].startswith(b"ftypavi"):
            raise Unreadable("truncated or damaged within its header") from None
        if not start.startswith(_TIFF_STARTS):
            raise
        # A TIFF in a layout that Pillow lacks, such as colour in float.
        _check_size(*header.tiff_size(file), MAX_PIXELS)
        with _one_large_picture:
            return _finish(_deep_colour(file), max_side)
    with image:
        size, is_jpeg = image.size, image.format in ("JPEG", "MPO")
        _check_size(*size, MAX_JPEG_PIXELS if is_jpeg else MAX_PIXELS)
        with _one_large_picture if size[0] * size[1] > _LARGE else nullcontext():
            taken, profile = header.date_taken(image), image.info.get("icc_profile")
            if is_jpeg:
                image.draft(None, _fitted(size, max_side))
            loaded = _load(image, file)
            # Both libraries turn a TIFF as they load it.
            orientation = 1 if image.format == "TIFF" else header.orientation(image)
            size = size if is_jpeg else loaded.size
            decoded = _finish(loaded, max_side, orientation, profile, size)
    return Decoded(decoded.pixels, decoded.width, decoded.height, taken)


def _check_size(width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise Unreadable(
            f"{width:,} x {height:,} pixels is past the limit of {limit // 10**6:,} megapixels"
        )


def _load(image: Image.Image, file: Path) -> Image.Image:
    """The first frame with 8 bits to a sample, in a mode that can be resampled."""
    if _has_deep_colour(image):
        return _deep_colour(file)
    image.load()
    if image.mode.startswith(("I", "F")):
        return Image.fromarray(to_eight_bits(np.asarray(image)))
    if image.has_transparency_data:
        return image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _has_deep_colour(image: Image.Image) -> bool:
    """Pillow keeps only the upper byte of such samples, which is black for 12 bits in 16."""
    if image.mode not in ("RGB", "RGBA"):
        return False
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        return bool(max(image.tag_v2.get(TiffImagePlugin.BITSPERSAMPLE, [8])) > 8)
    return image.format == "PNG" and ";16" in str(getattr(image, "tile", ""))


def _deep_colour(file: Path) -> Image.Image:
    # From bytes, because OpenCV cannot open a path with accents on Windows.
    samples = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise Unreadable("truncated, damaged, or with a layout of samples that is not supported")
    pixels = samples if samples.dtype == np.uint8 else to_eight_bits(samples)
    if pixels.ndim == 3 and pixels.shape[2] >= 3:
        pixels[..., :3] = pixels[..., 2::-1].copy()
    return Image.fromarray(pixels)


def _finish(
    image: Image.Image,
    max_side: int,
    orientation: int = 1,
    profile: bytes | None = None,
    full_size: tuple[int, int] | None = None,
) -> Decoded:
    """Reduces first, so that colour and rotation cost little."""
    width, height = full_size or image.size
    small = to_srgb(_reduce(image, max_side, (width, height)), profile)
    if orientation in _TURNS:
        small = small.transpose(_TURNS[orientation])
    if orientation >= 5:
        width, height = height, width
    return Decoded(np.array(small), width, height)


def _fitted(size: tuple[int, int], max_side: int) -> tuple[int, int]:
    scale = min(1, max_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _reduce(image: Image.Image, max_side: int, full: tuple[int, int] | None = None) -> Image.Image:
    """`full` is the picture's size before its decoder reduced it by a whole factor."""
    width, height = full or image.size
    size = _fitted((width, height), max_side)
    factor = max(1, max(image.size) // (2 * max(size)))
    coarse = image.reduce(factor) if factor > 1 else image
    # Whole factors round a size up; the box leaves out what that added at the edges.
    factor *= round(max(width, height) / max(image.size))
    box = (0, 0, min(coarse.width, width / factor), min(coarse.height, height / factor))
    return coarse.resize(size, Image.Resampling.BICUBIC, box)
