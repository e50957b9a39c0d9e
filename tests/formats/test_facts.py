"""Facts are written by ExifTool, as other programs would write them, and read back."""

import struct

import imagecodecs
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from tagfield.formats.facts import Facts, read_facts
from tests.exiftool import exiftool, needs_exiftool
from tests.media import panning, save_scene, save_video, scene

EXPECTED = Facts(
    "2024-05-17T14:03:09.25+02:00",
    pytest.approx(-33.8568, abs=1e-4),
    pytest.approx(-70.6483, abs=1e-4),
    "FUJIFILM X-T5",
    "XF 23mm F2",
    4,
    "Café",
    "Łódź, at dusk",
)
EXIF = """-EXIF:DateTimeOriginal=2024:05:17 14:03:09
-EXIF:SubSecTimeOriginal=250
-EXIF:OffsetTimeOriginal=+02:00
-GPS:GPSLatitude=33.8568
-GPS:GPSLatitudeRef=S
-GPS:GPSLongitude=70.6483
-GPS:GPSLongitudeRef=W
-EXIF:Make=FUJIFILM
-EXIF:Model=X-T5
-EXIF:LensModel=XF 23mm F2
-EXIF:Rating=4
-EXIF:XPTitle=Café
-EXIF:ImageDescription=Łódź, at dusk""".splitlines()
XMP = """-XMP:DateTimeOriginal=2024:05:17 14:03:09.25+02:00
-XMP:GPSLatitude=-33.8568
-XMP:GPSLongitude=-70.6483
-XMP-tiff:Make=FUJIFILM
-XMP-tiff:Model=X-T5
-XMP-aux:Lens=XF 23mm F2
-XMP:Rating=4
-XMP:Title=Café
-XMP:Title-de=Kaffeehaus
-XMP:Description=Łódź, at dusk""".splitlines()


def write(tags, *paths):
    exiftool("-m", *tags, *paths)


@needs_exiftool
@pytest.mark.parametrize("tags", [EXIF, XMP], ids=["exif", "xmp"])
def test_every_kind_of_picture_gives_its_facts(tmp_path, tags):
    paths = [save_scene(tmp_path / f"a.{end}", 0) for end in ("jpg", "png", "tif", "webp", "avif")]
    paths.append(tmp_path / "a.jxl")
    paths[-1].write_bytes(imagecodecs.jpegxl_encode(scene(0), usecontainer=True))
    pillow_heif = pytest.importorskip("pillow_heif", reason="needs an encoder to make the file")
    paths.append(tmp_path / "a.heic")
    pillow_heif.from_pillow(Image.fromarray(scene(0))).save(paths[-1])
    write(tags, *paths)
    assert {path.name: read_facts(path) for path in paths} == {p.name: EXPECTED for p in paths}


@needs_exiftool
def test_iptc_gives_a_time_a_title_and_a_caption(tmp_path):
    tags = ["DateCreated=1962:07:14", "TimeCreated=15:30:00-05:00", "ObjectName=Café"]
    path = save_scene(tmp_path / "a.jpg", 0)
    write([f"-IPTC:{tag}" for tag in (*tags, "Caption-Abstract=Fête")], path)
    assert read_facts(path) == Facts("1962-07-14T15:30:00-05:00", title="Café", caption="Fête")


@needs_exiftool
def test_a_sidecar_goes_first_and_a_damaged_one_says_nothing(tmp_path):
    write(EXIF, path := save_scene(tmp_path / "a.jpg", 0))
    write(["-XMP:Rating=0", "-XMP-photoshop:DateCreated=1962:07"], sidecar := tmp_path / "a.xmp")
    assert read_facts(path, [sidecar]) == EXPECTED._replace(rating=0, taken="1962-07")
    sidecar.write_text("<x")
    assert read_facts(path, [sidecar]) == EXPECTED


