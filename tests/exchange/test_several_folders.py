"""Imports and exports of a project with a further folder."""

import json
import shutil

import pytest

from tagfield import TagfieldError
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import FORMATS, export
from tagfield.exchange.importing import apply_import, plan_file, plan_folder_names, plan_sidecars
from tagfield.indexing import add_folder, index, move_folder, scan
from tagfield.project import Project
from tests.folders import confirmed, everything, import_text
from tests.media import save_scene

KEYWORDS = {"a.jpg": {"sea"}, "N:a.jpg": {"sky"}, "N:trips/b.jpg": {"sand"}}
BESIDE = ["xmp", "xmp-lightroom", "embedded", "txt"]
FILES = [
    n for n, each in FORMATS.items() if each.suffix and not each.is_vocabulary and n != "changes"
]


def both(tmp_path, name):
    project = Project(tmp_path / "home", tmp_path / name)
    add_folder(project, tmp_path / "drive", "N")
    scan(project)
    return project


@pytest.fixture
def project(tmp_path):
    for seed, name in enumerate(("home/a.jpg", "drive/a.jpg", "drive/trips/b.jpg")):
        save_scene(tmp_path / name, seed)
    with both(tmp_path, "project") as project:
        for name, keywords in KEYWORDS.items():
            tag(project, [project.picture(name).id], confirm=keywords)
        yield project


@pytest.mark.parametrize("format", BESIDE + FILES)
def test_every_export_imports_again(project, tmp_path, format):
    path = tmp_path / f"out{FORMATS[format].suffix}" if format in FILES else None
    assert export(project, format, path).pictures == 3
    assert not list(tmp_path.rglob("*:*"))
    with both(tmp_path, "second") as second:
        apply_import(second, plan_file(second, path) if path else plan_sidecars(second))
        assert confirmed(second) == KEYWORDS


def test_other_programs_get_names_that_they_can_open(project, tmp_path):
    (tmp_path / "mounted").mkdir()
    move_folder(project, "N", drive := (tmp_path / "drive").rename(tmp_path / "mounted" / "home"))
    written = {}
    for format in ("coco", "fiftyone", "label-studio", "cvat"):
        export(project, format, path := tmp_path / f"{format}{FORMATS[format].suffix}")
        written[format] = path.read_text("utf-8")
        with Project(tmp_path / "home", tmp_path / format) as second:
            add_folder(second, drive, "N")
            apply_import(second, plan_file(second, path))
            assert confirmed(second) == KEYWORDS
    further = [(drive / name).as_posix() for name in ("a.jpg", "trips/b.jpg")]
    files = [image["file_name"] for image in json.loads(written["coco"])["images"]]
    assert files == [*further, "a.jpg"]
    assert list(json.loads(written["fiftyone"])["labels"]) == [*further, "a"]
    served = [
        task["data"]["image"].partition("=")[2] for task in json.loads(written["label-studio"])
    ]
    assert served == ["mounted/home/a.jpg", "mounted/home/trips/b.jpg", "home/a.jpg"]
    assert 'name="N/trips/b.jpg"' in written["cvat"]
    (note,) = export(project, "jsonl", project.folder / "metadata.jsonl").notes
    assert "no picture of a further folder" in note


@pytest.mark.parametrize("format", BESIDE)
def test_an_offline_folder_is_left_out_and_named(project, tmp_path, format):
    (tmp_path / "drive").rename(tmp_path / "away")
    report = export(project, format)
    assert (report.pictures, report.failures) == (1, 0) and "2 pictures offline" in report.notes[0]
    assert "offline" in plan_sidecars(project).listing.notes[0]
    assert not (tmp_path / "drive").exists()


def test_sidecars_elsewhere_are_kept_apart_by_folder(project, tmp_path):
    export(project, "txt", tmp_path / "out")
    written = {p.relative_to(tmp_path).as_posix(): p.read_text() for p in tmp_path.rglob("*.txt")}
    assert written == {"out/a.txt": "sea", "out/N/a.txt": "sky", "out/N/trips/b.txt": "sand"}
    with pytest.raises(TagfieldError, match="other pictures would take them"):
        export(project, "txt", tmp_path / "drive")


