import json
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tagfield.runtime import directories
from tagfield_datasets.build_sample import KEYWORDS
from tagfield_datasets.sample import SAMPLE_LABELS, SAMPLE_PICTURES, copy_sample


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_the_pictures_are_small_readable_and_not_blank():
    paths = list(SAMPLE_PICTURES.iterdir())
    assert 550 <= len(paths) <= 650
    assert sum(path.stat().st_size for path in paths) < 8_000_000
    for path in paths:
        with Image.open(path) as picture:
            darkest, lightest = picture.convert("L").getextrema()
        assert lightest - darkest > 40, path.name


def test_a_third_is_untagged_and_every_keyword_has_examples():
    rows = [json.loads(line) for line in SAMPLE_LABELS.read_text("utf-8").splitlines()]
    tagged, pictures = {row["file_name"] for row in rows}, names_in(SAMPLE_PICTURES)
    counts = Counter(keyword for row in rows for keyword in row["keywords"])
    assert tagged < pictures
    assert len(tagged) / len(pictures) == pytest.approx(2 / 3, abs=0.03)
    assert set(counts) == KEYWORDS
    assert min(counts.values()) >= 3


def test_the_copy_keeps_the_persons_changes():
    copy = copy_sample()
    assert names_in(copy) == names_in(SAMPLE_PICTURES)
    (copy / "001.webp").write_bytes(b"edited")
    (copy / "002.webp").unlink()
    assert copy_sample() == copy
    assert (copy / "001.webp").read_bytes() == b"edited"
    assert not (copy / "002.webp").exists()


def test_an_interrupted_copy_is_made_again(monkeypatch):
    def interrupt(source, target):
        target.touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "copyfile", interrupt)
        copy_sample()
    assert not any(path.is_dir() for path in directories.data_directory().iterdir())
    assert names_in(copy_sample()) == names_in(SAMPLE_PICTURES)


def test_two_first_uses_at_once_share_one_whole_copy():
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: names_in(copy_sample()), range(2))
    assert first == second == names_in(SAMPLE_PICTURES)
