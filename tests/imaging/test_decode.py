import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, ImageOps, TiffImagePlugin

from tagfield.errors import TagfieldError
from tagfield.imaging.decode import decode, read_image
from tagfield.imaging.files import Unreadable, walk
from tests.media import QUARTERS, quartered, quarters_of

GREYS = np.repeat([[0], [85], [170], [255]], 3, axis=1)


def assert_shows(path, expected=QUARTERS, tolerance=6):
    pixels = read_image(path, 48)
    assert (pixels.dtype, pixels.shape) == (np.uint8, (32, 48, 3))
    np.testing.assert_allclose(quarters_of(pixels), expected, atol=tolerance)


def turned(orientation):
    """What a camera stores for the upright picture, and the EXIF that says how to turn it."""
    image = Image.fromarray(quartered())
    image.getexif()[ExifTags.Base.Orientation] = {6: 8, 8: 6}.get(orientation, orientation)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(image), exif


@pytest.mark.parametrize(
    "ending", ["jpg", "png", "tif", "webp", "avif", "gif", "bmp", "jp2", "ppm"]
)
def test_each_format_is_read_whatever_its_name(tmp_path, ending):
    Image.fromarray(quartered()).save(path := tmp_path / f"a.{ending}")
    assert_shows(path.rename(tmp_path / "Cre\u0301mieux 東京.JPG"))


