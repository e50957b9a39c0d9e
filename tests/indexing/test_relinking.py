"""The relinking rule, case by case and over random histories of a folder."""

import os
import random
import shutil

import numpy as np
import pytest
from PIL import ExifTags, Image

from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.features.extraction import extract
from tagfield.features.kind import Describer, Description
from tagfield.indexing import scan, sighting
from tagfield.indexing.noting import note_facts
from tagfield.indexing.questions import answer, open_questions, question_about
from tagfield.indexing.storing import store_batch
from tagfield.progress import silent
from tagfield.project import Project
from tagfield.store.records import Status
from tests.systems import needs_birth_times

BLIND = Describer(lambda pixels: Description(np.ones(2, np.float32)), 32)


def index(project):
    """Scans and reads, without the cost of real features."""
    changes = scan(project)
    note_facts(project, lambda names: None, None, silent)
    unread = {p.path: [p] for p in project.pictures if p.status == Status.PRESENT and not p.content}
    store_batch(project, "blind", unread, {n: extract(project.file(n), BLIND) for n in unread})
    return changes


def save(path, seed, brighter=0, taken=None):
    """Uncompressed and of one date, so that all files have the same size and time."""
    pixels = np.random.default_rng(seed).integers(0, 150, (24, 32, 3), np.uint8) + brighter
    tags = {ExifTags.Base.DateTime: taken} if taken else {}
    Image.fromarray(pixels).save(path, "TIFF", tiffinfo=tags)
    os.utime(path, (1e9, 1e9))


def save_anew(path, seed, **options):
    """As most editors do: into another file, which then takes the name."""
    save(draft := path.with_name(".draft"), seed, **options)
    draft.replace(path)


def keywords(project, status=Status.PRESENT):
    return {
        picture.path: sorted(map(project.vocabulary.path, project.catalog.decisions_on(picture.id)))
        for picture in project.pictures
        if picture.status == status
    }


def asked(project):
    return [(each.picture.path, each.former.path) for each in open_questions(project)]


@pytest.fixture
def project(tmp_path):
    """a.tif, which shows a heron."""
    (tmp_path / "f").mkdir()
    save(tmp_path / "f/a.tif", 0, taken="2020:01:01 10:00:00")
    with Project(tmp_path / "f") as project:
        index(project)
        tag(project, [1], confirm=["heron"])
        yield project


@pytest.mark.parametrize("write", [save, save_anew])
def test_an_edit_keeps_the_keywords_and_its_safety_copy_gets_none(project, write):
    shutil.copy2(project.file("a.tif"), project.file("a copy.tif"))
    write(project.file("a.tif"), 0, brighter=9)
    index(project)
    assert (keywords(project), asked(project)) == ({"a.tif": ["heron"], "a copy.tif": []}, [])


def test_an_editor_that_renames_the_original_leaves_both_with_the_keywords(project):
    project.file("a.tif").rename(project.file("a original.tif"))
    save(project.file("a.tif"), 0, brighter=9)
    index(project)
    assert keywords(project) == {"a.tif": ["heron"], "a original.tif": ["heron"]}


def test_the_time_of_the_exposure_knows_a_picture_that_was_edited_past_likeness(project):
    save_anew(project.file("a.tif"), 1, taken="2020:01:01 10:00:00")
    index(project)
    assert (keywords(project), asked(project)) == ({"a.tif": ["heron"]}, [])


def test_a_picture_from_another_time_is_a_stranger_without_asking(project):
    save_anew(project.file("a.tif"), 1, taken="2024:06:01 08:00:00")
    index(project)
    assert (keywords(project), asked(project)) == ({"a.tif": []}, [])
    assert keywords(project, Status.MISSING) == {"a.tif (replaced 1)": ["heron"]}


@pytest.mark.parametrize(("write", "seed"), [(save_anew, 0), (save, 1)])
def test_a_camera_traps_next_frame_and_an_overwritten_file_are_asked_about(project, write, seed):
    write(project.file("a.tif"), seed, brighter=9, taken="2024:06:01 08:00:00")
    index(project)
    assert (keywords(project), asked(project)) == ({"a.tif": []}, [("a.tif", "a.tif (replaced 1)")])


@pytest.mark.parametrize("same", [True, False])
def test_an_answer_settles_the_question_and_can_be_undone(project, same):
    save_anew(project.file("a.tif"), 1)
    index(project)
    answer(project, [question_about(project, "a.tif")], same=same)
    index(project)
    assert (keywords(project), asked(project)) == ({"a.tif": ["heron"] * same}, [])
    assert keywords(project, Status.MISSING) == {"a.tif (replaced 1)": ["heron"] * (not same)}
    with pytest.raises(TagfieldError, match="no open question"):
        question_about(project, "a.tif")
    project.journal.undo()
    assert (keywords(project), len(asked(project))) == ({"a.tif": []}, 1)


