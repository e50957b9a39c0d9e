"""Writing into a picture changes its keywords and nothing else, or does not happen."""

import hashlib
import io
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageSequence

from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_sidecars
from tagfield.formats import embedding, iptc
from tagfield.formats.containers import jpeg, read_metadata
from tagfield.formats.containers.blocks import Payload, Segment
from tagfield.formats.embedded import read_embedded
from tagfield.imaging.digest import digest_of
from tagfield.indexing import scan
from tagfield.project import Project
from tests.exiftool import exiftool, listings, needs_exiftool
from tests.folders import confirmed
from tests.media import panning, save_video, scene
from tests.packets import packet

KEYWORD_TAGS = {
    *("Subject", "HierarchicalSubject", "TagsList", "Keywords", "XPKeywords", "Categories"),
    *("LastKeywordXMP", "LastKeywordIPTC", "CurrentIPTCDigest", "IPTCDigest"),
}
POSITIONS = {
    *("FileSize", "FileAccessDate", "FileInodeChangeDate", "StripOffsets", "ThumbnailOffset"),
    *("MPImageStart", "ExifOffset"),
}
TREE = '<Categories><Category Assigned="1">weed</Category></Categories>'
MUCH_METADATA = (
    *("-EXIF:Artist=Someone", "-EXIF:DateTimeOriginal=1999:12:31 23:59:58", "-EXIF:ISO=200"),
    *("-GPSLatitude=45.76", "-GPSLatitudeRef=N", "-EXIF:UserComment=Größe", "-XPTitle=Garden"),
    *("-XMP:Rating=4", "-XMP:Title-de=Garten", "-XMP:DateCreated=1999:12:31 23:59"),
    *("-XMP-mwg-rs:RegionName=Ada", "-XMP-crs:Exposure2012=0.5", "-Comment=as scanned"),
    *("-IPTC:Caption-Abstract=Orléans", "-IPTC:TimeCreated#=23:59:58+01:00"),
    *("-Photoshop:URL=archive", "-Photoshop:IPTCDigest=new", "-XPKeywords=rose;weed"),
    *(
        f"-{field}={keyword}"
        for field in ("XMP:Subject", "IPTC:Keywords", "LastKeywordXMP", "LastKeywordIPTC")
        for keyword in ("rose", "weed")
    ),
    f"-XMP-acdsee:Categories={TREE}",
)


def save(path, pages=1, **options):
    first, *others = (Image.fromarray(scene(seed)) for seed in range(pages))
    if others:
        options |= {"save_all": True, "append_images": others}
    first.save(path, **options)
    return path


def pixels(path):
    with Image.open(path) as image:
        return [np.asarray(page).tobytes() for page in ImageSequence.Iterator(image)]


def opened(folder):
    project = Project(folder)
    scan(project)
    return project


def write(folder, confirm=("Birds|heron",), reject=(), **options):
    with opened(folder) as project:
        tag(project, [picture.id for picture in project.pictures], confirm=confirm, reject=reject)
        return export(project, "embedded", **options)


def assert_only_keywords_change(folder, paths):
    before, pages = listings(paths), list(map(pixels, paths))
    report = write(folder, reject=["weed"])
    assert not report.notes
    for path, old, new, shown in zip(paths, before, listings(paths), pages, strict=True):
        old_rest, new_rest = (
            [row for row in rows if row[1] not in KEYWORD_TAGS | POSITIONS] for rows in (old, new)
        )
        assert new_rest == old_rest, path.name
        assert pixels(path) == shown, path.name
        assert "Birds|heron" in {row[1]: row[2] for row in new}["HierarchicalSubject"]
        assert not [row for row in new if "weed" in row[2]], path.name


