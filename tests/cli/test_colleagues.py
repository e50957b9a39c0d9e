import pytest

import tagfield
from tests.folders import scanned


@pytest.fixture
def folder(cli, tmp_path):
    """Head Archivist has rejected two keywords that a guest has confirmed."""
    for name in ("mine", "theirs"):
        scanned(tmp_path / name).close()
    with tagfield.open_project(tmp_path / "theirs", author="Guest") as guest:
        guest.tag("beach.jpg", add=["sea", "sky"])
        guest.tag("IMG_0003.JPG", add="cat")
        guest.export("tagfield", tmp_path / "guest.json", images=["beach.jpg"])
    assert cli("author", " Head  Archivist").out == "Head Archivist\n"
    cli("tag", tmp_path / "mine", "beach.jpg", "--reject", "sea", "--reject", "sky")
    cli("import", tmp_path / "mine", tmp_path / "guest.json")
    return tmp_path / "mine"


def test_disagreements_are_listed_and_settled_singly_or_all(cli, folder):
    sea, _ = cli("disagreements", folder, "--json").rows
    assert (sea["image"], sea["keyword"], sea["origin"]) == ("beach.jpg", "sea", "guest.json")
    assert "Rejected by Head Archivist" in cli("disagreements", folder).out
    one = cli(
        "disagreements", folder, "beach.jpg", "--keyword", "SKY", "--take-theirs", "--json"
    ).rows
    assert one == cli("disagreements", folder, "--keep-mine", "--json").rows == [{"settled": 1}]
    decided = {
        r["keyword"]: (r["state"], r["author"])
        for r in cli("history", folder, "beach.jpg", "--json").rows
    }
    assert decided == {"sea": ("rejected", "Head Archivist"), "sky": ("confirmed", "Guest")}
    assert cli("history", folder, "--json").rows[-1]["step"] == "Keep mine: “sea” on beach.jpg"


def test_python_has_the_same_choice_and_finds_pictures_by_author(cli, folder):
    with tagfield.open_project(folder) as owner:
        assert owner.disagreements() == cli("disagreements", folder, "--json").rows
        assert [owner.search(f"by:{name}") for name in ("head", "hea", "Guest")] == [
            ["beach.jpg"],
            [],
            [],
        ]
        assert owner.take_theirs() == 2
        assert (owner.search("by:guest"), owner.search('by:"Head Archivist"')) == (
            ["beach.jpg"],
            [],
        )
        owner.undo()
        assert (owner.keep_mine(keyword="sea"), len(owner.disagreements())) == (1, 1)