def test_a_picture_that_comes_back_ends_the_question(project, tmp_path):
    project.file("a.tif").rename(tmp_path / "away")
    index(project)
    save(project.file("a.tif"), 1)
    index(project)
    assert len(asked(project)) == 1
    shutil.copy(tmp_path / "away", project.file("back.tif"))
    index(project)
    assert (keywords(project), asked(project)) == ({"a.tif": [], "back.tif": ["heron"]}, [])


def test_a_file_that_was_replaced_after_the_scan_is_left_to_the_next(project):
    save_anew(project.file("a.tif"), 1)
    before = project.picture("a.tif")
    store_batch(
        project, "other", {"a.tif": [before]}, {"a.tif": extract(project.file("a.tif"), BLIND)}
    )
    assert project.picture("a.tif") == before


def test_neither_an_unchanged_folder_nor_a_large_copy_is_read(project, tmp_path, monkeypatch):
    for seed in range(1, 6):
        save(path := project.file(f"{seed}.tif"), seed)
        os.utime(path, (max(seed, 2), max(seed, 2)))
    index(project)
    read, digest_of = [], sighting.digest_of
    monkeypatch.setattr(
        sighting, "digest_of", lambda file: read.append(file.name) or digest_of(file)
    )
    monkeypatch.setattr(sighting, "_MOST_TOUCHED", 3)
    scan(project)
    assert read == []
    with Project(shutil.copytree(project.folder, tmp_path / "copy")) as copy:
        assert not any(scan(copy).counts().values())
    assert sorted(read) == ["1.tif", "2.tif"]


class Folder:
    """Does to a folder what people do, and knows which scene each file shows."""

    NAMES = tuple(f"{letter}.tif" for letter in "abcdefg")

    def __init__(self, path, seed):
        self.path, self.random = path, random.Random(seed)
        self.shows, self.away = {}, []
        self.scenes = self.edits = 0
        path.mkdir()

    def free(self):
        return self.random.choice([name for name in self.NAMES if name not in self.shows])

    def add(self, name=None):
        name, self.scenes = self.free(), self.scenes + 1
        save(self.path / name, self.scenes)
        self.shows[name] = self.scenes

    def rename(self, name, new=None):
        new = new or self.free()
        (self.path / name).rename(self.path / new)
        self.shows[new] = self.shows.pop(name)

    def swap(self, name):
        other = self.random.choice(list(self.shows))
        if other != name:
            for old, new in [(name, "spare"), (other, name), ("spare", other)]:
                self.rename(old, new)

    def copy(self, name):
        new = self.free()
        shutil.copy2(self.path / name, self.path / new)
        self.shows[new] = self.shows[name]

    def edit(self, name):
        self.edits += 1
        write = self.random.choice([save, save_anew])
        write(self.path / name, self.shows[name], brighter=self.edits)

    def remove(self, name):
        self.away.append((self.shows.pop(name), (self.path / name).read_bytes()))
        (self.path / name).unlink()

    def bring_back(self, name):
        if self.away:
            name, (scene, data) = self.free(), self.away.pop()
            (self.path / name).write_bytes(data)
            os.utime(self.path / name, (1e9, 1e9))
            self.shows[name] = scene

    def step(self):
        steps = [self.swap, self.edit, self.remove]
        if len(self.shows) < len(self.NAMES):
            steps += [self.add, self.rename, self.copy, self.bring_back]
        if not self.shows:
            return self.add()
        return self.random.choice(steps)(self.random.choice(list(self.shows)))


@needs_birth_times
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("steps_to_a_scan", [1, 3])
def test_keywords_stay_with_their_picture_whatever_happens(tmp_path, seed, steps_to_a_scan):
    folder = Folder(tmp_path / "f", seed)
    for _ in range(4):
        folder.add()
    with Project(folder.path) as project:
        index(project)
        last = {scene: (folder.path / name).read_bytes() for name, scene in folder.shows.items()}
        owners = {scene: project.picture(name).id for name, scene in folder.shows.items()}
        for scene, picture in owners.items():
            tag(project, [picture], confirm=[str(scene)])
        for _ in range(12):
            before = {p.id: p.path for p in project.pictures if p.status == Status.PRESENT}
            for _ in range(steps_to_a_scan):
                folder.step()
            index(project)
            found = keywords(project)
            assert found.keys() == folder.shows.keys()
            for name, scene in folder.shows.items():
                assert found[name] in ([], [str(scene)]), "a stranger's keywords"
            for scene, picture in owners.items():
                assert project.catalog.decisions_on(picture), "lost keywords"
                files = [name for name in folder.shows if folder.shows[name] == scene]
                is_there = any((folder.path / name).read_bytes() == last[scene] for name in files)
                if is_there or before.get(picture) in files:
                    assert any(found[name] for name in files), "a picture without its keywords"
                if project.pictures[picture].status == Status.PRESENT:
                    last[scene] = project.file(project.pictures[picture].path).read_bytes()
