"""`folders`, and the same from Python."""

import json

from click.testing import CliRunner

import tagfield
from tagfield.cli.folders import app
from tests.media import save_scene


def test_add_list_move_and_remove(tmp_path):
    home, drive = tmp_path / "home", tmp_path / "drive"
    save_scene(home / "a.jpg", 0)
    save_scene(drive / "a.jpg", 1)

    def folders(command, *arguments):
        result = CliRunner().invoke(app, [command, str(home), *map(str, arguments), "--json"])
        return [json.loads(line) for line in result.stdout.splitlines()]

    assert folders("add", drive, "--name", "N")[0]["name"] == "N"
    with tagfield.open_project(home) as pictures:
        pictures.index("classic")
        moved = drive.rename(tmp_path / "moved")
        assert folders("list") == [
            {"name": "", "path": str(home), "pictures": 1, "offline": False},
            {"name": "N", "path": str(drive), "pictures": 1, "offline": True},
        ]
        assert not folders("move", "N", moved)[0]["offline"]
        assert pictures.file("N:a.jpg") == moved / "a.jpg"
        folders("remove", "N")
        assert pictures.search() == ["a.jpg"]
        assert pictures.add_folder(moved) == "N" and pictures.search() == ["a.jpg", "N:a.jpg"]
        assert pictures.folders()[1] == tagfield.Folder("N", moved, 1, False)
