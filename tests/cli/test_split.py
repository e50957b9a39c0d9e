"""`split`, and the same in Python."""

import tagfield
from tests.folders import make_pictures

NAMES = [f"{split}/{number}.jpg" for split in ("train", "val") for number in range(5)]


def test_splits_by_folders_by_hand_and_by_seed(cli, tmp_path):
    make_pictures(tmp_path, NAMES)
    (tmp_path / "val/0.jpg").write_bytes((tmp_path / "train/0.jpg").read_bytes())
    cli("index", tmp_path, "--features", "classic")
    (row,) = cli("split", tmp_path, "--by-folders", "--json").rows
    assert row["near_duplicates"] == [{"train/0.jpg": "train", "val/0.jpg": "validation"}]
    assert cli("duplicates", tmp_path, "--json").rows[0]["across_splits"]
    (row,) = cli("split", tmp_path, "name:0.jpg", "--to", "Test", "--json").rows
    assert (row["train"], row["validation"], row["test"], row["near_duplicates"]) == (4, 4, 2, [])
    assert "There is no split" in cli("split", tmp_path, "--to", "spare").err
    (row,) = cli("split", tmp_path, "--shares", "70/30", "--no-occasions", "--json").rows
    with tagfield.open_project(tmp_path) as pictures:
        dealt = pictures.search("split:test")
        pictures.set_split(NAMES, None)
        assert pictures.split((70, 30), by_occasion=False)["test"] == row["test"] == 3
        assert pictures.search("split:test") == dealt and not pictures.duplicates_across_splits()
        for number, name in enumerate(NAMES):
            pictures.tag(name, add="odd" if number % 2 else "even", done=True)
        assert pictures.evaluate("test")["pictures"] == 3
    assert "context on, test split, 3 pictures" in cli("evaluate", tmp_path, "--split", "test").out
