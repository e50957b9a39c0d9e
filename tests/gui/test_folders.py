"""An archive on two drives, in the real window."""

import numpy as np
from PySide6.QtWidgets import QApplication

from tagfield.learning.suggesting import latest_on
from tests.gui.conftest import draw_scene


def test_two_folders_with_one_unplugged_and_moved(person, tmp_path):
    drive, rng = tmp_path / "attic", np.random.default_rng(1)
    (drive / "1962").mkdir(parents=True)
    for number in range(3):
        draw_scene("night", rng).save(drive / "1962" / f"old-{number}.png")
    tree, opened, project = person.bench.sidebar.folders, person.bench.opened, person.project

    def count(path=""):
        return (row := tree.item("attic", path)) and row.text(1)

    def answer(path):
        dialog = QApplication.activeModalWidget()
        dialog.path.setText(str(path))
        person.click(dialog.ok)
        return dialog

    person.choose("Add a folder…")
    assert "is inside the first folder" in answer(project.folder / "sea").problem.text()
    answer(drive)
    person.until(lambda: count() == "3" and not opened.busy)
    assert tree.item("").text(1) == "40"

    away = drive.rename(tmp_path / "another mount")
    person.until(lambda: tree.item("attic").text(0) == "attic (offline)")
    person.choose("Rescan")
    tree.item("attic").setExpanded(True)
    person.click_item(tree, tree.item("attic", "1962"))
    assert count("1962") == "3" and person.listed() == ["old-0", "old-1", "old-2"]
    old = project.picture("attic:1962/old-0.png").id
    opened.focus.select([old])
    person.until(lambda: opened.thumbnails.preview(old) is not None)
    assert opened.thumbnails.preview(old).width() == 96
    person.until(lambda: "Offline" in person.bench.inspector.heading.details.text())
    stars = project.vocabulary.require("stars")
    person.until(lambda: any(s.keyword == stars and s.suggested for s in latest_on(project, old)))
    person.press("Ctrl+K")
    person.type("heirloom")
    person.press("Return")
    person.search("confirmed:heirloom")
    assert person.listed() == ["old-0"]

    tree.setCurrentItem(tree.item("attic"))
    tree.locate.trigger()
    (tmp_path / "wrong").mkdir()
    assert "none of the pictures" in answer(tmp_path / "wrong").problem.text()
    answer(away)
    person.until(lambda: tree.item("attic").text(0) == "attic" and not opened.busy)
    assert project.file("attic:1962/old-0.png").exists() and person.listed() == ["old-0"]

    person.click_item(tree, tree.item("attic"))
    opened.focus.select([old])
    tree.remove.trigger()
    person.until(lambda: tree.item("attic") is None)
    person.search("is:untagged or confirmed:heirloom")
    assert not any(name.startswith("old") for name in person.listed())
    assert len(list(away.rglob("*.png"))) == 3
    person.choose("Undo: Remove the folder")
    person.until(lambda: count() == "3")
    person.search("confirmed:heirloom")
    assert person.listed() == ["old-0"]
