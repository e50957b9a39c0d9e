import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QWidget

from tagfield_gui.review.tiles import YES

MODE_KEYS = {
    "Ctrl+R": "picture",
    "Ctrl+Shift+R": "keyword",
    "Ctrl+Shift+O": "occasion",
    "Ctrl+Shift+S": "suspects",
    "Ctrl+Shift+D": "duplicates",
}


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_keywords_typed_one_after_another_do_not_answer_the_sheet(person):
    person.click(person.bench.sidebar.keywords.box)
    for name in ("water", "sand"):
        person.type(name)
        person.press("Return")
    assert [step.label for step in person.project.journal.steps()] == ["Add “water”", "Add “sand”"]
    person.press("Return", "1")
    page = person.bench.views.view("review").page("keyword")
    (picture,) = page.sheet.pictures(YES)
    person.press("Return", "Ctrl+Z")
    assert page.sheet.pictures(YES) == [picture]
    person.press("Return")
    name = person.project.pictures[picture].path.partition("/")[2].removesuffix(".png")
    assert person.stored(name) == {"sand": 1}


def test_the_sidebar_marks_the_keyword_for_as_long_as_it_is_under_review(person):
    rows, focus = person.bench.sidebar.keywords.tree.rows, person.bench.opened.focus
    person.press("Ctrl+Shift+R")
    first = focus.keyword
    assert "Under review" in rows.describe(first)
    person.press("PgDown")
    assert rows.reviewed == focus.keyword != first
    person.press("Ctrl+R")
    assert rows.reviewed is None
    person.press("Ctrl+Shift+R")
    assert rows.reviewed == focus.keyword
    person.press("Ctrl+1")
    assert rows.reviewed is None


def test_every_mode_has_its_key_and_its_controls_have_names(person):
    for key, mode in MODE_KEYS.items():
        person.press(key)
        view = person.bench.views.view("review")
        assert view.mode == mode and view.page(mode).isAncestorOf(person.window.focusWidget())
        for control in filter(QWidget.isVisible, view.findChildren(QWidget)):
            if control.focusPolicy() & Qt.FocusPolicy.TabFocus:
                caption = control.text() if isinstance(control, QAbstractButton) else ""
                assert control.accessibleName() or caption, control
