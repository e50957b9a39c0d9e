"""A screen of 1600 pixels at twice the scale is 800 wide."""

from tagfield_gui.shell.views import VIEWS


def test_every_view_fits_and_the_sidebar_comes_back(person):
    for width, has_sidebar in ((800, False), (1024, True)):
        for view in reversed(VIEWS):
            person.window.resize(width, 700)
            person.bench.opened.show_view(view)
            person.wait()
            assert (view, person.window.width()) == (view, width)
            assert person.bench.sidebar.isVisible() or not has_sidebar
        assert person.bench.sidebar.isVisible() == has_sidebar
