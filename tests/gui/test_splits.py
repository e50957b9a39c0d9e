"""Splitting in the window, and scoring on a split."""

from tagfield_gui.quality.view import QualityView
from tagfield_gui.widgets.split_dialog import SplitDialog


def test_a_selection_goes_into_the_test_split_and_quality_scores_it(person):
    person.search("name:*-5.png or name:*-6.png")
    person.press("Ctrl+A")
    person.choose("Train, validation and test")
    dialog = person.window.findChild(SplitDialog)
    dialog.split.setCurrentText("Test")
    dialog.accept()
    person.wait()
    person.search("split:test")
    assert len(person.listed()) == 8
    person.bench.opened.show_view("quality")
    person.wait()
    view = person.window.findChild(QualityView)
    assert len(view.page.report.judgement.scores.pictures) == 20
    view.scored.setCurrentText("On test pictures")
    view.scored.activated.emit(view.scored.currentIndex())
    person.wait()
    assert len(view.page.report.judgement.scores.pictures) == 8
    assert "Context is on" in view.notes.text()