@pytest.mark.parametrize("ending", ["jpg", "png", "tif", "webp", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_exactly_once(tmp_path, ending, orientation):
    image, exif = turned(orientation)
    image.save(path := tmp_path / f"a.{ending}", exif=exif)
    assert_shows(path)
    assert (decode(path, 10).width, decode(path, 10).height) == (96, 64)


@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_heic_is_turned_exactly_once(tmp_path, orientation):
    pillow_heif = pytest.importorskip("pillow_heif", reason="needs an encoder to make the file")
    image, exif = turned(orientation)
    pillow_heif.from_pillow(image).save(path := tmp_path / "a.heic", exif=exif.tobytes())
    assert_shows(path)


@pytest.mark.parametrize(
    "samples",
    [
        np.array([0, 21845, 43690, 65535], "<u2"),
        np.array([0, 21845, 43690, 65535], ">u2"),
        np.array([0, 1365, 2730, 4095], "<u2"),
        np.array([30000, 30100, 30200, 30300], "<u2"),
        np.array([-300, -100, 100, 300], np.int32),
        np.array([0, 1, 2, 3], np.float32) / 3,
        np.array([-1e6, 0, 1e6, 2e6], np.float32),
    ],
)
def test_deep_grey_is_scaled_to_the_range_in_use(tmp_path, samples):
    Image.fromarray(quartered(samples)).save(path := tmp_path / "a.tif")
    assert_shows(path, GREYS, tolerance=1)


def test_hot_and_undefined_pixels_do_not_set_the_range(tmp_path):
    samples = quartered(np.array([0, 1, 2, 3], np.float32), 300, 200)
    samples[0, :3] = 1e9, np.nan, np.inf
    Image.fromarray(samples).save(path := tmp_path / "a.tif")
    assert_shows(path, GREYS, tolerance=1)


@pytest.mark.parametrize(
    ("ending", "dtype", "white"),
    [
        ("png", np.uint16, 65535),
        ("png", np.uint16, 4095),
        ("tif", np.uint16, 65535),
        ("tif", np.uint16, 4095),
        ("tif", np.float32, 1),
        ("tif", np.float64, 900),
    ],
)
def test_deep_colour_is_neither_black_nor_clipped(tmp_path, ending, dtype, white):
    samples = (quartered() / 255 * white).astype(dtype)[..., ::-1]
    options = [cv2.IMWRITE_TIFF_COMPRESSION, 1] if ending == "tif" else []
    cv2.imwrite(str(path := tmp_path / f"a.{ending}"), samples, options)
    assert_shows(path, tolerance=1)


@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_a_deep_colour_tiff_is_turned_exactly_once(tmp_path, orientation):
    samples = np.asarray(turned(orientation)[0]).astype("<u2") * 257
    write_tiff(path := tmp_path / "a.tif", samples, {262: 2, 274: orientation})
    assert_shows(path, tolerance=1)
    assert decode(path, 10).width == 96


def write_tiff(path, samples, tags):
    """16 bits to a sample, in layouts that Pillow does not write."""
    height, width, channels = np.atleast_3d(samples).shape
    directory = TiffImagePlugin.ImageFileDirectory_v2()
    directory.update({256: width, 257: height, 258: (16,) * channels, 259: 1, 273: 0})
    directory.update({277: channels, 278: height, 279: samples.nbytes, **tags})
    with path.open("wb") as file:
        directory.save(file)
        file.write(samples.tobytes())


@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
def test_camera_raw_is_developed_upright(tmp_path, orientation):
    colours = np.asarray(turned(orientation)[0]).astype("<u2") * 257
    rows, columns = np.indices(colours.shape[:2])
    mosaic = colours[rows, columns, rows % 2 + columns % 2]
    dng = {262: 32803, 33421: (2, 2), 33422: b"\0\1\1\2", 50706: b"\1\4\0\0"}
    tags = {**dng, 274: orientation}
    write_tiff(path := tmp_path / "a.dng", mosaic, tags)
    decoded = decode(path, 48)
    assert (decoded.width, decoded.height) == (96, 64)
    assert quarters_of(decoded.pixels)[:3].argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("ending", ["jpg", "tif"])
def test_cmyk_becomes_rgb(tmp_path, ending):
    Image.fromarray(quartered()).convert("CMYK").save(path := tmp_path / f"a.{ending}")
    assert_shows(path)


def test_a_profile_is_honoured_and_a_damaged_one_ignored(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    Image.fromarray(quartered()[..., ::-1]).save(tmp_path / "swapped.png", icc_profile=swapped)
    Image.fromarray(quartered()).save(tmp_path / "damaged.png", icc_profile=srgb[:50])
    assert_shows(tmp_path / "swapped.png")
    assert_shows(tmp_path / "damaged.png")


def test_transparency_is_laid_on_white(tmp_path):
    clear = np.array([[*colour, 255] for colour in QUARTERS[:3]] + [[0, 0, 0, 0]], np.uint8)
    Image.fromarray(quartered(clear)).save(tmp_path / "alpha.png")
    cv2.imwrite(str(tmp_path / "deep.png"), quartered(clear[:, [2, 1, 0, 3]]) * np.uint16(257))
    Image.fromarray(quartered(clear[:, :3])).save(tmp_path / "key.png", transparency=(0, 0, 0))
    indexed = Image.fromarray(quartered(np.arange(4, dtype=np.uint8)))
    indexed.putpalette(clear[:, :3].tobytes())
    indexed.save(tmp_path / "palette.png", transparency=3)
    indexed.save(tmp_path / "palette.gif", transparency=3)
    for path in tmp_path.iterdir():
        assert_shows(path)


def test_pictures_are_reduced_but_never_enlarged(tmp_path):
    Image.new("RGB", (9000, 4), "red").save(tmp_path / "panorama.jpg")
    Image.new("1", (3, 5)).save(tmp_path / "tiny.png")
    assert read_image(tmp_path / "panorama.jpg", 100).shape == (1, 100, 3)
    assert read_image(str(tmp_path / "tiny.png"), 100).shape == (5, 3, 3)


def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path):
    Image.new("L", (8, 8)).save(path := tmp_path / "vast.png")
    data = path.read_bytes()
    chunk = b"IHDR" + struct.pack(">II", 50_000, 40_000) + data[24:29]
    path.write_bytes(data[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:])
    with pytest.raises(TagfieldError, match=r"vast\.png: 50,000 x 40,000 .* 400 megapixels"):
        read_image(path, 100)


@pytest.mark.parametrize("ending", ["jpg", "png", "tif", "webp", "avif", "gif", "bmp"])
def test_a_truncated_file_is_named_as_such(tmp_path, ending):
    noise = np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8)
    Image.fromarray(noise).save(path := tmp_path / f"a.{ending}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(Unreadable, match=rf"a\.{ending}: truncated"):
        read_image(path, 48)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty file"), (b"<html>", "not an image"), (None, "cannot be opened")],
)
def test_what_is_no_picture_is_named_with_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(Unreadable, match=cause):
        read_image(tmp_path / "a.jpg", 48)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(["jpg", "png", "tif", "gif"]), st.integers(0, 300), st.binary(max_size=4))
def test_a_damaged_file_gives_pixels_or_a_cause(tmp_path_factory, ending, offset, junk):
    path = tmp_path_factory.getbasetemp() / f"damaged.{ending}"
    image, exif = turned(6)
    image.save(path, exif=exif)
    data = path.read_bytes()
    path.write_bytes(data[:offset] + junk + data[offset + 4 :])
    try:
        assert read_image(path, 48).shape[2] == 3
    except Unreadable as error:
        assert error.cause


def test_awkward_files_give_their_answers(outside_data):
    folder = outside_data("awkward") / "images"
    found = {file.name for file in walk(folder, pytest.fail)}
    for name, answer in json.loads((folder / "expected.json").read_text()).items():
        assert (name in found) == ("ignored" not in answer)
        if "quarters" in answer:
            assert_shows(folder / name, answer["quarters"])
        elif "unreadable" in answer:
            with pytest.raises(Unreadable, match=answer["unreadable"]):
                read_image(folder / name, 48)


def test_camera_files_are_upright(outside_data):
    folder = outside_data("camera-files")
    first, *others = (read_image(folder / f"landscape_{n}.jpg", 64) for n in range(1, 9))
    for other in others:
        assert np.abs(other.astype(int) - first).mean() < 6
