import json

import numpy as np
import pytest
from PIL import Image

from tagfield.errors import TagfieldError
from tagfield_datasets.build_sample import build_sample
from tagfield_datasets.corel5k import load_corel5k
from tagfield_datasets.openclipart import load_openclipart, read_drawings
from tests.systems import ON_WINDOWS

SVG = """<svg xmlns:dc="http://purl.org/dc/elements/1.1/"
xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<dc:subject><rdf:Bag>{}</rdf:Bag></dc:subject></svg>"""


def draw(root, name, shade, keywords):
    png, svg = root / f"png/{name}.png", root / f"svg/{name}.svg"
    for path in (png, svg):
        path.parent.mkdir(parents=True, exist_ok=True)
    page = Image.new("RGBA", (200, 200))
    page.paste((shade, 0, 0, 255), (0, 0, 100, 50))
    page.save(png)
    svg.write_text(SVG.format("".join(f"<rdf:li>{keyword}</rdf:li>" for keyword in keywords)))


def test_corel5k_counts_keywords_from_one(tmp_path):
    for folder in ("db/train", "db/test", "labels"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "labels/words").write_bytes(b"sky\r\nsea\r\nsun\r\n")
    (tmp_path / "labels/training_label").write_bytes(b"10 1 3  \r\n11 3\r\n\r\n")
    (tmp_path / "labels/test_label").write_bytes(b"12 2 3\r\n")
    corel = load_corel5k(tmp_path)
    assert corel.pictures == ("train/10.jpeg", "train/11.jpeg", "test/12.jpeg")
    assert corel.is_test.tolist() == [False, False, True]
    assert corel.keywords == ("sky", "sea", "sun")
    assert corel.labels[0].tolist() == [True, False, True]
    assert corel.in_both_splits().tolist() == [2]
    assert corel.most_frequent(2).tolist() == [0, 2]


def test_corel5k_has_the_papers_counts(outside_data):
    corel = load_corel5k(outside_data("corel5k"))
    assert (corel.labels.shape, corel.is_test.sum()) == ((4999, 374), 499)
    assert len(corel.in_both_splits()) == 260
    assert np.array_equal(corel.most_frequent(70), np.flatnonzero(corel.labels.sum(axis=0) > 60))
    assert all((corel.root / name).is_file() for name in corel.pictures)


@pytest.mark.parametrize("load", [load_corel5k, load_openclipart])
def test_the_wrong_folder_is_named(load, tmp_path):
    with pytest.raises(TagfieldError, match="is not a copy of"):
        load(tmp_path)


def test_drawings_lose_junk_keywords_and_duplicates(tmp_path):
    draw(tmp_path, "a/cat", 1, ["Animals", "hash", "", " Big_Cat "])
    draw(tmp_path, "b/same", 1, ["pet"])
    draw(tmp_path, "c/malformed", 2, ["fish & chips"])
    if not ON_WINDOWS:
        (tmp_path / "png/a/link.png").symlink_to("cat.png")
    assert read_drawings(tmp_path) == {
        "a/cat.png": {"animal", "big cat", "pet"},
        "c/malformed.png": set(),
    }


def test_openclipart_keeps_frequent_keywords_and_splits_by_seed(tmp_path):
    for shade in range(12):
        draw(tmp_path, f"bird{shade}", shade, ["bird", f"rare{shade}"])
    draw(tmp_path, "other", 99, ["lonely"])
    collection = load_openclipart(tmp_path)
    assert collection.keywords == ("bird",)
    assert (len(collection.pictures), collection.is_test.sum()) == (12, 3)
    assert np.array_equal(collection.is_test, load_openclipart(tmp_path).is_test)
    assert not np.array_equal(collection.is_test, load_openclipart(tmp_path, seed=1).is_test)


def test_the_builder_crops_renames_and_leaves_the_thinnest_third_untagged(tmp_path):
    keywords = {"owl": ["bird", "animal", "wise"], "hen": ["bird"], "gull": ["bird", "animal"]}
    for shade, (name, own) in enumerate(keywords.items()):
        draw(tmp_path, name, shade, own)
    build_sample(tmp_path, [f"{name}.png" for name in keywords], tmp_path / "out")
    lines = (tmp_path / "out/keywords.jsonl").read_text().splitlines()
    assert [json.loads(line)["keywords"] for line in lines] == [["animal", "bird"]] * 2
    with Image.open(tmp_path / "out/pictures/003.webp") as picture:
        assert picture.size == (112, 62)
        assert min(picture.getpixel((0, 0))) > 245
