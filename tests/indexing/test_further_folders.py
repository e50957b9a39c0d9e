"""Several folders in one project: their names, a drive that is away, and taking one out."""

import shutil

import pytest

from tagfield import TagfieldError
from tagfield.browsing.folder_tree import directory_counts, list_folders
from tagfield.browsing.previews import preview
from tagfield.editing.backups import back_up, restore
from tagfield.editing.keywords import add_keywords
from tagfield.editing.tagging import tag
from tagfield.indexing import StrangePlace, add_folder, index, move_folder, remove_folder, scan
from tagfield.learning.suggesting import suggest
from tagfield.project import Project
from tagfield.search.directories import folder_query
from tagfield.search.finding import search
from tests.folders import confirmed, everything, make_pictures
from tests.media import save_scene
from tests.systems import needs_links

FIRST = ["a.jpg", "trips/b.jpg"]
ATTIC = ["attic:a.jpg", "attic:old/trips/d.jpg", "attic:trips/c.jpg"]


@pytest.fixture
def project(tmp_path):
    for seed, name in enumerate(FIRST + ATTIC):
        save_scene(tmp_path / (name.replace(":", "/") if ":" in name else f"home/{name}"), seed)
    with Project(tmp_path / "home", tmp_path / "project") as project:
        add_folder(project, tmp_path / "attic")
        index(project, "classic")
        tag(project, [project.picture("attic:a.jpg").id], confirm=["sea"], done=True)
        yield project


def found(project, query=""):
    return [project.pictures[picture].path for picture in search(project, query).tolist()]


def unplug(folder, leaves_a_folder=False):
    away = folder.rename(folder.with_name("away"))
    if leaves_a_folder:
        folder.mkdir()
    return away


def test_names_files_and_counts(project, tmp_path):
    assert found(project) == FIRST + ATTIC
    assert project.file("attic:a.jpg") == tmp_path / "attic" / "a.jpg"
    for name in ("attic:a.jpg", "ATTIC:a.jpg", str(tmp_path / "attic" / "a.jpg")):
        picture = project.picture(name)
        assert (picture.path, picture.file_name, picture.directory) == (ATTIC[0], "a.jpg", "attic:")
    assert [(each.name, each.pictures) for each in list_folders(project)] == [("", 2), ("attic", 3)]
    for (root, path), count in directory_counts(project).items():
        assert len(found(project, folder_query(root, path))) == count
    assert found(project, "folder:trips") == ["trips/b.jpg", *ATTIC[1:]]
    assert found(project, "folder:attic") == found(project, "folder:attic:") == ATTIC
    assert found(project, "name:a.*") == ["a.jpg", "attic:a.jpg"]
    assert found(project, "name:attic") == []
    assert found(project, "occasion:a.jpg") == ["a.jpg"]


@pytest.mark.parametrize("leaves_a_folder", [False, True])
@pytest.mark.parametrize(("folder", "root"), [("attic", "attic"), ("home", "")])
def test_an_offline_folder_is_still_worked_on(project, tmp_path, folder, root, leaves_a_folder):
    unplug(tmp_path / folder, leaves_a_folder)
    save_scene(tmp_path / ("home" if root else "attic") / "new.jpg", 9)
    report = index(project)
    assert (report.changes.missing, report.changes.new, report.changes.offline) == (0, 1, (root,))
    assert "is offline" in report.summary() and report.pictures == 6 and not report.problems
    assert [each.name for each in list_folders(project) if each.offline] == [root]
    picture = project.picture(ATTIC[1] if root else "a.jpg")
    assert preview(project, picture, 64).any()
    assert next(iter(suggest(project, [picture.id])))[1]
    tag(project, [picture.id], confirm=["sky"])
    assert found(project, "confirmed:sky") == [picture.path]


def test_a_copy_does_not_take_the_keywords_of_an_offline_original(project, tmp_path):
    shutil.copy2(unplug(tmp_path / "attic") / "a.jpg", tmp_path / "home" / "copy.jpg")
    scan(project)
    assert confirmed(project) == {"attic:a.jpg": {"sea"}}