@needs_exiftool
def test_exiftool_finds_a_difference_in_the_keywords_alone(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    paths = [
        save(tmp_path / "a.jpg", icc_profile=profile),
        save(tmp_path / "progressive.jpg", progressive=True),
        save(tmp_path / "stereo.jpg", 2, format="MPO"),
        save(tmp_path / "a.png", icc_profile=profile, dpi=(300, 300)),
        save(tmp_path / "animated.png", 3),
        save(tmp_path / "a.webp", icc_profile=profile),
        save(tmp_path / "animated.webp", 3),
        save(tmp_path / "a.tif", icc_profile=profile),
        save(tmp_path / "pages.tif", 3, compression="tiff_lzw"),
    ]
    exiftool("-m", *MUCH_METADATA, *paths)
    for path in paths:
        # ExifTool would not write a time without its zone.
        if path.suffix != ".png":
            path.write_bytes(path.read_bytes().replace(b"235958+0100", b"235958\0\0\0\0\0"))
    trailer = b"a clip that the phone put behind the picture"
    for path in (paths[0], paths[3]):
        path.write_bytes(path.read_bytes() + trailer)
    assert_only_keywords_change(tmp_path, paths)
    assert paths[0].read_bytes().endswith(trailer) and paths[3].read_bytes().endswith(trailer)
    assert all(read_embedded(path).keywords == ["rose", "Birds|heron"] for path in paths)


@needs_exiftool
def test_files_of_real_cameras_and_editors(tmp_path):
    if not (data := os.environ.get("TAGFIELD_DATA")):
        pytest.skip("set TAGFIELD_DATA to a folder with camera-files/")
    files = (f for f in Path(data, "camera-files").iterdir() if f.suffix in embedding.WRITABLE)
    assert_only_keywords_change(tmp_path, [shutil.copyfile(f, tmp_path / f.name) for f in files])


@pytest.mark.parametrize("options", [{}, {"lossless": True}])
def test_a_simple_webp_gains_what_announces_its_xmp(tmp_path, options):
    path = tmp_path / "a.webp"
    Image.new("RGBA", (9, 7), (200, 0, 0, 99)).save(path, **options)
    before = pixels(path)
    assert not write(tmp_path).notes
    with Image.open(path) as image:
        assert b"heron" in image.info["xmp"] and pixels(path) == before


def with_segment(path, marker, data, before=b"\xff\xdb"):
    whole = path.read_bytes()
    at = whole.index(before)
    path.write_bytes(
        whole[:at] + struct.pack(">BBH", 255, marker, len(data) + 2) + data + whole[at:]
    )


def test_a_second_picture_is_still_found_when_a_block_behind_its_index_grows(tmp_path):
    path = save(tmp_path / "a.jpg", 2, format="MPO")
    before, theirs = pixels(path), packet(["sea"])
    segment = struct.pack(">BBH", 255, 0xE1, len(theirs) + 31) + b"http://ns.adobe.com/xap/1.0/\0"
    at = path.read_bytes().index(b"\xff\xdb")
    path.write_bytes(jpeg.rewritten(path.read_bytes(), [Segment(Payload.XMP, theirs, at, at)]))
    assert path.read_bytes().index(segment) > path.read_bytes().index(b"MPF\0")
    assert not write(tmp_path).notes
    assert pixels(path) == before


def album(path):
    return save(path.with_suffix(".tif"), 14)


def tiff_with_a_trailer(path):
    path = save(path.with_suffix(".tif"))
    path.write_bytes(path.read_bytes() + b"layers")
    return path


def hard_link(path):
    path.with_suffix(".bak").hardlink_to(save(path))
    return path


def read_only(path):
    save(path).chmod(0o444)
    if os.access(path, os.W_OK):
        pytest.skip("nothing is read-only to root")
    return path


def signed(path):
    with_segment(save(path), 0xEB, b"JP\0\1\0\0\0\1\0\0\0\x20jumb\0\0\0\x1ejumdc2pa")
    return path


def preview_behind_the_pixels(path):
    def whole(offset):
        exif = Image.Exif()
        exif[0x927C] = b"maker note" + struct.pack(">I", offset)
        return save(path, exif=exif).read_bytes()

    size, base = len(whole(0)), whole(0).index(b"Exif\0\0") + 6
    preview = io.BytesIO()
    Image.new("RGB", (8, 8)).save(preview, "JPEG")
    path.write_bytes(whole(size - base) + preview.getvalue())
    return path


@pytest.mark.parametrize(
    "make", [album, tiff_with_a_trailer, hard_link, read_only, signed, preview_behind_the_pixels]
)
def test_a_file_that_would_come_to_harm_is_left_alone_and_offered_a_sidecar(tmp_path, make):
    path = make(tmp_path / "a.jpg")
    before, names = path.read_bytes(), {*tmp_path.iterdir(), tmp_path / ".tagfield"}
    report = write(tmp_path)
    assert (report.failures, report.refused) == (1, [1]) and "Use a sidecar" in report.notes[0]
    assert set(tmp_path.iterdir()) == names
    assert not write(tmp_path, or_sidecar=True).failures
    assert path.read_bytes() == before and b"heron" in Path(f"{path}.xmp").read_bytes()


@pytest.mark.parametrize("lost", [b"as scanned", b"Someone", b"+0.5", b"clip"])
def test_a_draft_that_lacks_anything_is_thrown_away(tmp_path, monkeypatch, lost):
    exif = Image.Exif()
    exif[315] = "Someone"
    path = save(tmp_path / "a.jpg", exif=exif, comment="as scanned", xmp=packet([]))
    path.write_bytes(before := path.read_bytes() + b"clip")
    rewritten = jpeg.rewritten
    monkeypatch.setattr(jpeg, "rewritten", lambda *a: rewritten(*a).replace(lost, b"x" * len(lost)))
    assert write(tmp_path).failures == 1
    assert path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such owners or attributes")
@pytest.mark.parametrize("update_date", [False, True])
def test_the_file_keeps_its_rights_attributes_and_unless_asked_its_date(tmp_path, update_date):
    path = save(tmp_path / "a.png")
    path.chmod(0o640)
    os.utime(path, (10**9, 10**9))
    if os.getuid() == 0:
        os.chown(path, 1234, 1234)
    try:
        os.setxattr(path, "user.xdg.tags", b"to print")
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    before = path.stat()
    assert not write(tmp_path, update_date=update_date).notes
    after = path.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, *before[4:6])
    assert os.getxattr(path, "user.xdg.tags") == b"to print"
    assert (after.st_mtime > 10**9) == update_date


