import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from safetensors.numpy import load_file, save_file

from tagfield.browsing.thumbnails import thumbnail, thumbnail_pixels
from tagfield.cli.main import app
from tagfield.editing.tagging import tag
from tagfield.errors import Cancelled, TagfieldError
from tagfield.features import classic, workers
from tagfield.features.backbones import weights
from tagfield.features.kinds import KINDS
from tagfield.indexing import describing, index, scan
from tagfield.indexing.crashes import CRASHED
from tagfield.indexing.locking import turn
from tagfield.project import Project
from tagfield.runtime import child as child_module
from tagfield.store.records import Status
from tests.media import QUARTERS, quartered, quarters_of, save_scene
from tests.weights import save_dinov2, save_siglip2

COUNT = 12


@pytest.fixture
def project(tmp_path):
    for seed in range(COUNT):
        save_scene(tmp_path / "pictures" / f"{seed:02}.jpg", seed)
    with Project(tmp_path / "pictures") as project:
        yield project


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr(workers._Threads, "capacity", lambda self: 1)


@pytest.fixture
def children(monkeypatch):
    """The child processes that have been started."""
    started, start = [], child_module._start
    monkeypatch.setattr(child_module, "_start", lambda: started.append(start()) or started[-1])
    return started


def vectors(project, kind):
    return {p.path: project.cache.vector(kind, p.content) for p in project.pictures if p.content}


def cancel_after(count):
    def progress(stage, done, total):
        if stage.startswith("Reading pictures") and done >= count:
            raise Cancelled

    return progress


@pytest.mark.parametrize(("kind", "save"), [("dinov2", save_dinov2), ("siglip2", save_siglip2)])
def test_a_backbone_gives_unit_vectors_that_do_not_depend_on_company(project, tmp_path, kind, save):
    report = index(project, kind, weights=save(tmp_path / "weights"))
    assert (report.described, project.settings.features) == (COUNT, kind)
    matrix = np.array(list(vectors(project, kind).values()), np.float32)
    assert matrix.shape == (COUNT, KINDS[kind].size)
    np.testing.assert_allclose(np.linalg.norm(matrix, axis=1), 1, atol=1e-3)

    save_scene(tmp_path / "alone" / "05.jpg", 5)
    with Project(tmp_path / "alone") as alone:
        index(alone, kind, weights=tmp_path / "weights")
        np.testing.assert_array_equal(vectors(alone, kind)["05.jpg"], matrix[5])


def test_unreadable_files_are_listed_and_tried_again(project):
    (project.folder / "empty.jpg").touch()
    (project.folder / "page.mp4").write_text("<html>")
    report = index(project, "classic")
    assert (report.pictures, list(report.problems)) == (COUNT, ["empty.jpg", "page.mp4"])
    assert project.picture("empty.jpg").problem == "empty file"
    save_scene(project.folder / "empty.jpg", 99)
    assert list(index(project).problems) == ["page.mp4"]


def test_a_failure_in_one_pictures_features_does_not_stop_the_rest(project, monkeypatch):
    Image.new("RGB", (5, 5)).save(project.folder / "odd.png")
    describe = classic.describe
    monkeypatch.setattr(classic, "describe", lambda p, c: describe(p, c) if len(p) > 5 else 1 / 0)
    report = index(project, "classic")
    assert report.described == COUNT
    assert "ZeroDivisionError" in report.problems["odd.png"]


def test_a_cancelled_run_keeps_its_work_and_goes_on(project, one_at_a_time):
    with pytest.raises(Cancelled):
        index(project, "classic", cancel_after(5))
    assert (len(project.pictures), len(vectors(project, "classic"))) == (COUNT, 5)
    assert not any(thread.name.startswith("extraction") for thread in threading.enumerate())
    with Project(project.folder) as reopened:
        assert index(reopened).described == COUNT - 5


def test_pictures_on_screen_go_first_and_then_those_with_keywords(project, one_at_a_time):
    scan(project)
    tag(project, [project.picture("07.jpg").id], confirm=["heron"])
    on_screen = [project.picture(name).id for name in ("11.jpg", "09.jpg")]
    with pytest.raises(Cancelled):
        index(project, "classic", cancel_after(4), first=lambda: on_screen)
    assert set(vectors(project, "classic")) == {"11.jpg", "09.jpg", "07.jpg", "00.jpg"}


def test_features_arrive_while_the_run_goes_on(project, one_at_a_time, monkeypatch):
    monkeypatch.setattr(describing, "COMMIT_SECONDS", 0)
    seen = set()
    with Project(project.folder) as watcher:
        index(project, "classic", lambda *_: seen.add(len([*watcher.cache.described("classic")])))
    assert seen == set(range(COUNT + 1))


