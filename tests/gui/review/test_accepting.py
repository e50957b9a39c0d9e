from PySide6.QtCore import Qt

from tagfield.learning.suggesting import latest_for
from tagfield.review import accepting
from tagfield.store.records import Source, State
from tagfield_gui.review.accepting import SampleDialog, ThresholdDialog
from tagfield_gui.review.view import ReviewView

ENTER = Qt.Key.Key_Return


def open_dialog(review, qtbot, press):
    view = review("picture").window().findChild(ReviewView)
    qtbot.mouseClick(view.accept, Qt.MouseButton.LeftButton)
    press()
    return view, view.findChild(ThresholdDialog)


def test_the_sample_is_ones_own_and_the_rest_is_bulk(review, opened, press, qtbot, monkeypatch):
    monkeypatch.setattr(accepting, "SAMPLE_SIZE", 6)
    view, dialog = open_dialog(review, qtbot, press)
    dialog.percent.selectAll()
    press("60")
    plan, catalog = accepting.plan_acceptance(opened.project, 0.6), opened.project.catalog
    assert dialog.amount.text() == f"{len(plan.pairs)} suggestions above 60%"
    assert f"{plan.expected_precision:.0%}" in dialog.outlook.text()
    press(ENTER)
    press("1", "2?")
    assert view.findChild(SampleDialog).outlook.text().startswith("4 of 5 are right")
    press(ENTER)
    wrong, unsure, *right = (catalog.decision(*pair) for pair in plan.sample)
    assert (wrong[:2], unsure) == ((State.REJECTED, Source.HAND), None)
    assert {each[:2] for each in right} == {(State.CONFIRMED, Source.HAND)}
    pairs = list(map(tuple, plan.pairs.tolist()))
    rest = {catalog.decision(*pair)[:2] for pair in pairs if pair not in plan.sample}
    assert rest == {(State.CONFIRMED, Source.BULK)}
    opened.undo()
    press()
    assert not any(catalog.decision(*pair) for pair in pairs)


def test_it_can_be_limited_to_a_keyword_and_a_search(review, opened, press, qtbot):
    opened.focus.set_keyword(opened.project.vocabulary.require("sky"))
    opened.focus.search("folder:night")
    _, dialog = open_dialog(review, qtbot, press)
    dialog.percent.setValue(50)
    press(Qt.Key.Key_Tab, " ")
    likely = latest_for(opened.project, opened.focus.keyword)[0] >= 0.5
    assert dialog.amount.text() == f"{likely.sum()} suggestions above 50%"
    press(Qt.Key.Key_Tab, " ")
    assert not dialog.primary.isEnabled()
