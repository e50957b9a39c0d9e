"""Keywords stay with their pictures, whatever happens to the files."""

import os
import shutil

import pytest

from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.indexing import index, scan
from tagfield.indexing.questions import answer
from tagfield.project import Project
from tagfield.store.records import Status
from tests.media import panning, save_scene, save_video
from tests.systems import needs_birth_times

NAMES = ["a.jpg", "b.jpg", "trip/c.png"]


@pytest.fixture
def project(tmp_path):
    """Indexed, with each picture's first name as its keyword."""
    for seed, name in enumerate(NAMES):
        save_scene(tmp_path / "pictures" / name, seed)
    with Project(tmp_path / "pictures", tmp_path / "project") as project:
        index(project, "classic")
        for picture in project.pictures:
            tag(project, [picture.id], confirm=[picture.path])
        yield project


def keywords(project, status=Status.PRESENT):
    return {
        picture.path: sorted(map(project.vocabulary.path, project.catalog.decisions_on(picture.id)))
        for picture in project.pictures
        if picture.status == status
    }


def move(project, old, new):
    (project.folder / new).parent.mkdir(exist_ok=True)
    (project.folder / old).replace(project.folder / new)


def counts(report):
    return {name: count for name, count in report.changes.counts().items() if count}


def test_nothing_is_done_twice(project):
    report = index(project)
    assert (counts(report), report.described, report.pictures) == ({}, 0, 3)


def test_renamed_and_moved_files_keep_keywords_and_features(project):
    move(project, "a.jpg", "new/heron.jpg")
    move(project, "trip", "holiday")
    report = index(project)
    assert (counts(report), report.described) == ({"moved": 2}, 0)
    expected = {"new/heron.jpg": ["a.jpg"], "b.jpg": ["b.jpg"], "holiday/c.png": ["trip/c.png"]}
    assert keywords(project) == expected


def test_files_that_trade_names_keep_their_own_keywords(project):
    for old, new in [("a.jpg", "x"), ("b.jpg", "a.jpg"), ("x", "b.jpg")]:
        move(project, old, new)
    scan(project)
    assert (keywords(project)["a.jpg"], keywords(project)["b.jpg"]) == (["b.jpg"], ["a.jpg"])


def test_an_overwritten_files_keywords_wait_for_it(project, tmp_path):
    shutil.copy(project.folder / "b.jpg", tmp_path / "kept")
    move(project, "a.jpg", "b.jpg")
    assert counts(index(project)) == {"moved": 1, "missing": 1}
    assert keywords(project)["b.jpg"] == ["a.jpg"]
    shutil.copy(tmp_path / "kept", project.folder / "back.jpg")
    scan(project)
    assert keywords(project)["back.jpg"] == ["b.jpg"]


def test_a_file_that_is_copied_and_deleted_later_has_moved(project):
    shutil.copy(project.folder / "a.jpg", project.folder / "copy.jpg")
    index(project)
    assert keywords(project)["copy.jpg"] == []
    (project.folder / "a.jpg").unlink()
    assert counts(index(project)) == {"moved": 1}
    assert keywords(project)["copy.jpg"] == ["a.jpg"]


def test_a_file_renamed_before_it_was_read_keeps_its_keywords(project):
    save_scene(project.folder / "new.jpg", 9)
    scan(project)
    tag(project, [project.picture("new.jpg").id], confirm=["early"])
    move(project, "new.jpg", "newer.jpg")
    index(project)
    assert keywords(project)["newer.jpg"] == ["early"]


@needs_birth_times
def test_an_edited_file_keeps_its_keywords_and_is_read_again(project):
    before = project.picture("a.jpg").content
    save_scene(project.folder / "a.jpg", 9)
    report = index(project)
    assert (counts(report), report.described) == ({"changed": 1}, 1)
    assert project.picture("a.jpg").content not in ("", before)
    assert keywords(project)["a.jpg"] == ["a.jpg"]


