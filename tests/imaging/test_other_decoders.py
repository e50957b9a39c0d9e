"""Sound pictures that Pillow alone would call damaged, or cannot read."""

import io
import subprocess
import sys

import imagecodecs
import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from tagfield.imaging import jpeg_xl
from tagfield.imaging.decode import read_image
from tagfield.imaging.files import Unreadable
from tests.imaging.test_decode import GREYS, assert_shows, turned
from tests.media import quartered, scene

CLIP = b"\0\0\0\x18ftypmp42" + np.random.default_rng(0).bytes(5000)
JPEG_OPTIONS = [{}, {"progressive": True}, {"restart_marker_blocks": 2}]


def encoded(image, format, **options):
    image.save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


@pytest.fixture
def file(tmp_path):
    def holding(data):
        (tmp_path / "a.jpg").write_bytes(data)
        return tmp_path / "a.jpg"

    return holding


@pytest.mark.parametrize("options", JPEG_OPTIONS)
@pytest.mark.parametrize("ending", [b"", CLIP], ids=["nothing", "clip"])
def test_a_jpeg_needs_no_end_marker(file, options, ending):
    image, exif = turned(6)
    assert_shows(file(encoded(image, "JPEG", exif=exif, **options)[:-2] + ending))


@pytest.mark.parametrize("options", JPEG_OPTIONS)
@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_a_jpeg_that_lacks_pixels_is_still_refused(file, options, share):
    data = encoded(Image.fromarray(scene(0, 320, 240)), "JPEG", **options)
    with pytest.raises(Unreadable, match="truncated"):
        read_image(file(data[: int(share * len(data))]), 48)


def test_a_jpeg_with_a_broken_segment_of_metadata_is_read(file):
    data = encoded(Image.fromarray(quartered()), "JPEG")
    assert_shows(file(data[:2] + b"\xff\xe2\0\x0eICC_PROFILE\0" + data[2:]))


def test_a_png_with_a_vast_or_damaged_comment_is_read(file):
    text = PngImagePlugin.PngInfo()
    text.add_text("history", "x" * 3_000_000, zip=True)
    assert_shows(file(encoded(Image.fromarray(quartered()), "PNG", pnginfo=text)))
    text = PngImagePlugin.PngInfo()
    text.add_text("title", "heron")
    data = encoded(Image.fromarray(quartered()), "PNG", pnginfo=text)
    assert_shows(file(data.replace(b"heron", b"egret")))


@pytest.mark.parametrize(
    "encode",
    [
        imagecodecs.jpegxl_encode,
        lambda pixels: imagecodecs.jpegxl_encode(pixels, usecontainer=True),
        lambda pixels: imagecodecs.jpegxl_encode(pixels * np.uint16(257)),
        lambda pixels: imagecodecs.jpeg8_encode(pixels * np.uint16(16), bitspersample=12),
        lambda pixels: imagecodecs.tiff_encode(pixels, compression="lerc", photometric="rgb"),
        lambda pixels: imagecodecs.tiff_encode(
            np.moveaxis(pixels * np.uint16(257), 2, 0).copy(),
            photometric="rgb",
            planarconfig="separate",
        ),
    ],
    ids=["jxl", "boxed jxl", "deep jxl", "deep jpeg", "lerc tiff", "planar tiff"],
)
def test_other_codings_are_read(file, encode):
    assert_shows(file(encode(quartered())))


def test_grey_jpeg_xl_is_read_and_a_truncated_one_refused(file):
    data = imagecodecs.jpegxl_encode(quartered(GREYS[:, 0].astype(np.uint8)))
    assert_shows(file(data), GREYS)
    with pytest.raises(Unreadable, match="truncated"):
        read_image(file(data[: len(data) // 2]), 48)


@pytest.mark.parametrize("size", [(8, 8), (96, 64), (33, 700), (9001, 3), (1600, 900)])
@pytest.mark.parametrize("boxed", [False, True])
def test_the_size_of_jpeg_xl_is_known_from_its_header(size, boxed):
    data = imagecodecs.jpegxl_encode(np.zeros(size[::-1], np.uint8), effort=1, usecontainer=boxed)
    assert jpeg_xl.size_of(data) == size


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP"])
def test_pillows_limit_on_size_does_not_hold_for_us(file, monkeypatch, format):
    path = file(encoded(Image.fromarray(quartered()), format))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert_shows(path)
    with pytest.raises(Image.DecompressionBombError):
        Image.open(path)


def test_reading_leaves_pillows_limit_as_it_was(file):
    script = """
import sys, PIL.Image
before = PIL.Image.MAX_IMAGE_PIXELS
from tagfield.imaging.decode import read_image
read_image(sys.argv[1], 8)
assert PIL.Image.MAX_IMAGE_PIXELS == before
"""
    path = file(encoded(Image.fromarray(quartered()), "PNG"))
    subprocess.run([sys.executable, "-c", script, path], check=True)
