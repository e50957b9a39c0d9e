import shutil

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from tagfield.exchange import plan_file
from tagfield.learning.training import train
from tagfield_gui.transfer.importing import ImportDialog
from tests.folders import everything
from tests.garden import is_within, make_garden, name, place_of

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    made = make_garden(tmp_path_factory.mktemp("garden"))
    train(made.project)
    made.project.close()
    return made


@pytest.fixture
def folder(garden, tmp_path):
    return shutil.copytree(garden.project.folder, tmp_path / "pictures")


def show(person, number, keyword):
    opened, picture = person.bench.opened, person.project.picture(name(number)).id
    opened.show_picture(picture)
    opened.why_requested.emit(site := person.project.vocabulary.require(keyword))
    person.wait()
    return person.bench.views.picture, lambda: person.project.catalog.spot(picture, site)


def at(canvas, x, y):
    place = canvas.place
    return (place.topLeft() + QPointF(x * place.width(), y * place.height())).toPoint()


def green(canvas, region):
    left, top, right, bottom = place_of(region)
    middle = at(canvas, (left + right) / 2, (top + bottom) / 2)
    return canvas.grab().toImage().pixelColor(middle).green()


def test_the_light_leaves_the_keyword_as_it_is_and_dims_the_rest(person, garden):
    view, _ = show(person, 60, "bird")
    bird, where = garden.places[60], person.bench.inspector.why.where
    assert green(view.canvas, bird) == pytest.approx(200, abs=2)
    assert 110 < green(view.canvas, (bird + 12) % 24) < 175
    assert where.picture.isVisible()
    person.press("Ctrl+Shift+L")
    assert green(view.canvas, (bird + 12) % 24) == pytest.approx(200, abs=2)
    person.press("Ctrl+Shift+L")
    show(person, 61, "dusk")
    assert all(green(view.canvas, region) > 197 for region in range(24))
    assert not where.picture.isVisible()
    for caption in (view.caption, where.caption):
        assert "“dusk” goes by the whole picture" in caption.text()


def test_a_drag_a_click_and_the_keyboard_point_and_a_double_click_does_not(person):
    view, spot = show(person, 60, "bird")
    canvas = view.canvas
    QTest.mousePress(canvas, LEFT, pos=at(canvas, 0.6, 0.7))
    QTest.mouseMove(canvas, at(canvas, 0.2, 0.3))
    QTest.mouseRelease(canvas, LEFT, pos=at(canvas, 0.2, 0.3))
    person.wait()
    assert spot() == pytest.approx((0.2, 0.3, 0.6, 0.7), abs=0.01)
    person.press("Ctrl+Z")
    assert spot() is None

    person.click(canvas, at(canvas, 0.9, 0.1))
    person.until(spot)
    person.wait()
    assert spot() == pytest.approx((0.9, 0.1, 0.9, 0.1), abs=0.01)
    person.click(view.forget)
    assert spot() is None

    x, y = person.bench.opened.spotlight.light.location.peak
    person.press("Ctrl+P", "Right", "Return")
    assert spot() == pytest.approx((x + 0.025, y, x + 0.025, y), abs=0.001)
    person.press("Ctrl+Z")

    QTest.mouseClick(canvas, LEFT)
    QTest.mouseDClick(canvas, LEFT)
    QTest.qWait(500)
    person.wait()
    assert (canvas.zoom, spot()) == (3, None)


def test_a_sheet_zooms_each_picture_to_the_spot(person, garden):
    opened = person.bench.opened
    opened.focus.set_keyword(person.project.vocabulary.require("bird"))
    person.press("Ctrl+Shift+R")
    person.until(lambda: getattr(person.window.focusWidget(), "tiles", ()))
    person.type("m")
    sheet = person.window.focusWidget()
    for tile in sheet.tiles[:10]:
        left, top, right, bottom = place_of(
            garden.places[int(person.project.pictures[tile.picture].path[:2])]
        )
        assert is_within(((left + right) / 2, (top + bottom) / 2), tile.frame)
        assert tile.frame.right - tile.frame.left < 0.5
    assert not sheet.grab().isNull()
    person.type("m")
    assert not any(tile.frame for tile in sheet.tiles)


def test_the_import_dialog_offers_a_files_boxes(person, tmp_path):
    path, opened = tmp_path / "boxes.jsonl", person.bench.opened
    path.write_text(
        '{"file_name": "61.png", "keywords": ["fox"], "boxes": [["fox", 0, 0, 36, 12]]}'
    )
    dialog = ImportDialog(opened, person.window, "Import")
    dialog.show()
    dialog.read(lambda project, _: plan_file(project, path))
    person.until(dialog.boxes.isVisible)
    dialog.boxes.click()
    dialog.primary.click()
    person.wait()
    assert everything(person.project)["spots"] == {("61.png", "fox"): (0, 0, 0.5, 0.25)}
