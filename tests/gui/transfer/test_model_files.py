import shutil

import numpy as np
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QPushButton

from tagfield.learning.suggesting import latest_on


def choose_file(monkeypatch, path):
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))


def agree(person, words):
    dialog = QApplication.activeModalWidget()
    assert words in dialog.body.itemAt(0).widget().text()
    person.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))


def test_a_new_folder_starts_from_an_exported_model(person, templates, tmp_path, monkeypatch):
    choose_file(monkeypatch, tmp_path / "scenes.tagfield")
    person.choose("Export the model")
    agree(person, "vectors of training pictures")
    person.quit()
    person.start(shutil.copytree(templates / "bare" / "night", tmp_path / "new"))
    buttons = QApplication.activeModalWidget().findChildren(QPushButton)
    person.click(next(each for each in buttons if each.text() == "Start from a model…"))
    person.wait()
    best = latest_on(person.project, person.project.picture("night-8.png").id, top=2)
    assert {person.project.vocabulary.path(each.keyword) for each in best} == {"stars", "moon"}
    assert QApplication.activeModalWidget() is None


def test_features_go_out_and_come_back_as_ones_own(person, tmp_path, monkeypatch):
    choose_file(monkeypatch, table := tmp_path / "features.npz")
    person.choose("Export the features")
    with np.load(table) as written:
        names, vectors = ["lost.png", *written["names"][1:]], written["vectors"][:, 1024:1536]
    np.savez(table, names=names, vectors=vectors)
    person.choose("Import features of your own")
    agree(person, "lost.png")
    assert person.project.settings.features == "own-512"
    person.choose("Features")
    dialog = QApplication.activeModalWidget()
    assert dialog.choice.value == "own-512"
    dialog.reject()
