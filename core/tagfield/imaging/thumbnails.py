"""Thumbnails, as small JPEG files."""

import io

import cv2
import numpy as np
from PIL import Image

from tagfield.arrays import Pixels
from tagfield.imaging.decode import shrink

THUMBNAIL_SIDE = 320


def encode_thumbnail(pixels: Pixels) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(shrink(pixels, THUMBNAIL_SIDE)).save(stream, "JPEG", quality=82)
    return stream.getvalue()


def decode_thumbnail(jpeg: bytes, max_side: int) -> Pixels | None:
    """None if it is damaged. Unlike Pillow, OpenCV runs hardly any Python beside a window."""
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        return None
    if (scale := max_side / max(pixels.shape[:2])) < 1:
        size = [max(round(scale * length), 1) for length in pixels.shape[1::-1]]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8)
