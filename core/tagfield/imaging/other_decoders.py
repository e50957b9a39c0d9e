"""What Pillow cannot read, or refuses for a blemish that other viewers pass over.

Each decoder takes a file's bytes, and raises unless all the pixels are there.
"""

import io
import struct
from collections.abc import Callable
from contextlib import suppress

import cv2
import imagecodecs
import numpy as np
from PIL import Image, JpegImagePlugin

from tagfield.imaging import header, jpeg_xl
from tagfield.imaging.colour import to_eight_bits
from tagfield.imaging.failures import MAX_PIXELS, TRUNCATED, check_size
from tagfield.imaging.files import Unreadable
from tagfield.imaging.jpeg_streams import END, bare_stream

Decoder = Callable[[bytes], Image.Image]
"""Its image has 8 bits to a sample, and in its `info` any EXIF that is still to be applied."""

_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_NOISE = bytes(range(1, 255)) * 4


def decoder_for(start: bytes) -> Decoder | None:
    """Goes by a file's first 12 bytes."""
    decoders: dict[bytes | tuple[bytes, ...], Decoder] = {
        b"\xff\xd8": _jpeg,
        b"\x89PNG": _png,
        _TIFF_STARTS: _tiff,
        b"BM": _bmp,
        b"RIFF": _with_opencv,  # No WebP can be past the limit.
        (jpeg_xl.CODESTREAM, jpeg_xl.CONTAINER): _jpeg_xl,
    }
    return next((each for starts, each in decoders.items() if start.startswith(starts)), None)


def _jpeg(data: bytes) -> Image.Image:
    stream = bare_stream(data)
    check_size(*stream.size, MAX_PIXELS)
    image = _whole_jpeg(stream.data + END)
    # A decoder fills in whatever is lacking. If nothing is, what follows makes no difference.
    if image.tobytes() != _whole_jpeg(stream.data + _NOISE + END).tobytes():
        raise Unreadable(TRUNCATED)
    image.info["exif"] = stream.exif
    return image


def _whole_jpeg(data: bytes) -> Image.Image:
    try:
        return JpegImagePlugin.JpegImageFile(io.BytesIO(data)).copy()
    except (SyntaxError, OSError):  # With 12 or 16 bits to a sample.
        return _image(imagecodecs.jpeg8_decode(data))


def _png(data: bytes) -> Image.Image:
    width, height = struct.unpack_from(">II", data, 16)
    check_size(width, height, MAX_PIXELS)
    return _with_opencv(data)


def _bmp(data: bytes) -> Image.Image:
    width, height = struct.unpack_from("<ii", data, 18)
    check_size(width, abs(height), MAX_PIXELS)
    return _with_opencv(data)


def _tiff(data: bytes) -> Image.Image:
    tags = header.tiff_tags(data)
    check_size(tags.get(header.WIDTH, 0), tags.get(header.HEIGHT, 0), MAX_PIXELS)
    is_planar = tags.get(header.PLANES) == 2 and tags.get(header.SAMPLES, 1) > 1
    if not is_planar:  # OpenCV scrambles deep samples that lie plane by plane.
        with suppress(Unreadable):
            return _with_opencv(data)
    samples = imagecodecs.tiff_decode(data)
    image = _image(np.moveaxis(samples, 0, -1) if is_planar else samples)
    image.getexif()[header.ORIENTATION] = tags.get(header.ORIENTATION, 1)
    return image


def _jpeg_xl(data: bytes) -> Image.Image:
    check_size(*jpeg_xl.size_of(data), MAX_PIXELS)
    return _image(imagecodecs.jpegxl_decode(data, index=0))


def _with_opencv(data: bytes) -> Image.Image:
    samples = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise Unreadable("truncated, damaged, or with a layout of samples that is not supported")
    if samples.ndim == 3 and samples.shape[2] >= 3:
        samples[..., :3] = samples[..., 2::-1].copy()
    return _image(samples)


def _image(samples: np.ndarray) -> Image.Image:
    """Of more than four channels, such as the bands of a satellite, the first three are shown."""
    if samples.ndim == 3 and samples.shape[2] > 4:
        samples = samples[..., :3]
    return Image.fromarray(samples if samples.dtype == np.uint8 else to_eight_bits(samples))
