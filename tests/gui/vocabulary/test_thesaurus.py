import pytest
from PySide6.QtWidgets import QApplication, QFileDialog
from rdflib.compare import isomorphic

from tagfield.editing import add_keywords, move
from tagfield_gui.quality.view import QualityView
from tests.thesauri import PATHS, TURTLE, graph


@pytest.fixture
def importing(person, tmp_path, monkeypatch):
    """Opens the preview of a file with this text."""

    def preview(name, text):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        person.choose("Import a keyword file")
        return QApplication.activeModalWidget()

    return preview


def edit(person, work):
    person.bench.opened.edit(work)
    person.wait()


def type_on(person, picture, text):
    person.click_picture(picture)
    person.bench.add_keyword()
    person.type(text)
    person.press("Return")


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_a_thesaurus_is_imported_locked_and_exported_to_an_equal_graph(person, importing, tmp_path):
    dialog = importing("things.ttl", TURTLE)
    assert dialog.language.isVisible() and dialog.language.currentText() == "en"
    person.click(dialog.primary)
    person.click(person.bench.sidebar.keywords.lock)

    type_on(person, "sea-8", "herron")
    assert "Did you mean “heron”" in person.bench.complaint.message.text()
    dialog = importing("labels.csv", 'file,keywords\nsea/sea-8.png,"herons, zebra"\n')
    person.click(dialog.unknown.offers[0])
    person.click(dialog.primary)
    assert person.stored("sea-8") == {"Animals|Birds|heron": 1}
    assert set(person.project.vocabulary.paths().values()) == PATHS

    person.choose("Export keywords")
    dialog = QApplication.activeModalWidget()
    dialog.format.setCurrentIndex(dialog.format.findData("skos"))
    dialog.path.setText(str(tmp_path / "out.ttl"))
    person.click(dialog.primary)
    assert isomorphic(graph(tmp_path / "out.ttl"), graph())


def test_a_typed_list_gives_several_keywords_and_completes_the_last(person):
    type_on(person, "sea-8", "sunset, sk")
    assert person.stored("sea-8") == {"sunset": 1, "sky": 1}


def test_enter_takes_a_namesake_and_a_complaint_moves_nothing_and_goes(person):
    edit(person, lambda project: add_keywords(project, ["Birds|crane", "Machines|crane"]))
    place = person.bench.views.mapTo(person.window, person.bench.views.rect().topLeft())
    person.click_picture("sea-8")
    person.bench.add_keyword()
    person.type("crane")
    person.press("Shift+Return")
    assert person.bench.complaint.isVisible()
    assert person.bench.views.mapTo(person.window, person.bench.views.rect().topLeft()) == place
    type_on(person, "sea-8", "crane")
    assert person.stored("sea-8") == {"Birds|crane": 1}
    assert not person.bench.complaint.isVisible()


def test_a_large_vocabulary_is_folded_in_order_and_found_by_typing(person):
    terms = [f"Shelf {a}|box {a}-{b}" for a in range(30) for b in range(30)]
    edit(person, lambda project: add_keywords(project, terms))
    person.window.resize(1024, 700)
    person.wait()
    panel, vocabulary = person.bench.sidebar.keywords, person.project.vocabulary

    def listed():
        return [vocabulary[keyword].name for keyword in panel.tree.listed()]

    assert [name for name in listed() if name[0] in "Sb"] == [f"Shelf {a}" for a in range(30)]
    assert len(panel.tree.in_view()) >= 9
    panel.box.setText("x 12-29")
    assert listed() == ["Shelf 12", "box 12-29"]
    panel.box.setFocus()
    panel.box.setText("box 7-3")
    person.press("Return")
    assert panel.tree.selected() == [vocabulary.require("box 7-3")] and "box 7-29" in listed()


def test_a_group_is_made_in_the_properties_and_quality_shows_its_confusion(person):
    require, panel = person.project.vocabulary.require, person.bench.sidebar.keywords
    edit(person, lambda project: move(project, map(require, ("sand", "grass", "water")), "ground"))
    panel.tree.setCurrentIndex(panel.tree.index_of(require("ground")))
    person.choose("Properties")
    dialog = QApplication.activeModalWidget()
    dialog.one_of.click()
    person.click(dialog.primary)
    person.bench.opened.show_view("quality")
    person.wait()
    view = person.window.findChild(QualityView)
    person.until(lambda: view.page)
    view.page.table.point_at(require("ground"))
    person.wait()
    detail = view.page.detail
    assert detail.advice.text().startswith("100% accuracy as one of 3")
    person.click(detail.matrix, detail.matrix.box((0, 0)).center().toPoint())
    assert view.page.behind.shown.heading == "“grass” recognised: 7 pictures"
