"""The one decoder: any supported file to upright 8-bit sRGB pixels."""

import os
import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from tagfield.arrays import Pixels
from tagfield.imaging import files, header, raw, video
from tagfield.imaging.colour import to_eight_bits, to_srgb
from tagfield.imaging.failures import MAX_JPEG_PIXELS, MAX_PIXELS, TooLarge, check_size, reading
from tagfield.imaging.other_decoders import decoder_for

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


@dataclass(frozen=True)
class Decoded:
    pixels: Pixels
    width: int
    height: int
    """Of the upright picture at its full size."""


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
        if files.suffix(file) in files.RAW and not _start(file).startswith(b"\xff\xd8"):
            developed = raw.develop(file, max_side)
            pixels = _finish(developed.image, max_side, developed.orientation).pixels
            return Decoded(pixels, *developed.size)
        return _still(file, max_side)


def shrink(pixels: Pixels, max_side: int) -> Pixels:
    """Pixels that are already decoded, reduced as `read_image` reduces them."""
    if max(pixels.shape[:2]) <= max_side:
        return pixels
    return np.asarray(_reduce(Image.fromarray(pixels), max_side))


def _still(file: Path, max_side: int) -> Decoded:
    image = None
    try:
        with header.open_image(file) as image:
            is_jpeg = image.format in ("JPEG", "MPO")
            check_size(*image.size, MAX_JPEG_PIXELS if is_jpeg else MAX_PIXELS)
            if not _needs_another_decoder(image):
                with _room_for(image.width * image.height):
                    return _with_pillow(image, max_side, is_jpeg)
    except (TooLarge, MemoryError):
        raise
    except Exception as refusal:
        try:
            return _with_another_decoder(file, image, max_side)
        except TooLarge:
            raise
        except Exception as error:
            is_foreign = isinstance(refusal, UnidentifiedImageError)
            raise (error if is_foreign else refusal) from None
    return _with_another_decoder(file, image, max_side)


def _with_pillow(image: Image.Image, max_side: int, is_jpeg: bool) -> Decoded:
    size, profile = image.size, image.info.get("icc_profile")
    if is_jpeg:
        image.draft(None, _fitted(size, max_side))
    loaded = _load(image)
    return _finish(loaded, max_side, _orientation(image), profile, size if is_jpeg else loaded.size)


def _with_another_decoder(file: Path, opened: Image.Image | None, max_side: int) -> Decoded:
    """`opened` has the file's header, if Pillow could read that much."""
    decoder = decoder_for(_start(file))
    if decoder is None:
        raise UnidentifiedImageError(file)
    # Without a header from Pillow, a file's bytes must tell: they hold up to about ten pixels each.
    pixels = opened.width * opened.height if opened else 10 * file.stat().st_size
    with _room_for(pixels):
        image = decoder(file.read_bytes())
        turn = max(header.orientation(image), _orientation(opened) if opened else 1)
        return _finish(image, max_side, turn, opened.info.get("icc_profile") if opened else None)


def _room_for(pixels: int) -> AbstractContextManager[object]:
    return _one_large_picture if pixels > _LARGE else nullcontext()


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(12)


def _orientation(image: Image.Image) -> int:
    """A TIFF is turned as it is loaded."""
    return 1 if image.format == "TIFF" else header.orientation(image)


def _load(image: Image.Image) -> Image.Image:
    """The first frame with 8 bits to a sample, in a mode that can be resampled."""
    image.load()
    if image.mode.startswith(("I", "F")):
        return Image.fromarray(to_eight_bits(np.asarray(image)))
    if image.has_transparency_data:
        return image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _needs_another_decoder(image: Image.Image) -> bool:
    """Pillow keeps only the upper byte of deep colour, which is black for 12 bits in 16. And it
    holds a TIFF to its own limit on size even as it loads it."""
    is_colour = image.mode in ("RGB", "RGBA")
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        is_deep = max(image.tag_v2.get(TiffImagePlugin.BITSPERSAMPLE, [8])) > 8
        limit = Image.MAX_IMAGE_PIXELS or MAX_PIXELS
        return (is_colour and is_deep) or image.width * image.height > limit
    return is_colour and image.format == "PNG" and ";16" in str(getattr(image, "tile", ""))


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