@pytest.mark.parametrize("harm", ["deleted", "overwritten", "holed"])
def test_a_lost_cache_is_built_again(project, harm):
    index(project, "classic")
    before = vectors(project, "classic")
    project.close()
    for file in project.cache_directory.glob("*.sqlite"):
        data = file.read_bytes()
        file.write_bytes(data[: 4096 * (harm == "holed")].ljust(len(data), b"?"))
    if harm == "deleted":
        shutil.rmtree(project.cache_directory)
    with Project(project.folder) as reopened:
        assert index(reopened).described == COUNT
        np.testing.assert_equal(vectors(reopened, "classic"), before)
        assert thumbnail(reopened, reopened.picture("00.jpg"))


def change_cache(project, script):
    with closing(sqlite3.connect(project.cache_directory / "features.sqlite")) as connection:
        connection.executescript(script)


@pytest.mark.parametrize(
    ("junk", "has_checksums"), [("0100", True), ("ffff", False), ("0040", False)]
)
def test_a_damaged_vector_is_found_and_made_again(project, tmp_path, junk, has_checksums):
    index(project, "dinov2", weights=save_dinov2(tmp_path / "weights"))
    before = vectors(project, "dinov2")
    blob = junk + before["03.jpg"].tobytes().hex()[4:]
    content = project.picture("03.jpg").content
    change_cache(project, f"UPDATE vectors SET vector = x'{blob}' WHERE content = '{content}'")
    if not has_checksums:
        change_cache(project, "DELETE FROM checksums; DELETE FROM sources")
    assert project.vectors.current("dinov2").ready.sum() == COUNT - 1
    assert index(project).described == 1
    np.testing.assert_equal(vectors(project, "dinov2"), before)


def test_pictures_that_gain_regions_keep_their_vectors(project, tmp_path):
    index(project, "dinov2", weights=save_dinov2(tmp_path / "weights"))
    content = project.picture("03.jpg").content
    project.cache.put_vectors("dinov2", [(content, vectors(project, "dinov2")["04.jpg"])])
    before = vectors(project, "dinov2")
    project.cache.regions.rename([("elsewhere", "dinov2")])
    report = index(project)
    assert (report.described, report.regions_added) == (0, COUNT)
    np.testing.assert_equal(vectors(project, "dinov2"), before)


def test_vectors_are_keyed_by_the_checkpoint_and_the_preprocessing(project, tmp_path, monkeypatch):
    first = save_dinov2(tmp_path / "first")
    index(project, "dinov2", weights=first)
    before, edition = vectors(project, "dinov2"), project.cache.edition("dinov2")
    monkeypatch.setattr("tagfield.features.backbones.runtime.GRAPH_VERSION", -1)
    assert index(project, weights=shutil.copytree(first, tmp_path / "copy")).described == 0

    tuned = shutil.copytree(first, tmp_path / "tuned")
    tensors = load_file(first / weights.TENSORS)
    save_file({name: 1.1 * each for name, each in tensors.items()}, tuned / weights.TENSORS)
    assert index(project, weights=tuned).described == COUNT
    assert project.cache.edition("dinov2") != edition
    assert index(project, weights=first).described == 0
    np.testing.assert_equal(vectors(project, "dinov2"), before)

    monkeypatch.setattr(KINDS["dinov2"], "preprocessing", 2)
    assert index(project).described == COUNT


def test_a_codebook_is_learned_again_only_after_much_growth(project):
    index(project, "classic")
    stamp = project.cache.edition("classic")
    save_scene(project.folder / "one more.jpg", 50)
    assert (index(project).described, project.cache.edition("classic")) == (1, stamp)
    for seed in range(100, 100 + 2 * COUNT):
        save_scene(project.folder / f"{seed}.jpg", seed)
    assert index(project).described == 3 * COUNT + 1
    assert project.cache.edition("classic") != stamp


def test_a_folder_that_starts_empty_gets_a_real_codebook(tmp_path):
    with Project(tmp_path) as project:
        assert index(project, "classic").pictures == 0
        save_scene(tmp_path / "a.jpg", 0)
        index(project)
        assert project.cache.codebook("classic").collection == 1


def test_changing_features_loses_nothing(project, tmp_path):
    index(project, "classic")
    picture = project.picture("03.jpg")
    tag(project, [picture.id], confirm=["heron"])
    index(project, "dinov2", weights=save_dinov2(tmp_path / "weights"))
    assert index(project, "classic").described == 0
    assert project.picture("03.jpg") == picture
    assert len(project.catalog.decisions_on(picture.id)) == 1


def test_a_failed_download_leaves_the_project_with_its_features(project, monkeypatch):
    def refuse(*arguments):
        raise weights.DownloadFailed

    monkeypatch.setattr(weights, "_download", refuse)
    index(project, "classic")
    with pytest.raises(weights.DownloadFailed):
        index(project, "siglip2")
    assert project.settings.features == "classic"
    with pytest.raises(TagfieldError, match="Choose from siglip2, dinov2, classic"):
        index(project, "regions")


