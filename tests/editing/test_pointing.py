import json

import pytest

from tagfield import open_project
from tagfield.editing import back_up, forget_spot, list_backups, merge, point, remove, restore, tag
from tagfield.errors import TagfieldError
from tagfield.exchange import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.project import Project
from tagfield.regions import Spot
from tests.folders import confirmed, everything, scanned

SPOT = Spot(0.125, 0, 0.7, 0.3)


@pytest.fixture
def project(tmp_path):
    with scanned(tmp_path / "pictures") as project:
        point(project, project.picture("beach.jpg").id, "Birds|heron", SPOT)
        yield project


def spots(project):
    return everything(project)["spots"]


def test_pointing_confirms_in_one_step(project):
    assert confirmed(project) == {"beach.jpg": {"Birds|heron"}}
    assert project.journal.undo().label == "Point at “heron” on beach.jpg"
    assert confirmed(project) == spots(project) == {}
    project.journal.redo()
    with Project(project.folder) as other:
        assert spots(other) == {("beach.jpg", "Birds|heron"): SPOT}


@pytest.mark.parametrize("change", [{"reject": ["Birds"]}, {"clear": ["heron"]}, None])
def test_a_spot_goes_with_its_confirmation(project, change):
    if change:
        tag(project, [project.picture("beach.jpg").id], **change)
    else:
        remove(project, [project.vocabulary.require("heron")])
    assert spots(project) == {}
    project.journal.undo()
    assert spots(project) == {("beach.jpg", "Birds|heron"): SPOT}


def test_forgetting_keeps_the_keyword(project):
    forget_spot(project, project.picture("beach.jpg").id, project.vocabulary.require("heron"))
    assert (spots(project), confirmed(project)) == ({}, {"beach.jpg": {"Birds|heron"}})


def test_a_merge_takes_the_spot_along(project):
    heron, birds = map(project.vocabulary.require, ("heron", "Birds"))
    merge(project, [heron], birds)
    assert spots(project) == {("beach.jpg", "Birds"): SPOT}


def test_spots_are_in_the_backups_and_the_lossless_export(project, tmp_path):
    before = everything(project)
    back_up(project)
    export(project, "tagfield", tmp_path / "all.json")
    backup = list_backups(project.directory)[0]
    tag(project, [project.picture("beach.jpg").id], reject=["heron"])
    restore(project, backup)
    assert everything(project) == before
    with scanned(tmp_path / "copy") as other:
        apply_import(other, plan_file(other, tmp_path / "all.json"))
        assert everything(other) == before


@pytest.mark.parametrize(
    "where", [(), (0.5,), (120, 80), (0.1, 0.2, 0.3), (float("nan"), 0), (-1, 0)]
)
def test_a_place_outside_the_picture_is_refused(project, where):
    with open_project(project.folder) as collection:
        with pytest.raises(TagfieldError, match="from 0 to 1"):
            collection.point("beach.jpg", "sea", where)
        assert collection.keywords("beach.jpg") == ["Birds|heron"]


BOXES = {
    "coco.json": {
        "images": [{"id": 1, "file_name": "IMG_0003.JPG", "width": 200, "height": 100}],
        "categories": [{"id": 7, "name": "cat"}],
        "annotations": [
            {"image_id": 1, "category_id": 7, "bbox": box}
            for box in ([0, 0, 4, 4], [50, 25, 100, 50], ["?", 0], [900, 900, 500, 500])
        ],
    },
    "list.jsonl": {
        "file_name": "IMG_0003.JPG",
        "keywords": ["cat"],
        "boxes": [["cat", 6, 4, 18, 12]],
    },
    "tasks.json": [
        {
            "data": {"image": "IMG_0003.JPG"},
            "annotations": [
                {
                    "result": [
                        {
                            "type": "rectanglelabels",
                            "value": {"x": 25, "y": 25, "width": 50, "height": 50}
                            | {"rectanglelabels": ["cat"]},
                        }
                    ]
                }
            ],
        }
    ],
    "labels.json": {
        "classes": ["cat"],
        "labels": {"IMG_0003": [{"label": 0, "bounding_box": [0.25, 0.25, 0.5, 0.5]}]},
    },
    "cvat.xml": '<annotations><image name="IMG_0003.JPG" width="8" height="4">'
    '<box label="cat" xtl="2" ytl="1" xbr="6" ybr="3"/></image></annotations>',
}


@pytest.mark.parametrize("name", BOXES)
def test_a_files_boxes_point_only_on_request(project, tmp_path, name):
    path, content = tmp_path / name, BOXES[name]
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    with open_project(project.folder) as collection:
        collection.index("classic")
        for boxes, expected in ((False, None), (True, Spot(0.25, 0.25, 0.75, 0.75))):
            collection.import_keywords(path, boxes=boxes)
            project.sync()
            assert collection.keywords("IMG_0003.JPG") == ["cat"]
            assert spots(project).get(("IMG_0003.JPG", "cat")) == expected