def test_keywords_follow_a_picture_to_another_folder_and_back(project, tmp_path):
    shutil.copy(tmp_path / "attic" / "a.jpg", tmp_path / "home" / "moved.jpg")
    (tmp_path / "attic" / "a.jpg").unlink()
    assert scan(project).moved == 1 and confirmed(project) == {"moved.jpg": {"sea"}}
    (tmp_path / "home" / "moved.jpg").rename(tmp_path / "attic" / "back.jpg")
    assert scan(project).moved == 1 and confirmed(project) == {"attic:back.jpg": {"sea"}}
    (tmp_path / "attic").rename(tmp_path / "home" / "inside")
    assert scan(project).moved == 3 and confirmed(project) == {"inside/back.jpg": {"sea"}}


def test_pointing_to_a_new_place(project, tmp_path):
    copy = shutil.copytree(unplug(tmp_path / "attic"), tmp_path / "disk" / "copy")
    with pytest.raises(StrangePlace):
        move_folder(project, "attic", copy.parent)
    move_folder(project, "Attic", copy)
    report = index(project)
    assert not any(report.changes.counts().values()) and not report.described
    assert not project.offline() and confirmed(project) == {"attic:a.jpg": {"sea"}}
    project.journal.undo()
    assert project.offline() == {"attic"}


def test_removal_deletes_no_file_and_is_undone(project, tmp_path):
    before, backup = everything(project), back_up(project)
    ways_back = (
        project.journal.undo,
        lambda: restore(project, backup),
        lambda: add_folder(project, tmp_path / "attic"),
    )
    with Project(project.folder, project.directory) as other:
        for come_back in ways_back:
            remove_folder(project, "attic")
            other.sync()
            assert index(project).pictures == 2 and len(project.pictures) == 2
            assert found(project) == found(other) == FIRST and not project.catalog.done
            assert project.vectors.current("classic").described.sum() == 2
            assert len(list((tmp_path / "attic").rglob("*.jpg"))) == 3
            come_back()
            assert found(project) == FIRST + ATTIC and everything(project) == before
            assert project.vectors.current("classic").ready.sum() == 5


def test_undoing_an_addition_takes_its_pictures_out(project, tmp_path):
    name = add_folder(project, make_pictures(tmp_path / "more" / "attic", ["x.jpg"]))
    scan(project)
    assert name == "attic 2" and found(project, 'folder:"attic 2:"') == ["attic 2:x.jpg"]
    project.journal.undo()
    add_keywords(project, ["so that there is nothing to redo"])
    assert scan(project).missing == 0 and found(project) == FIRST + ATTIC


@pytest.mark.parametrize(
    ("place", "name", "cause"),
    [
        ("home", None, "in this project already"),
        pytest.param("link", None, "in this project already", marks=needs_links),
        ("attic/old", None, "is inside the folder “attic”"),
        ("home/trips", None, "is inside the first folder"),
        (".", None, "cannot be nested"),
        ("gone", None, "is not there"),
        ("home/a.jpg", None, "is a file"),
        ("free", "ATTIC", "already"),
        ("free", "a:b", "cannot hold ':'"),
        ("free", " ", "needs a name"),
    ],
)
def test_a_folder_that_cannot_be_added(project, tmp_path, place, name, cause):
    (tmp_path / "free").mkdir()
    if place == "link":
        (tmp_path / "link").symlink_to(tmp_path / "attic")
    with pytest.raises(TagfieldError, match=cause):
        add_folder(project, tmp_path / place, name)
    assert list(project.folders.further) == ["attic"]


@needs_links
def test_no_file_gets_two_names_and_no_name_two_files(project, tmp_path):
    (tmp_path / "home" / "link").symlink_to(tmp_path / "attic" / "old")
    make_pictures(tmp_path / "home", ["attic:a.jpg", "12:30.jpg"])
    assert list(scan(project).problems) == ["attic:a.jpg"]
    assert found(project) == ["12:30.jpg", *FIRST, *ATTIC]
    with pytest.raises(TagfieldError, match="would seem to be in"):
        add_folder(project, make_pictures(tmp_path / "more"), "12")


def test_a_project_is_not_made_on_a_drive_that_is_not_there(project, tmp_path):
    with pytest.raises(TagfieldError, match="is not there"):
        Project(project.folder, tmp_path / "drive" / "projects" / "this")
    assert not (tmp_path / "drive").exists()
