"""The Quality view, driven by the pointer and the keys."""

import pytest
from PySide6.QtCore import QPoint, Qt

from tagfield.editing.tagging import tag
from tagfield.evaluation.judging import CaseKind
from tagfield_gui.quality import view as view_module
from tagfield_gui.quality.table import EXAMPLES, NAME, PRECISION, RECALL
from tagfield_gui.quality.view import QualityView

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def view(qtbot, opened, settle):
    qtbot.addWidget(view := QualityView(opened))
    view.resize(750, 620)
    with qtbot.waitActive(view):
        view.show()
        view.activateWindow()
    view.setFocus()
    settle(opened)
    return view


@pytest.fixture
def click(qtbot, opened, settle):
    def send(widget, at=None):
        qtbot.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        settle(opened)

    return send


def column(table, number):
    return [table.model().index(row, number).data() for row in range(table.model().rowCount())]


def cell(table, name, number):
    index = table.model().index(column(table, NAME).index(name), number)
    return table.viewport(), table.visualRect(index).center()


def paths(opened, pictures):
    return [opened.project.pictures[picture].path for picture in pictures]


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_it_says_what_to_do_and_measures_once_there_are_keywords(view, opened, settle):
    assert view.empty.isVisible() and view.empty.button.text() == "Start reviewing"
    opened.edit(lambda project: tag(project, range(1, 7), confirm=["sand"]))
    settle(opened)
    assert column(view.page.table, PRECISION) == ["–"]
    assert "6 of 6 labelled pictures are not marked done" in view.notes.text()


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_overall_figures_from_single_answers_are_marked_rough_and_fit(view, opened, settle):
    def answer(project):
        for scene, verdict in (("night", "confirm"), ("sea", "reject")):
            pictures = [p.id for p in project.pictures if p.path.startswith(scene)]
            tag(project, pictures, **{verdict: ["dark"]})

    recall = view.summary.figures[CaseKind.MISSED]
    width = recall.width()
    opened.edit(answer)
    settle(opened)
    view.again.click()
    settle(opened)
    assert recall.text() == "≈100%"
    assert recall.width() > width


def test_the_table_sorts_by_click_and_by_key(view, click, press):
    table, header = view.page.table, view.page.table.horizontalHeader()
    assert (column(table, NAME)[0], column(table, EXAMPLES)[0]) == ("sky", "21")
    assert view.page.detail.heading.text() == "All keywords"
    click(header.viewport(), QPoint(30, 8))
    assert column(table, NAME) == sorted(column(table, NAME))
    press(Key.Key_Down, Key.Key_Space)
    assert column(table, NAME) == sorted(column(table, NAME), reverse=True)
    assert view.page.detail.heading.text() == "grass"
    press(Key.Key_Escape)
    assert view.page.detail.heading.text() == "All keywords"


def test_a_stale_report_says_so_and_a_figure_shows_its_pictures(view, opened, click, press, settle):
    def mislabel(project):
        tag(project, [project.picture("night/night-0.png").id], confirm=["sky"])
        tag(project, [project.picture("sea/sea-0.png").id], reject=["sky"])

    assert not view.banner.isVisible()
    opened.edit(mislabel)
    settle(opened)
    assert view.banner.isVisible()
    click(view.again)
    assert not view.banner.isVisible()
    click(*cell(view.page.table, "sky", PRECISION))
    assert "sea/sea-0.png" in paths(opened, view.page.behind.strip.pictures)
    click(*cell(view.page.table, "sky", RECALL))
    assert paths(opened, view.page.behind.strip.pictures)[0] == "night/night-0.png"
    press(Key.Key_Return)
    assert paths(opened, opened.focus.pictures)[0] == "night/night-0.png"
    assert "missed, of 21 examples" in opened.focus.title


def test_a_point_of_a_plot_shows_its_pictures(view, opened, click, press):
    detail, behind = view.page.detail, view.page.behind
    click(*cell(view.page.table, "sky", NAME))
    click(detail.calibration.viewport(), detail.calibration.spot(0).toPoint())
    assert {path[:5] for path in paths(opened, behind.shown.pictures)} == {"night"}
    detail.recall.setFocus()
    press(*[Key.Key_Right] * 21)
    assert "100% found" in behind.heading.text()
    click(behind.open)
    assert len(opened.focus.pictures) == 21


def test_the_summary_leads_to_pictures(view, opened, click):
    assert [tile.text() for tile in view.summary.stages.values()] == ["28", "0", "0", "12"]
    click(list(view.summary.stages.values())[-1])
    assert {path[-5] for path in paths(opened, opened.focus.pictures)} == {"7", "8", "9"}
    click(list(view.summary.figures.values())[-1])
    assert view.page.behind.heading.text() == "All keywords: the top of the ranking"


def test_nothing_is_measured_while_it_is_hidden(view, opened, settle, monkeypatch):
    monkeypatch.setattr(view_module, "_QUICK_SECONDS", float("inf"))
    before = view.page.report
    view.hide()
    opened.edit(lambda project: tag(project, [1], confirm=["shell"]))
    settle(opened)
    assert opened.quality.latest is before
    view.show()
    settle(opened)
    assert "shell" in column(view.page.table, NAME) and view.minimumSizeHint().width() < 600
