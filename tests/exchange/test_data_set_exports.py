"""Exports as other programs need them. `tests/peers` has those programs read them."""

import csv
import json

import pytest
from lxml import etree

from tagfield.editing import keywords
from tagfield.editing.splitting import split_by_folders
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.project import Project
from tests.folders import confirmed, scanned

NAMES = ("train/x/a.jpg", "train/y/a.jpg", "test/b.jpg", "test/open.jpg")
LONG = "|".join(["Somewhere far away"] * 4)


@pytest.fixture
def data(tmp_path):
    with scanned(tmp_path / "my set", NAMES) as project:
        first, second, third, _ = ids = [project.picture(name).id for name in NAMES]
        tag(project, [first], confirm=["Pets|cat"], reject=["Paris, Texas"])
        tag(project, [second], confirm=["Pets|cat", "Paris, Texas"], done=True)
        tag(project, [third], done=True)
        split_by_folders(project, ids)
        yield project


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    "format",
    [
        "csv",
        "xlsx",
        "jsonl",
        "parquet",
        "matrix",
        "coco",
        "cvat",
        "fiftyone",
        "label-studio",
        "tagfield",
    ],
)
def test_splits_and_done_pictures_without_keywords_come_back(data, tmp_path, format):
    export(data, format, tmp_path / "out")
    with Project(data.folder, tmp_path / "second") as second:
        apply_import(second, plan_file(second, tmp_path / "out"))
        assert confirmed(second) == confirmed(data)
        ids = [second.picture(name).id for name in NAMES]
        assert [second.catalog.splits[picture] for picture in ids[:3]] == ["train", "train", "test"]
        assert ids[2] in second.catalog.done and ids[3] not in second.catalog.done


def test_the_matrix_tells_no_from_unknown(data, tmp_path):
    tag(data, [data.picture(NAMES[0]).id], clear=["Paris, Texas"])
    export(data, "matrix", tmp_path / "out.csv")
    header, *rows = rows_of(tmp_path / "out.csv")
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert columns["file_name"] == tuple(sorted(NAMES))
    assert columns["Paris, Texas"] == ("0", "", "", "1")
    assert columns["Pets"] == columns["Pets|cat"] == ("0", "", "1", "1")


def test_a_column_is_written_in_one_way_and_says_so(data, tmp_path):
    assert "JSON list" in " ".join(export(data, "csv", tmp_path / "out.csv").notes)
    cells = [json.loads(row[1]) for row in rows_of(tmp_path / "out.csv")[1:]]
    assert cells[:2] == [[], ["Pets|cat"]]


def test_label_studio_gets_the_folders_name_and_a_configuration(data, tmp_path):
    export(data, "label-studio", tmp_path / "tasks.json")
    task = json.loads((tmp_path / "tasks.json").read_text())[0]
    assert task["data"]["image"] == "/data/local-files/?d=my%20set/test/b.jpg"
    view = etree.parse(tmp_path / "tasks.labeling-config.xml")
    assert set(view.xpath("Choices/Choice/@value")) == {"Pets", "Pets|cat", "Paris, Texas"}


def test_a_folder_inside_one_of_its_name_comes_back_from_label_studio(tmp_path):
    with scanned(tmp_path / "birds", ["a.jpg", "birds/a.jpg"]) as project:
        tag(project, [project.picture("a.jpg").id], confirm=["heron"])
        export(project, "label-studio", tmp_path / "tasks.json")
        assert plan_file(project, tmp_path / "tasks.json").unchanged == 1


def test_each_split_folder_gets_its_metadata_but_no_other_is_replaced(data):
    assert (
        "test/ has no keywords" in export(data, "jsonl", data.folder / "metadata.jsonl").notes[-1]
    )
    lines = (data.folder / "test/metadata.jsonl").read_text().splitlines()
    found = {row["file_name"]: row["keywords"] for row in map(json.loads, lines)}
    assert found == {"b.jpg": [], "open.jpg": None}
    (data.folder / "test/metadata.jsonl").write_text('{"file_name": "b.jpg", "caption": "Mine"}')
    with pytest.raises(TagfieldError, match="other columns"):
        export(data, "jsonl", data.folder / "metadata.jsonl")


def test_a_long_path_fits_cvat_and_comes_back(data, tmp_path):
    tag(data, [data.picture(NAMES[2]).id], confirm=[f"A|{LONG}", f"B|{LONG}"])
    export(data, "cvat", path := tmp_path / "out.xml")
    document = etree.parse(path)
    labels = document.xpath("//label/name/text()")
    assert len(set(labels)) == len(data.vocabulary) and max(map(len, labels)) == 64
    etree.strip_elements(document, "keyword")  # As CVAT does.
    document.write(path)
    plan = plan_file(data, path)
    assert not plan.new_keywords and plan.unchanged == 5


def test_class_folders(data, tmp_path):
    with pytest.raises(TagfieldError, match="one of"):
        export(data, "class-folders", tmp_path / "out")
    keywords.update(data, data.vocabulary.require("Pets"), one_of=True)
    tag(data, [data.picture(NAMES[2]).id], confirm=["Pets|../dog|pug"])
    assert "Left out 1 picture without" in export(data, "class-folders", tmp_path / "out").notes[0]
    copies = {p.relative_to(tmp_path / "out").as_posix() for p in tmp_path.glob("out/**/*.jpg")}
    assert copies == {"train/cat/a.jpg", "train/cat/a-2.jpg", "test/_._dog/b.jpg"}
    for place, cause in ((tmp_path / "out", "not an empty"), (data.folder / "out", "outside")):
        with pytest.raises(TagfieldError, match=cause):
            export(data, "class-folders", place)


def test_coco_has_the_sizes_of_pictures_that_were_never_indexed(data, tmp_path):
    export(data, "coco", tmp_path / "out.json")
    document = json.loads((tmp_path / "out.json").read_text())
    assert {tuple(each["bbox"]) for each in document["annotations"]} == {(0, 0, 24, 16)}
