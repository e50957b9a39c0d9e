import io
import sys

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from tagfield.editing import keywords, merging
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_sidecars
from tagfield.formats import xmp
from tagfield.formats.embedded import read_embedded
from tagfield.formats.revision import Revision
from tagfield.imaging.decode import read_image
from tagfield.indexing import index, scan
from tests.folders import scanned
from tests.packets import packet
from tests.systems import needs_links


def held(path):
    return set(xmp.read_keywords(path.read_bytes()).keywords)


def add_elsewhere(path, keyword):
    """As another program would."""
    before = xmp.read_keywords(path.read_bytes())
    path.write_bytes(xmp.revised(path.read_bytes(), Revision(before, [*before.keywords, keyword])))


def written(folder):
    return {path.name for path in folder.glob("*.[xt]??")}


@pytest.fixture
def sidecar(project):
    path = project.folder / "beach.xmp"
    path.write_bytes(packet(["Birds", "heron", "sea", "colour", "junk", "auto"], ["Birds|heron"]))
    return path


@pytest.mark.parametrize(
    ("format", "file"),
    [("xmp", "beach.jpg.xmp"), ("xmp-lightroom", "beach.xmp"), ("txt", "beach.txt")],
)
def test_only_pictures_with_keywords_get_a_file(project, beach, format, file):
    tag(project, beach, confirm=["sea"])
    assert export(project, format).pictures == 1
    assert written(project.folder) == {file}


def test_a_sidecar_loses_only_what_was_rejected_removed_or_renamed(project, beach, sidecar):
    apply_import(project, plan_sidecars(project))
    add_elsewhere(sidecar, "theirs|later")
    find = project.vocabulary.require
    tag(project, beach, confirm=["sun", "car"], reject=["sea"], clear=["colour"])
    keywords.rename(project, find("Birds"), "Aves")
    merging.remove(project, [find("junk")])
    merging.merge(project, [find("auto")], find("car"))
    export(project, "xmp")
    assert held(sidecar) == {"Aves|heron", "sun", "car", "theirs|later"}
    assert b"Birds" not in sidecar.read_bytes() and b'Rating="4"' in sidecar.read_bytes()
    assert written(project.folder) == {"beach.xmp"}


def test_undoing_an_import_takes_nothing_from_the_sidecar(project, sidecar):
    before = sidecar.read_bytes()
    apply_import(project, plan_sidecars(project))
    export(project, "xmp")
    project.journal.undo()
    export(project, "xmp")
    assert sidecar.read_bytes() == before


def test_a_keyword_that_was_exported_and_then_undone_goes_again(project, beach, sidecar):
    before = held(sidecar)
    tag(project, beach, confirm=["mistake", "sea"])
    export(project, "xmp")
    export(project, "xmp")
    project.journal.undo()
    export(project, "xmp")
    assert held(sidecar) == before


def test_a_renaming_follows_a_keyword_that_was_never_imported(project, sidecar):
    keywords.rename(project, *keywords.add_keywords(project, ["colour"]), "hue")
    export(project, "xmp")
    assert held(sidecar) == {"Birds|heron", "sea", "hue", "junk", "auto"}


def test_a_new_sidecar_hides_no_embedded_keyword(project, beach):
    Image.new("RGB", (8, 8)).save(project.folder / "beach.jpg", xmp=packet(["inside", "wrong"]))
    tag(project, beach, reject=["wrong"])
    export(project, "xmp")
    assert held(project.folder / "beach.jpg.xmp") == {"inside"}


def test_sidecars_can_go_to_another_folder(project, beach, sidecar, tmp_path):
    before = sidecar.read_bytes()
    tag(project, [picture.id for picture in project.pictures], confirm=["sun"])
    export(project, "xmp", tmp_path / "out")
    assert held(tmp_path / "out/trips/café 01.jpg.xmp") == {"sun"}
    assert held(tmp_path / "out/beach.jpg.xmp") == held(sidecar) | {"sun"}
    assert sidecar.read_bytes() == before


def test_a_damaged_sidecar_is_reported_and_kept(project, sidecar):
    sidecar.write_bytes(b"<x:xmpmeta")
    tag(project, [picture.id for picture in project.pictures], confirm=["sun"])
    report = export(project, "xmp")
    assert (report.pictures, report.failures) == (2, 1)
    assert sidecar.read_bytes() == b"<x:xmpmeta"


def test_two_pictures_share_no_sidecar_unless_stacked(tmp_path):
    with scanned(tmp_path, ["a.jpg", "a.png"]) as project:
        tag(project, [project.picture("a.jpg").id], confirm=["sea"])
        assert "would share a.xmp with a.png" in export(project, "xmp-lightroom").notes[0]
        assert not written(tmp_path)
        project.configure(stack=True)
        scan(project)
        assert not export(project, "xmp-lightroom").notes
        assert held(tmp_path / "a.xmp") == {"sea"}


def test_captions_are_merged_and_never_left_empty(project, beach):
    caption = project.folder / "beach.txt"
    caption.write_text("theirs, wrong\n")
    tag(project, beach, confirm=["sea", "Paris, Texas"], reject=["wrong"])
    assert "“Paris, Texas” was left out" in export(project, "txt").notes[0]
    assert caption.read_text() == "theirs, sea"
    tag(project, beach, reject=["theirs", "sea"])
    export(project, "txt")
    assert not caption.exists()


