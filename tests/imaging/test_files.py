import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagfield.imaging.files import keyframe_name, split_name, walk
from tests.systems import needs_links


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"x")


def names_in(folder):
    return [file.name for file in walk(folder, pytest.fail)]


def test_pictures_and_videos_are_found_and_the_rest_skipped(tmp_path):
    wanted = ["B.JPG", "a.png", "album.jpg/inside.tif", "trip/2020/clip.MOV"]
    hidden = ["._B.JPG", ".tagfield/a.jpg", "trip/.git/a.png", "@eaDir/a.jpg", "notes.txt", "a.xmp"]
    touch(tmp_path, *wanted, *hidden)
    assert names_in(tmp_path) == wanted


@needs_links
def test_links_are_followed_once_and_never_upward(tmp_path):
    touch(tmp_path, "root/real/a.jpg", "elsewhere/b.jpg", "beside.jpg")
    root = tmp_path / "root"
    for name, target in {
        "alias": root / "real",
        "real/loop": root,
        "up": tmp_path,
        "linked": tmp_path / "elsewhere",
        "self": root / "self",
    }.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.jpg")
    assert names_in(root) == ["real/a.jpg", "linked/b.jpg"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_text_is_reported(tmp_path):
    touch(tmp_path, os.fsdecode(b"caf\xe9.jpg"), "fine.jpg")
    problems = {}
    assert [file.name for file in walk(tmp_path, problems.__setitem__)] == ["fine.jpg"]
    assert "UTF-8" in problems["caf\ufffd.jpg"]


@given(st.sampled_from(["clip.mp4", "odd#t=3.mp4"]), st.none() | st.integers(0, 10**8))
def test_a_keyframe_name_splits_back(file, milliseconds):
    seconds = None if milliseconds is None else milliseconds / 1000
    assert split_name(keyframe_name(file, seconds)) == (file, seconds)


def test_what_looks_like_a_picture_and_is_left_out_is_listed(tmp_path):
    touch(tmp_path, "logo.svg", "scan/brain.DCM", "LICENSE", "notes.txt")
    for name in ("IMG_1", "saved.jpg_large", "a.jpg_original"):
        (tmp_path / name).write_bytes(b"\xff\xd8\xff\xe0")
    expected = {"logo.svg", "scan/brain.DCM", "IMG_1", "saved.jpg_large"}
    if sys.platform != "win32":
        (tmp_path / "broken.jpg").symlink_to(tmp_path / "nothing")
        expected.add("broken.jpg")
    problems = {}
    assert list(walk(tmp_path, problems.__setitem__)) == []
    assert problems.keys() == expected


def test_a_keyframe_name_has_no_idle_digits():
    assert [keyframe_name("a.mp4", at) for at in (12.5, 10)] == ["a.mp4#t=12.5", "a.mp4#t=10"]
