import pytest
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tagfield_gui.review.view import ReviewView
from tagfield_gui.vocabulary.panel import KeywordPanel


@pytest.fixture
def review(qtbot, opened, settle):
    """Opens a mode, beside the keyword panel as in the window, and returns its page."""
    window, view = QWidget(), ReviewView(opened)
    row = QHBoxLayout(window)
    row.addWidget(KeywordPanel(opened))
    row.addWidget(view, 1)
    qtbot.addWidget(window)
    window.resize(1280, 640)

    def show(mode):
        view.show_mode(mode)
        with qtbot.waitActive(window):
            window.show()
        view.setFocus()
        settle(opened)
        return view.page(mode)

    return show