@pytest.mark.parametrize("name", ["é.jpg", "a.png", "a.tif", "a.webp"])
def test_embedding_keeps_the_pixels_and_the_index(tmp_path, name):
    with scanned(tmp_path, [name, "b.gif"]) as project:
        index(project, "classic")
        picture, pixels = project.picture(name), read_image(tmp_path / name, 100)
        tag(project, [each.id for each in project.pictures], confirm=["Birds|heron", "sea"])
        assert "b.gif was left out" in export(project, "embedded").notes[0]
        tag(project, [picture.id], reject=["sea"])
        export(project, "embedded")
        assert read_embedded(tmp_path / name).keywords == ["Birds|heron"]
        assert np.array_equal(read_image(tmp_path / name, 100), pixels)
        report = index(project)
        assert not report.described and not any(report.changes.counts().values())
        (tmp_path / name).rename(tmp_path / f"moved-{name}")
        scan(project)
        assert project.pictures[picture.id].path == f"moved-{name}"


def test_keywords_behind_the_pixels_of_a_png_are_read_and_kept(tmp_path):
    with scanned(tmp_path, ["a.png"]) as project:
        data, late = (tmp_path / "a.png").read_bytes(), io.BytesIO()
        PngImagePlugin.putchunk(late, b"iTXt", b"XML:com.adobe.xmp" + bytes(5), packet(["theirs"]))
        (tmp_path / "a.png").write_bytes(data[:-12] + late.getvalue() + data[-12:])
        assert read_embedded(tmp_path / "a.png").keywords == ["theirs"]
        tag(project, [1], confirm=["sea"])
        export(project, "embedded")
    assert read_embedded(tmp_path / "a.png").keywords == ["theirs", "sea"]


def test_only_a_tiff_needs_exiv2(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "exiv2", None)
    with scanned(tmp_path, ["a.jpg", "b.tif"]) as project:
        tag(project, [1, 2], confirm=["sea"])
        report = export(project, "embedded")
    assert report.pictures == 1 and "pip install exiv2" in report.notes[0]


def flat(path):
    return xmp.property_reader(path.read_bytes())("http://purl.org/dc/elements/1.1/", "subject")


@pytest.mark.parametrize("inside", [False, True])
def test_levels_that_were_left_out_stay_out(project, beach, inside):
    theirs = packet(["Case7", "heron"], ["Patients|Case7", "darktable|format|jpg"])
    sidecar = project.folder / "beach.jpg.xmp"
    if inside:
        Image.new("RGB", (8, 8)).save(project.folder / "beach.jpg", xmp=theirs)
    else:
        sidecar.write_bytes(theirs)
    keywords.add_keywords(project, ["Birds|heron"])
    apply_import(project, plan_sidecars(project))
    tag(project, beach, confirm=["Patients|Case8", "Places|Lyon"])
    export(project, "xmp")
    assert set(flat(sidecar)) == {"Case7", "heron", "Case8", "Places", "Lyon"}
    keywords.rename(project, project.vocabulary.require("Patients"), "Clients")
    export(project, "xmp")
    assert set(flat(sidecar)) == {"Case7", "heron", "Case8", "Places", "Lyon"}
    assert "Clients|Case7" in held(sidecar)


@pytest.mark.parametrize(
    "text",
    [
        "Interview, 3 May 1962.\n\nShe paid 1,200 francs, no, no, it was 1,200 lire.\n",
        "a man riding a horse on the beach, wrong",
        "Do not publish.",
        "0 0.5 0.5 0.2 0.2",
    ],
)
def test_prose_is_neither_imported_nor_rewritten(project, beach, text):
    (project.folder / "beach.txt").write_text(text)
    plan = plan_sidecars(project)
    assert not plan.additions and "beach.txt" in plan.notes[0]
    tag(project, beach, confirm=["sea"], reject=["wrong"])
    assert export(project, "txt").failures == 1
    assert (project.folder / "beach.txt").read_text() == text


def test_the_caption_of_a_picture_without_decisions_is_left_alone(project):
    (project.folder / "beach.txt").write_text("colour,colour,  sea\n")
    keywords.rename(project, *keywords.add_keywords(project, ["colour"]), "hue")
    export(project, "txt")
    assert (project.folder / "beach.txt").read_text() == "colour,colour,  sea\n"


def test_tags_come_back_as_they_were(project, beach):
    tags = "mira (tides: the second voyage), :d, :|, |_|, <|>_<|>, ||, St. Louis, Sky, a | b"
    tags += ",the legend of zelda: breath of the wild"
    (project.folder / "beach.txt").write_text(tags)
    keywords.add_keywords(project, ["sky"])
    apply_import(project, plan_sidecars(project))
    tag(project, beach, confirm=["sea"])
    tag(project, [project.picture("IMG_0003.JPG").id], confirm=[":¦"])
    export(project, "txt")
    assert (project.folder / "beach.txt").read_text() == f"{tags}, sea"
    assert (project.folder / "IMG_0003.txt").read_text() == ":|"


@needs_links
def test_a_sidecar_that_links_to_a_picture_or_has_two_names_is_left_alone(project, beach, sidecar):
    (project.folder / "twin").hardlink_to(sidecar)
    (project.folder / "beach.txt").symlink_to(project.folder / "new.jpg")
    tag(project, beach, confirm=["sun"])
    assert "hard link" in export(project, "xmp").notes[0]
    assert "is no sidecar" in export(project, "txt").notes[0]
    assert "sun" not in held(sidecar) and not (project.folder / "new.jpg").exists()
