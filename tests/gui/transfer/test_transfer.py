import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from tagfield.editing.merging import remove
from tagfield.editing.tagging import tag
from tagfield.store.records import Source, State
from tagfield_gui.transfer.actions import actions, offer_own_keywords

ENTER, LEFT = Qt.Key.Key_Return, Qt.MouseButton.LeftButton


@pytest.fixture
def window(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
    return window


@pytest.fixture
def choose(window, opened, press):
    """Triggers the menu entry that starts with some words, and returns its dialog."""

    def trigger(words):
        next(each for each in actions(opened, window) if each.text().startswith(words)).trigger()
        press()
        return shown(window)

    return trigger


@pytest.fixture
def import_file(choose, tmp_path, monkeypatch):
    def read(text, name="labels.csv"):
        (tmp_path / name).write_text(text)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / name), ""))
        return choose("Import a keyword file")

    return read


def shown(window):
    return next((each for each in window.findChildren(QDialog) if each.isVisible()), None)


def rows(table):
    model = table.model()
    columns = range(model.columnCount())
    return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]


def tabs(dialog):
    preview = dialog.preview
    return {preview.tabText(at): rows(preview.widget(at)) for at in range(preview.count())}


def decisions(opened, name):
    project = opened.project
    stored = project.catalog.decisions_on(project.picture(name).id)
    return {project.vocabulary.path(keyword): decision[:2] for keyword, decision in stored.items()}


def test_an_import_is_previewed_and_then_is_one_step(import_file, opened, press):
    refused = opened.project.picture("sea/sea-9.png").id
    opened.edit(lambda project: tag(project, [refused], reject=["sun"]))
    dialog = import_file("file,keywords\nsea-8.png,boat\nsea-9.png,sun\ngone.png,sun\n")
    preview = tabs(dialog)
    assert preview["Changes (1)"] == [["sea/sea-8.png", "boat", "confirmed"]]
    assert preview["New keywords (1)"] == [["boat"]]
    assert preview["Conflicts (1)"][0][:2] == ["sea/sea-9.png", "sun"]
    assert preview["Not matched (1)"][0][0] == "gone.png"
    assert decisions(opened, "sea/sea-8.png") == {}
    press(ENTER)
    assert decisions(opened, "sea/sea-8.png") == {"boat": (1, Source.IMPORTED)}
    assert decisions(opened, "sea/sea-9.png")["sun"][0] == State.REJECTED
    assert refused in opened.project.catalog.done
    opened.undo()
    press()
    assert opened.project.vocabulary.find("boat") is None


def test_a_table_can_be_imported_as_partial(import_file, opened, press, qtbot):
    dialog = import_file("file,keywords\nsea-8.png,boat\n")
    qtbot.keyClick(dialog.partial, " ")
    press(ENTER)
    assert "boat" in decisions(opened, "sea/sea-8.png")
    assert opened.project.picture("sea/sea-8.png").id not in opened.project.catalog.done


def test_a_doubtful_column_is_asked_for(import_file, opened, press):
    dialog = import_file("file,mine,yours\nsea-8.png,boat,ship\nsea-9.png,raft,canoe\n")
    assert dialog.empty.heading.text() == "This cannot be imported"
    assert not dialog.primary.isEnabled()
    dialog.column.setFocus()
    press("yours", ENTER)
    assert decisions(opened, "sea/sea-8.png") == {}
    press(ENTER)
    assert list(decisions(opened, "sea/sea-8.png")) == ["ship"]


def test_a_file_about_other_pictures_cannot_be_imported(import_file):
    dialog = import_file('{"file_name": "other.png", "keywords": ["a"]}\n', "labels.jsonl")
    assert dialog.error.isVisible() and not dialog.primary.isEnabled()


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_keywords_beside_the_pictures_are_offered(window, opened, folder, press, settle):
    offer_own_keywords(opened, window)
    settle(opened)
    assert shown(window) is None
    (folder / "sea" / "sea-1.txt").write_text("boat, gull")
    offer_own_keywords(opened, window)
    press()
    press(ENTER)
    assert set(decisions(opened, "sea/sea-1.png")) == {"boat", "gull"}
    assert not opened.project.catalog.done


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_folder_names_become_keywords_unless_cancelled(choose, opened, press):
    choose("Import folder names")
    press(Qt.Key.Key_Escape)
    assert len(opened.project.vocabulary) == 0
    choose("Import folder names")
    press(ENTER)
    assert list(decisions(opened, "night/night-3.png")) == ["night"]