def test_a_second_index_waits_for_the_first_and_can_be_cancelled(project):
    def give_up(stage, done, total):
        if stage.startswith("Waiting"):
            raise Cancelled

    with turn(project, "classic", give_up), pytest.raises(Cancelled):
        index(project, "classic", give_up)
    assert index(project, "classic").described == COUNT


def test_thumbnails_come_before_the_index_and_outlast_the_file(project):
    Image.fromarray(quartered(width=960, height=640)).save(path := project.folder / "large.png")
    scan(project)
    early = thumbnail(project, project.picture("large.png"))
    pixels = np.asarray(Image.open(io.BytesIO(early)))
    assert pixels.shape == (213, 320, 3)
    np.testing.assert_allclose(quarters_of(pixels), QUARTERS, atol=6)
    small = thumbnail_pixels(project, project.picture("large.png"), 96)
    assert small.shape == (64, 96, 3)
    np.testing.assert_allclose(quarters_of(small), QUARTERS, atol=6)
    index(project, "classic")
    path.unlink()
    scan(project)
    assert project.picture("large.png").status == Status.MISSING
    assert thumbnail(project, project.picture("large.png")) == early


def test_the_command_reports_on_standard_output_and_warns_on_standard_error(project):
    (project.folder / "empty.jpg").touch()
    result = CliRunner().invoke(app, ["index", str(project.folder), "--features=classic", "--json"])
    report = json.loads(result.stdout)
    assert (report["pictures"], report["new"], report["device"]) == (COUNT, COUNT + 1, "CPU")
    assert report["unreadable"] == [{"image": "empty.jpg", "cause": "empty file"}]
    assert "empty.jpg: empty file" in result.stderr


CRASHING_PILLOW = """
import os, PIL.ImageFile
def crashing_init(image, path, *rest, init=PIL.ImageFile.ImageFile.__init__):
    return os._exit(139) if str(path).endswith("05.jpg") else init(image, path, *rest)
PIL.ImageFile.ImageFile.__init__ = crashing_init
"""


def test_a_file_that_crashed_the_program_is_set_aside(project, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(CRASHING_PILLOW)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    command = ["-c", "from tagfield.cli.main import main; main()", "index", "--features=classic"]
    crashed = subprocess.run([sys.executable, *command, project.folder], capture_output=True)
    assert crashed.returncode == 139
    for _ in range(2):
        report = index(project, "classic")
        assert (report.pictures, report.problems) == (COUNT - 1, {"05.jpg": CRASHED})
    save_scene(project.folder / "05.jpg", 99)
    assert index(project).pictures == COUNT


def test_a_second_process_gives_the_same_vectors_and_ends_with_the_run(project, tmp_path, children):
    with pytest.raises(Cancelled):
        index(project, "classic", cancel_after(1), apart=True)
    assert [child.poll() is None for child in children] == [False]
    assert index(project, apart=True).pictures == COUNT
    with Project(project.folder, tmp_path / "other") as other:
        index(other, "classic")
        np.testing.assert_allclose(
            *(list(vectors(p, "classic").values()) for p in (project, other)), atol=1e-3
        )


def test_a_crash_in_the_second_process_costs_only_that_file(project, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(CRASHING_PILLOW)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    report = index(project, "classic", apart=True)
    assert (report.pictures, report.problems) == (COUNT - 1, {"05.jpg": CRASHED})


def test_a_second_process_that_is_killed_blames_no_file(project, monkeypatch, children):
    def kill(stage, done, total):
        if stage.startswith("Reading pictures") and done == 3:
            for child in children:
                child.kill()

    monkeypatch.setattr(workers.ChildExtractors, "capacity", lambda self: 1)
    with pytest.raises(TagfieldError, match="ended early"):
        index(project, "classic", kill, apart=True)
    report = index(project)
    assert (report.described, report.problems) == (COUNT - 3, {})


def test_a_drive_unplugged_halfway_stops_the_run_and_loses_nothing(tmp_path, one_at_a_time):
    def unplug(stage, done, total):
        if stage.startswith("Reading pictures") and done and folder.exists():
            folder.rename(tmp_path / "away")

    folder = tmp_path / "drive"
    for seed in range(3):
        save_scene(folder / f"{seed}.jpg", seed)
    with Project(folder, tmp_path / "project") as project:
        with pytest.raises(TagfieldError, match="plugged in"):
            index(project, "classic", unplug)
        (tmp_path / "away").rename(folder)
        report = index(project)
        assert (report.pictures, report.described, report.problems) == (3, 2, {})
