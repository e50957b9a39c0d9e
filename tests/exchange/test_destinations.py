"""No output lands on anything precious, or makes the folder of a drive that is not there."""

import os

import pytest

from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.exchange.destinations import destination
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import plan_file
from tagfield.indexing import scan
from tagfield.project import Project
from tagfield.runtime import drives
from tests.folders import make_pictures, scanned
from tests.systems import ON_WINDOWS, needs_links


@pytest.mark.parametrize(
    "link", [None, pytest.param("symlink_to", marks=needs_links), "hardlink_to"]
)
@pytest.mark.parametrize("name", ["beach.jpg", ".tagfield/project.sqlite", "labels.csv"])
@pytest.mark.parametrize("image", [False, True])
def test_a_picture_the_database_or_an_input_by_any_name(project, tmp_path, name, link, image):
    labels = project.folder / "labels.csv"
    labels.write_text("file,keywords")
    path = project.folder / "trips" / ".." / name
    if link:
        getattr(tmp_path / "out.csv", link)(path)
        path = tmp_path / "out.csv"
    with pytest.raises(TagfieldError, match="written over"):
        destination(project, path, [labels], image=image)


@pytest.mark.parametrize(
    "name", ["beach.xmp", "beach.txt", ".tagfield/project.sqlite-wal", ".tagfield/backups/a"]
)
def test_sidecars_and_the_projects_other_files(project, name):
    for sidecar in ("beach.xmp", "beach.txt"):
        (project.folder / sidecar).write_text("theirs")
    with pytest.raises(TagfieldError, match="written over"):
        export(project, "csv", project.folder / name)


@pytest.mark.parametrize("leaves_a_folder", [False, True])
@pytest.mark.parametrize(
    ("format", "name"), [("csv", "out.csv"), ("xmp", ""), ("xmp", "sidecars"), ("txt", "")]
)
def test_an_unplugged_drive_gets_no_folder_and_no_file(tmp_path, format, name, leaves_a_folder):
    folder = make_pictures(tmp_path / "drive")
    with Project(folder, tmp_path / "project") as project:
        scan(project)
        tag(project, [1, 2, 3], confirm=["sea"])
        folder.rename(tmp_path / "away")
        if leaves_a_folder:
            folder.mkdir()
        with pytest.raises(TagfieldError, match="is not there"):
            export(project, format, folder / name)
    assert folder.exists() == leaves_a_folder and not list(folder.glob("*"))


@needs_links
def test_new_folders_are_made_but_not_those_of_drives(project, tmp_path, monkeypatch):
    export(project, "csv", tmp_path / "exports" / "new" / "out.csv")
    assert (tmp_path / "exports" / "new" / "out.csv").exists()
    monkeypatch.setattr(drives, "_MOUNT_POINTS", [f"{tmp_path}/media/*"])
    monkeypatch.setattr(os.path, "ismount", lambda path: False)
    (tmp_path / "media" / "unmounted").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "drive")
    for folder in ("media/gone", "media/unmounted", "link"):
        for format in ("csv", "xmp"):
            with pytest.raises(TagfieldError, match="is not there"):
                export(project, format, tmp_path / folder / "out")
    with pytest.raises(TagfieldError, match="is not there"):
        Project(project.folder, tmp_path / "media" / "gone" / "project")
    assert [path.name for path in (tmp_path / "media").rglob("*")] == ["unmounted"]
    assert not (tmp_path / "drive").exists()


def test_a_subfolder_that_has_gone_is_not_made_again(project, tmp_path):
    tag(project, [picture.id for picture in project.pictures], confirm=["sea"])
    (project.folder / "trips").rename(tmp_path / "away")
    assert export(project, "xmp").failures == 1
    with pytest.raises(TagfieldError, match="is not there"):
        export(project, "csv", project.folder / "trips" / "out.csv")
    assert not (project.folder / "trips").exists()


@pytest.mark.skipif(ON_WINDOWS, reason="Windows refuses such a name")
@pytest.mark.parametrize("format", ["xlsx", "cvat"])
def test_a_name_that_xml_cannot_hold_is_reported(tmp_path, format):
    with scanned(tmp_path / "pictures", ["a\a.jpg", "b.jpg"]) as project:
        tag(project, [1, 2], confirm=["sea"])
        report = export(project, format, tmp_path / "out")
    assert report.pictures == 1 and "control character" in report.notes[0]


def test_label_studio_tasks_import_again_from_subfolders(tmp_path):
    names = [
        "2019/a.jpg",
        "2020/a.jpg",
        "a.jpg",
        f"2020/deep/100% é#{'' if ON_WINDOWS else '?'}.jpg",
    ]
    with scanned(tmp_path / "pictures", names) as project:
        for picture in project.pictures:
            tag(project, [picture.id], confirm=[f"word {picture.id}"])
        export(project, "label-studio", tmp_path / "tasks.json")
        plan = plan_file(project, tmp_path / "tasks.json")
    assert (plan.unchanged, plan.additions, plan.unmatched) == (4, [], [])