def test_an_export_takes_back_its_keyword_after_the_folder_has_moved(project, tmp_path):
    export(project, "txt")
    move_folder(project, "N", (tmp_path / "drive").rename(tmp_path / "moved"))
    tag(project, [project.picture("N:a.jpg").id], confirm=["sun"], reject=["sky"])
    export(project, "txt")
    assert (tmp_path / "moved" / "a.txt").read_text() == "sun"


def test_no_output_lands_on_a_further_folder_s_files_or_makes_its_drive(project, tmp_path):
    export(project, "txt")
    (tmp_path / "link.csv").hardlink_to(tmp_path / "drive" / "a.jpg")
    for name, what in (("drive/a.txt", "sidecar"), ("link.csv", "one of the pictures")):
        with pytest.raises(TagfieldError, match=what):
            export(project, "csv", tmp_path / name)
    (tmp_path / "drive").rename(tmp_path / "away")
    with pytest.raises(TagfieldError, match="is not there"):
        export(project, "csv", tmp_path / "drive" / "lists" / "out.csv")
    assert not (tmp_path / "drive").exists()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("n:A.JPG", "N:a.jpg"),
        ("{tmp}/drive/a.jpg", "N:a.jpg"),
        ("{tmp}/home/a.jpg", "a.jpg"),
        ("D:\\drive\\a.jpg", "N:a.jpg"),
        ("trips/b.jpg", "N:trips/b.jpg"),
        ("b", "N:trips/b.jpg"),
        ("/somewhere/else/a.jpg", None),
    ],
)
def test_names_as_other_programs_write_them(project, tmp_path, written, meant):
    import_text(
        project,
        f"file,keywords\n{written.format(tmp=tmp_path)},new\n./N:none.jpg,x\nN:trips/b.jpg,x",
    )
    assert [n for n, has in confirmed(project).items() if "new" in has] == [meant] * bool(meant)


def test_folder_names_leave_out_the_drive_s(project):
    apply_import(project, plan_folder_names(project))
    assert confirmed(project) == KEYWORDS | {"N:trips/b.jpg": {"sand", "trips"}}


@pytest.mark.parametrize("is_offline", [False, True])
def test_the_lossless_export_brings_its_folders_along(project, tmp_path, is_offline):
    index(project, "classic")
    export(project, "tagfield", tmp_path / "all.json")
    if is_offline:
        (tmp_path / "drive").rename(tmp_path / "away")
    with Project(tmp_path / "home", tmp_path / "second") as second:
        plan = plan_file(second, tmp_path / "all.json")
        assert not second.folders.further and len(second.pictures) == 1
        apply_import(second, plan)
        assert second.folders == project.folders and everything(second) == everything(project)
        if is_offline:
            move_folder(second, "N", tmp_path / "away")
        assert index(second, "classic").pictures == 3 and confirmed(second) == KEYWORDS


def test_a_colleague_s_copy_of_a_further_folder_is_their_first(project, tmp_path):
    index(project, "classic")
    selection = [project.picture(name).id for name in ("N:a.jpg", "N:trips/b.jpg")]
    export(project, "tagfield", tmp_path / "out.json", pictures=selection)
    with Project(shutil.copytree(tmp_path / "drive", tmp_path / "theirs")) as theirs:
        index(theirs, "classic")
        apply_import(theirs, plan_file(theirs, tmp_path / "out.json"))
        assert not theirs.folders.further
        tag(theirs, [theirs.picture("a.jpg").id], confirm=["sun"])
        export(theirs, "tagfield", tmp_path / "back.json")
    apply_import(project, plan_file(project, tmp_path / "back.json"))
    assert confirmed(project) == KEYWORDS | {"N:a.jpg": {"sky", "sun"}}