@needs_exiftool
@pytest.mark.parametrize("group", ["Keys", "UserData", "ItemList"])
def test_a_video_gives_its_facts(tmp_path, group):
    date = "CreationDate" if group == "Keys" else "ContentCreateDate"
    tags = ["GPSCoordinates=-33.8568, -70.6483", "Title=Café", "Comment=Łódź, at dusk"]
    tags.append(f"{date}=2024:05:17 14:03:09+02:00")
    write(
        [f"-{group}:{tag}" for tag in tags], path := save_video(tmp_path / "a.mov", panning(0, 1))
    )
    expected = EXPECTED._replace(taken="2024-05-17T14:03:09+02:00", camera="", lens="", rating=0)
    assert read_facts(path) == expected


@needs_exiftool
def test_a_videos_header_has_its_time_in_utc(tmp_path):
    path = save_video(tmp_path / "a.mp4", panning(0, 1))
    assert read_facts(path) == Facts()
    write(["-QuickTime:CreateDate=2024:05:17 12:03:09"], path)
    assert read_facts(path).taken == "2024-05-17T12:03:09+00:00"


def test_matroska_gives_its_date_and_title(tmp_path):
    info = b"\x44\x61\x88" + struct.pack(">q", 86_400 * 10**9) + b"\x7b\xa9\x85heron"
    segment = b"\x18\x53\x80\x67\xff\x15\x49\xa9\x66" + bytes([0x80 + len(info)]) + info
    (path := tmp_path / "a.mkv").write_bytes(b"\x1a\x45\xdf\xa3\x80" + segment)
    assert read_facts(path) == Facts("2001-01-02T00:00:00+00:00", title="heron")


def exif_of(**tags):
    exif = Image.Exif()
    exif.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return exif


def test_raw_files_that_are_no_plain_tiff_give_their_facts(tmp_path):
    def box(name, content):
        return struct.pack(">I", 8 + len(content)) + name + content

    exif = exif_of(Model="R5", DateTimeOriginal="2021:04:11 15:47:53")
    tiff, jpeg = exif.tobytes()[6:], save_scene(tmp_path / "a.jpg", 0, exif=exif).read_bytes()
    canon = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + box(b"CMT1", tiff)
    for data in (
        (b"IIRO" if tiff.startswith(b"II") else b"MMOR") + tiff[4:],
        b"FUJIFILM".ljust(84) + struct.pack(">I", 88) + jpeg,
        box(b"ftyp", b"crx ") + box(b"moov", box(b"uuid", canon)),
    ):
        (path := tmp_path / "a.raw").write_bytes(data)
        assert read_facts(path) == Facts("2021-04-11T15:47:53", camera="R5")


def test_a_camera_trap_has_its_time_in_its_maker_note(tmp_path):
    note = b"\x01\xf1\x03\0".ljust(22, b"\0") + struct.pack("<6H", 5, 4, 22, 3, 16, 2020)
    path = save_scene(tmp_path / "a.jpg", 0, exif=exif_of(MakerNote=note))
    assert read_facts(path).taken == "2020-03-16T22:04:05"


def test_what_cameras_write_for_nothing_is_nothing(tmp_path):
    exif = exif_of(
        Make="NIKON CORPORATION",
        Model="NIKON D90",
        ImageDescription="OLYMPUS DIGITAL CAMERA    ",
        DateTimeOriginal="0000:00:00 00:00:00",
        DateTime="2020:01:02 03:04:05",
        OffsetTime="   :  ",
    )
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (0, 0, 0), 3: "E", 4: (0, 0, 0)})
    path = save_scene(tmp_path / "a.jpg", 0, exif=exif)
    assert read_facts(path) == Facts("2020-01-02T03:04:05", camera="NIKON D90")


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.integers(0, 250), st.binary(min_size=1, max_size=4))
def test_damaged_metadata_raises_nothing(tmp_path_factory, offset, junk):
    exif = exif_of(Make="A", Rating=3, XPTitle=b"a\0", DateTime="2020:01:02 03:04:05")
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (1, 2, 3), 3: "E", 4: (4, 5, 6)})
    path = save_scene(tmp_path_factory.getbasetemp() / "damaged.jpg", 0, exif=exif)
    data = path.read_bytes()
    path.write_bytes(data[:offset] + junk + data[offset + len(junk) :])
    assert -1 <= read_facts(path).rating <= 5
