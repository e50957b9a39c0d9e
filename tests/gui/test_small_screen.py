"""A screen of 1600 x 900 at twice the scale leaves a window about 800 x 410."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit

from tagfield_gui.review.actions import MODES
from tagfield_gui.shell.views import VIEWS
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.dialog import Dialog

SMALL = QSize(800, 410)


def test_no_view_makes_a_low_window_grow(person):
    opened = person.bench.opened
    person.click_picture("sea-8")
    person.window.resize(SMALL)
    views = [(view, "") for view in ("gallery", "picture", "quality")]
    for view, mode in (*views, *(("review", mode) for mode in MODES), ("graph", "")):
        opened.show_view(view, mode)
        person.wait()
        assert person.window.size() == SMALL, (view, mode)
    person.bench.views.view("graph").page.modes.setCurrentIndex(1)
    person.wait()
    assert person.window.size() == SMALL


def test_a_sheet_scrolls_sooner_than_squeeze_its_pictures_away(person):
    person.bench.opened.focus.set_keyword(person.project.vocabulary.ids()[0])
    person.bench.opened.show_view("review", "keyword")
    person.wait()
    sheet = person.bench.views.view("review").page("keyword").sheet
    sheet.lay([sheet.tiles[0]] * 24, 6, 4)
    person.window.resize(SMALL)
    person.wait()
    assert sheet.gridSize().height() >= 90
    assert sheet.verticalScrollBar().isVisible()
    first, sixth = (sheet.visualRect(sheet.model().index(at, 0)) for at in (0, 5))
    assert first.top() == sixth.top()


def test_a_query_can_be_read_beside_the_inspector(person):
    person.window.resize(1024, 700)
    person.search("is:untagged")
    assert person.bench.views.search.width() >= 200


def test_a_dialog_taller_than_the_screen_keeps_its_buttons_on_it(person):
    dialog, field = Dialog("Tall", person.bench), QLineEdit()
    dialog.body.addWidget(field)
    for _ in range(200):
        dialog.body.addWidget(label("A line"))
    field.setFocus()
    dialog.open()
    assert dialog.height() <= dialog.screen().availableSize().height()
    assert dialog.rect().contains(dialog.buttons.geometry())
    assert dialog.focusWidget() is field
    dialog.reject()


def test_every_view_fits_and_the_sidebar_comes_back(person):
    for width, has_sidebar in ((800, False), (1024, True)):
        for view in reversed(VIEWS):
            person.window.resize(width, 700)
            person.bench.opened.show_view(view)
            person.wait()
            assert (view, person.window.width()) == (view, width)
            assert person.bench.sidebar.isVisible() or not has_sidebar
        assert person.bench.sidebar.isVisible() == has_sidebar
