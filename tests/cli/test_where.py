import json

import numpy as np

from tagfield import open_project
from tests.garden import is_within, make_garden, place_of


def test_pointing_and_locating(cli, tmp_path):
    garden = make_garden(tmp_path)
    garden.project.close()
    (pointed,) = cli("point", tmp_path, "61.png", "fox", 0.9, 0.2, 0.5, 0.4, "--json").rows
    assert pointed == {"image": "61.png", "keyword": "fox", "spot": [0.5, 0.2, 0.9, 0.4]}
    (found,) = cli("locate", tmp_path, "60.png", "bird", "--json").rows
    assert (found["goes_by"], found["lit"], found["spot"]) == ("regions", True, None)
    assert is_within(found["peak"], place_of(garden.places[60]))
    with open_project(tmp_path) as collection:
        np.testing.assert_allclose(collection.locate("60.png", "bird"), found["map"], atol=1e-3)
    assert cli("point", tmp_path, "61.png", "fox", "--forget", "--json").rows[0]["spot"] is None
    refused = cli("point", tmp_path, "61.png", "fox", 300, 200)
    assert (refused.status, "from 0 to 1" in refused.err) == (1, True)


def test_importing_boxes_counts_those_left_out(cli, tmp_path):
    make_garden(tmp_path).project.close()
    boxes = [["fox", 0, 0, 36, 12], ["fox", 100, 100, 200, 200]]
    path = tmp_path / "boxes.jsonl"
    path.write_text(json.dumps({"file_name": "61.png", "keywords": ["fox"], "boxes": boxes}))
    result = cli("import", tmp_path, path, "--boxes")
    assert "fit no picture or keyword: 1" in result.out + result.err
    assert cli("locate", tmp_path, "61.png", "fox", "--json").rows[0]["spot"] == [0, 0, 0.5, 0.25]