def test_new_metadata_or_a_new_time_is_no_change(project):
    save_scene(project.folder / "a.jpg", 0, xmp=b'<x exif:DateTimeOriginal="1962-07-01T10:00"/>')
    os.utime(project.folder / "b.jpg", (0, 0))
    report = index(project)
    assert (counts(report), report.described) == ({}, 0)


def test_an_unplugged_drive_deletes_nothing(project, tmp_path):
    before = keywords(project)
    project.folder.rename(tmp_path / "away")
    with pytest.raises(TagfieldError, match="plugged in"):
        index(project)
    project.folder.mkdir()
    assert counts(index(project)) == {"missing": 3}
    assert keywords(project, Status.MISSING) == before
    project.folder.rmdir()
    (tmp_path / "away").rename(project.folder)
    assert index(project).described == 0
    assert keywords(project) == before


def test_a_copy_of_the_whole_folder_is_the_same_project(project, tmp_path):
    shutil.copytree(project.folder, tmp_path / "copy", copy_function=shutil.copy)
    with Project(tmp_path / "copy", project.directory) as copy:
        assert index(copy).described == 0
        assert keywords(copy) == keywords(project)


def test_a_video_becomes_keyframes_that_follow_it(project):
    shots = panning(1, 2) + panning(2, 2)
    save_video(project.folder / "clip.mp4", shots + panning(3, 2))
    index(project)
    tag(project, [project.picture("clip.mp4#t=3").id], confirm=["heron"])
    move(project, "clip.mp4", "film.mp4")
    assert counts(index(project)) == {"moved": 1}
    frames = {"film.mp4#t=1": [], "film.mp4#t=3": ["heron"], "film.mp4#t=5": []}
    assert keywords(project) == {name: [name] for name in NAMES} | frames

    save_video(project.folder / "film.mp4", shots)
    index(project)
    assert index(project).described == 0
    assert keywords(project, Status.MISSING) == {"film.mp4#t=5": []}
    assert keywords(project)["film.mp4#t=3"] == ["heron"]


def test_a_stack_shows_its_jpeg_with_the_keywords_of_all(project):
    save_scene(project.folder / "A.tif", 7)
    (project.folder / "a.cr2").write_bytes(b"a master that cannot be read")
    index(project)
    tag(project, [project.picture("A.tif").id], confirm=["master"])

    report = index(project, stack=True)
    assert (report.pictures, report.problems) == (3, {})
    assert keywords(project)["a.jpg"] == ["a.jpg", "master"]
    assert set(keywords(project, Status.STACKED)) == {"A.tif", "a.cr2"}

    (project.folder / "a.jpg").unlink()
    index(project)
    assert keywords(project)["A.tif"] == ["a.jpg", "master"]
    index(project, stack=False)
    assert keywords(project, Status.STACKED) == {}


def test_an_overwritten_video_comes_back_with_all_its_keyframes(project, tmp_path):
    kept = save_video(tmp_path / "kept.mp4", panning(1, 2) + panning(2, 2))
    shutil.copy(kept, project.folder / "long.mp4")
    save_video(project.folder / "short.mp4", panning(3, 2))
    index(project)
    for name in ("long.mp4#t=1", "long.mp4#t=3"):
        tag(project, [project.picture(name).id], confirm=["heron"])
    move(project, "short.mp4", "long.mp4")
    index(project)
    shutil.copy(kept, project.folder / "back.mp4")
    index(project)
    frames = {"long.mp4#t=1": [], "back.mp4#t=1": ["heron"], "back.mp4#t=3": ["heron"]}
    assert keywords(project) == {name: [name] for name in NAMES} | frames


def test_a_strange_video_gets_none_of_the_keywords_of_the_one_whose_name_it_took(project):
    save_video(project.folder / "clip.mp4", panning(1, 2))
    index(project)
    tag(project, [project.picture("clip.mp4#t=1").id], confirm=["heron"])
    save_video(project.folder / "other.mp4", panning(2, 2)).replace(project.folder / "clip.mp4")
    report = index(project)
    assert keywords(project)["clip.mp4#t=1"] == []
    answer(project, report.questions, same=True)
    assert keywords(project)["clip.mp4#t=1"] == ["heron"]
