from dataclasses import asdict

import tagfield
from tests.folders import scanned


def test_the_command_and_the_method_list_the_same_occasions(cli, tmp_path):
    scanned(tmp_path, ["a.jpg", "b.jpg", "scans/1.jpg", "scans/2.jpg"]).close()
    with tagfield.open_project(tmp_path) as pictures:
        pictures.set_date("b.jpg", "2024-05-07 09:00")
        pictures.set_date("a.jpg", "2024-05-07 11:30")
        pictures.tag("a.jpg", add="zoo")
        found = pictures.occasions()
        assert pictures.occasions("folder:scans") == found[1:]
    assert found == [
        tagfield.Occasion(
            "Tue 7 May 2024", "2024-05-07T09:00:00", "2024-05-07T11:30:00", ["b.jpg", "a.jpg"], []
        ),
        tagfield.Occasion("scans", None, None, ["scans/1.jpg", "scans/2.jpg"], []),
    ]
    assert cli("occasions", tmp_path, "--json").rows == list(map(asdict, found))
    assert "scans/1.jpg" in cli("occasions", tmp_path, "-name:a.jpg").out
    assert cli("search", tmp_path, "occasion:a.jpg").out.split() == ["a.jpg", "b.jpg"]