def test_a_stranger_under_the_pictures_name_gets_no_keywords(tmp_path):
    path = save(tmp_path / "a.jpg")
    with opened(tmp_path) as project:
        project.pictures.save([project.pictures[1]._replace(content=digest_of(path))])
        tag(project, [1], confirm=["sea"])
        Image.fromarray(scene(7)).save(path)
        assert "another picture" in export(project, "embedded").notes[0]
    assert not read_embedded(path).keywords


def resource(number, value):
    return struct.pack(">4sHHI", b"8BIM", number, 0, len(value)) + value + bytes(len(value) % 2)


@pytest.mark.parametrize(
    ("words", "garble"),
    [
        (["łąka", "źrebię"], lambda word: word.encode("cp1250")),
        (["море", "чайка"], lambda word: word.encode("koi8-r")),
        (["東京", "海"], lambda word: word.encode("shift-jis")),
        (["łąka", "źrebię"], lambda word: word.encode("ascii", "replace")),
        (["café", "été"], lambda word: word.encode().decode("latin-1").encode()),
        (["a" + "я" * 40, "b"], lambda word: word.encode()[:64]),
    ],
)
def test_a_garbled_iptc_copy_adds_no_keyword_and_goes_with_its_original(tmp_path, words, garble):
    values = [(25, garble(word)) for word in words] + [(25, b"only here"), (120, b"\xd7\xe0\xe9")]
    bare = b"".join(struct.pack(">BBBH", 0x1C, 2, tag, len(v)) + v for tag, v in values)
    path = save(tmp_path / "a.jpg", xmp=packet(words))
    resources = resource(0x0404, bare) + resource(0x0425, hashlib.md5(bare).digest())
    with_segment(path, 0xED, b"Photoshop 3.0\0" + resources)
    assert read_embedded(path).keywords == [*words, "only here"]
    assert not write(tmp_path, confirm=["sea", "Ölçü"], reject=words[:1]).notes
    found = read_metadata(path).iptc
    assert [each.value for each in found] == [garble(words[1]), b"only here", b"sea", values[-1][1]]
    assert iptc.CHARACTER_SET not in [each.key for each in found]
    assert hashlib.md5(b"".join(each.raw for each in found)).digest() in path.read_bytes()


@needs_exiftool
def test_every_field_is_read_on_its_own(tmp_path):
    fields = ["IPTC:Keywords", "XPKeywords", "LastKeywordXMP", "LastKeywordIPTC", "TagsList"]
    options = [*(f"-{field}=weed" for field in fields), f"-XMP-acdsee:Categories={TREE}"]
    commands, names = [], []
    for number, option in enumerate(options):
        endings = ["jpg", "png", "tif", "webp", "avif"][: 5 if number else 3]
        paths = [save(tmp_path / f"{number}-{ending}.{ending}") for ending in endings]
        commands += [option, *paths, "-overwrite_original", "-execute"]
        names += paths
    exiftool(*commands[:-1])
    assert {p.name for p in names if read_embedded(p).keywords != ["weed"]} == set()


@needs_exiftool
@pytest.mark.parametrize("ending", ["mp4", "mov"])
def test_a_video_has_keywords_inside_or_beside_it(tmp_path, ending):
    fields = ["XMP:Subject", "Keys:Keywords", "ItemList:Keyword", "Microsoft:Category"]
    names = [f"{name}.{ending}" for name in ("0", "1", "2", "3", "full", "stem")]
    paths = [save_video(tmp_path / name, panning(0, 0.3)) for name in names]
    commands = ([f"-{f}=regatta", p, "-execute"] for f, p in zip(fields, paths, strict=False))
    exiftool(*[word for command in commands for word in command][:-1])
    for sidecar in (f"full.{ending}.xmp", "stem.xmp"):
        (tmp_path / sidecar).write_bytes(packet(["regatta"]))
    with opened(tmp_path) as project:
        apply_import(project, plan_sidecars(project))
        found = {name.partition("#")[0]: words for name, words in confirmed(project).items()}
    assert found == {name: {"regatta"} for name in names}