@pytest.mark.parametrize(("scope", "count"), [("everything", 28), ("searched", 7), ("selected", 2)])
def test_export_takes_what_was_chosen(choose, opened, folder, press, qtbot, settle, scope, count):
    opened.focus.search("confirmed:moon")
    settle(opened)
    opened.focus.select(opened.focus.pictures[:2].tolist())
    dialog = choose("Export")
    press("JSON")
    qtbot.keyClick(getattr(dialog, scope), " ")
    press(ENTER)
    lines = list(map(json.loads, (folder / "keywords.jsonl").read_text().splitlines()))
    assert len(lines) == count
    keywords = {line["file_name"]: set(line["keywords"]) for line in lines}
    assert keywords["night/night-0.png"] == {"moon", "stars"}


def test_export_warns_before_it_replaces_a_file_or_changes_pictures(choose, folder, press):
    (folder / "keywords.csv").write_text("precious")
    dialog = choose("Export")
    assert dialog.primary.text() == "Replace"
    dialog.format.setCurrentIndex(dialog.format.findData("embedded"))
    assert not dialog.primary.isEnabled()
    dialog.consent.click()
    assert dialog.primary.isEnabled()


def test_a_picture_that_writing_would_harm_is_offered_a_sidecar(choose, window, folder, press):
    linked, plain = folder / "sea" / "sea-0.png", folder / "night" / "night-0.png"
    (folder / "twin").hardlink_to(linked)
    before, date = linked.read_bytes(), plain.stat().st_mtime_ns
    dialog = choose("Export")
    dialog.format.setCurrentIndex(dialog.format.findData("embedded"))
    dialog.consent.click()
    dialog.update_date.click()
    press(ENTER)
    assert shown(window).primary.text() == "Write 1 sidecar"
    press(ENTER)
    assert [path.name for path in folder.rglob("*.xmp")] == ["sea-0.png.xmp"]
    assert linked.read_bytes() == before and plain.stat().st_mtime_ns > date


def test_what_an_export_left_out_is_shown(choose, window, opened, folder, press):
    picture = opened.project.picture("sea/sea-0.png").id
    opened.edit(lambda project: tag(project, [picture], confirm=["Smith, John"]))
    choose("Export")
    press("Text", ENTER)
    assert (folder / "sea" / "sea-0.txt").read_text().strip() == "sky, water"
    assert "Smith, John" in rows(shown(window).notes)[0][0]


def test_a_backup_is_made_and_restored(choose, opened, press, qtbot):
    dialog = choose("Restore")
    count = len(dialog.backups)
    qtbot.mouseClick(dialog.make, LEFT)
    press()
    assert len(rows(dialog.table)) == count + 1
    opened.edit(lambda project: remove(project, project.vocabulary.ids()))
    press(ENTER)
    assert set(decisions(opened, "sea/sea-0.png")) == {"sky", "water"}


def test_a_refused_file_can_be_called_a_vocabulary(import_file, opened, press):
    dialog = import_file("epochs: 3\nseed: 1\n", "run.yaml")
    assert dialog.plan is None and not dialog.primary.isEnabled()
    dialog.format.setCurrentText("vocabulary")
    dialog.format.activated.emit(dialog.format.currentIndex())
    press()
    assert dialog.plan.new_keywords == ["epochs", "seed"]


def test_a_folder_of_annotations_with_guesses_and_splits(
    choose, opened, press, tmp_path, monkeypatch
):
    (tmp_path / "set").mkdir()
    (tmp_path / "set/test.csv").write_text("file,label,score\nsea/sea-9.png,boat,0.93")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "set"))
    dialog = choose("Import a data set")
    assert not dialog.plan.additions and dialog.splits.isVisible()
    dialog.guesses.setCurrentText("accept from 0.9")
    dialog.guesses.activated.emit(dialog.guesses.currentIndex())
    press()
    dialog.primary.click()
    press()
    project = opened.project
    picture, boat = project.picture("sea/sea-9.png").id, project.vocabulary.require("boat")
    assert project.catalog.decision(picture, boat).source == Source.BULK
    assert project.catalog.splits == {picture: "test"}
