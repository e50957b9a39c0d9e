"""Other programs read what we write, and we read what they write."""

import json

import pytest

from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_sidecars
from tests.exiftool import exiftool, needs_exiftool
from tests.folders import confirmed, scanned

KEYWORDS = ["Places|Lyon", "Paris, Texas", "東京 & <co>"]
FLAT = ["Places", "Lyon", "Paris, Texas", "東京 & <co>"]


def tags_of(path):
    return json.loads(exiftool("-json", path))[0]


@needs_exiftool
def test_exiftool_reads_our_sidecar_and_keeps_its_rating(project, beach):
    sidecar = project.folder / "beach.jpg.xmp"
    exiftool("-Rating=4", sidecar)
    tag(project, beach, confirm=KEYWORDS)
    export(project, "xmp")
    tags = tags_of(sidecar)
    assert (tags["Subject"], tags["HierarchicalSubject"], tags["Rating"]) == (FLAT, KEYWORDS, 4)
    assert tags["TagsList"] == ["Places/Lyon", *KEYWORDS[1:]]


@needs_exiftool
@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.png", "a.webp"])
def test_exiftool_reads_our_embedded_keywords_beside_its_own_tags(tmp_path, name):
    with scanned(tmp_path, [name]) as project:
        exiftool("-Artist=Someone", "-XMP:Rating=4", "-IPTC:City=Orléans", tmp_path / name)
        tag(project, [1], confirm=KEYWORDS)
        export(project, "embedded")
    tags = tags_of(tmp_path / name)
    assert (tags["Subject"], tags["HierarchicalSubject"]) == (FLAT, KEYWORDS)
    assert (tags["Artist"], tags["Rating"]) == ("Someone", 4)
    if name != "a.webp":
        # The IPTC is in an unnamed code page, so it takes only what is safe in any.
        assert (tags["Keywords"], tags["City"]) == (FLAT[:3], "Orléans")


@needs_exiftool
def test_we_read_what_exiftool_writes(tmp_path):
    inside = ["a.jpg", "b.png", "c.tif", "d.webp", "e.avif"]
    long = "é" * 40
    with scanned(tmp_path, [*inside, "beside.jpg", "iptc.jpg", "iptc.tif", "long.jpg"]) as project:
        fields = [*(f"-XMP:Subject={k}" for k in FLAT), "-XMP:HierarchicalSubject=Places|Lyon"]
        exiftool(*fields, *(tmp_path / name for name in inside))
        exiftool(*fields, tmp_path / "beside.xmp")
        old = ["-IPTC:Keywords=café", "-IPTC:Keywords=1962"]
        exiftool(*old, tmp_path / "iptc.jpg", tmp_path / "iptc.tif")
        both = [f"-IPTC:Keywords={long}", f"-XMP:Subject={long}", "-CodedCharacterSet=UTF8"]
        exiftool(*both, tmp_path / "long.jpg")
        apply_import(project, plan_sidecars(project))
        assert confirmed(project) == {
            **{name: set(KEYWORDS) for name in [*inside, "beside.jpg"]},
            **{name: {"café", "1962"} for name in ["iptc.jpg", "iptc.tif"]},
            "long.jpg": {long},
        }
