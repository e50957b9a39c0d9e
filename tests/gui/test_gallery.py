import pytest
from PySide6.QtCore import QPoint, Qt

from tagfield.editing.tagging import tag
from tagfield.store.records import Picture, Status

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def test_a_keyword_goes_on_the_whole_selection_in_one_step(person):
    person.click_picture("beach-7")
    person.click_picture("beach-9", SHIFT)
    person.click_picture("sea-9", CONTROL)
    person.type("holiday")
    person.press("Return")
    holiday = person.project.vocabulary.require("holiday")
    chosen = {person.id(name) for name in ("beach-7", "beach-8", "beach-9", "sea-9")}
    assert person.project.catalog.decisions_about(holiday).keys() == chosen
    assert person.grid.hasFocus()
    person.press("Ctrl+Z")
    assert person.stored("beach-8") == {}


def test_select_all_then_done_and_keep_out_of_training(person):
    person.search("is:untagged")
    person.press("Ctrl+A", "Ctrl+D")
    person.choose("Keep out of training")
    assert len(person.project.catalog.done) == 40
    assert person.project.catalog.held_out.keys() == set(
        person.bench.opened.focus.pictures.tolist()
    )
    assert person.bench.inspector.done.isChecked()


def test_a_tagged_picture_stays_in_the_list_until_it_is_refreshed(person):
    places = person.bench.sidebar.places
    person.click_item(places, places.item("Untagged"))
    person.press("Right", "Shift+Return")
    assert person.stored("beach-7") == {"sky": 1, "sand": 1, "sun": 1}
    assert person.bench.opened.focus.current == person.id("beach-8")
    assert person.listed()[0] == "beach-7"
    person.until(lambda: places.item("Untagged").text(1) == "11")
    person.click(person.bench.views.gallery.refresh)
    assert person.listed()[0] == "beach-8"
    assert person.bench.opened.focus.current == person.id("beach-8")


def test_keywords_are_copied_and_pasted(person):
    person.click_picture("night-0")
    person.press("Ctrl+Shift+C")
    person.click_picture("sea-9")
    person.press("Ctrl+Shift+V")
    assert person.stored("sea-9") == {"stars": 1, "moon": 1}


def test_similar_pictures_come_first(person):
    person.click_picture("night-3")
    person.press("Ctrl+L")
    assert person.listed()[0] == "night-3"
    assert all(name.startswith("night") for name in person.listed()[:10])


def test_the_large_view_steps_zooms_and_takes_number_keys(person):
    person.click_picture("sea-7")
    person.press("Return", "Right", "+")
    canvas = person.bench.views.picture.canvas
    assert (canvas.isVisible(), canvas.picture, canvas.zoom) == (True, person.id("sea-8"), 1.5)
    person.press("1", "2", "Esc")
    assert person.stored("sea-8") == {"sky": 1, "water": 1}
    assert person.grid.currentIndex().row() == person.listed().index("sea-8")


def test_a_click_on_a_word_under_a_picture_explains_it(person):
    tiles, picture = person.grid.tiles, person.id("beach-0")
    cell = person.grid.visualRect(person.grid.model().index(0, 0))
    sand = person.project.vocabulary.require("sand")
    points = (QPoint(x, y) for y in range(0, cell.height(), 4) for x in range(0, cell.width(), 4))
    spot = next(point for point in points if tiles.keyword_at(picture, point.toPointF()) == sand)
    person.click(person.grid.viewport(), cell.topLeft() + spot)
    assert person.bench.inspector.why.title.text() == "Why “sand”?"


def test_the_pictures_on_screen_are_named_for_indexing_and_scoring(person):
    opened, grid = person.bench.opened, person.grid
    person.press("Right", "End")
    cells = (grid.visualRect(grid.model().index(row, 0)) for row in range(40))
    shown = [cell.intersects(grid.viewport().rect()) for cell in cells]
    person.until(lambda: list(opened.on_screen) == opened.focus.pictures[shown].tolist())
    assert person.id("sea-9") in opened.on_screen


def test_markup_in_a_keyword_stays_text(person):
    name = "<b>R&D</b>"
    person.bench.opened.edit(lambda project: tag(project, [person.id("sea-9")], confirm=[name]))
    person.wait()
    person.click_picture("sea-9")
    person.bench.opened.why_requested.emit(person.project.vocabulary.require(name))
    person.wait()
    title = person.bench.inspector.why.title
    assert name in title.text()
    assert title.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;R&amp;D" in title.toolTip()


@pytest.mark.parametrize("width", [104, 171, 360])
def test_cells_are_painted_where_qt_takes_clicks_for_them(person, width, monkeypatch):
    grid, painted = person.grid, []
    grid.set_thumbnail_width(width)
    person.wait()
    grid.verticalScrollBar().setValue(77)
    monkeypatch.setattr(grid.tiles, "paint_cells", lambda _, cells: painted.extend(cells) or set())
    grid.viewport().repaint()
    boxes = {row: grid.visualRect(grid.index_of(row)) for row in range(grid.model().rowCount())}
    in_view = {row: box for row, box in boxes.items() if box.intersects(grid.viewport().rect())}
    assert in_view
    assert {cell.row: cell.box.toRect() for cell in painted} == in_view


def test_a_tile_keeps_its_file_name_above_its_keywords(person):
    captions, picture = person.grid.tiles.captions, person.id("beach-0")
    captions.prepare([picture])
    caption = captions.drawn[picture]
    assert (caption.name, len(caption.words)) == ("beach-0.png", 3)
    (name,) = (image for place, image in caption.pieces if place.y() == 0)
    assert any(name.constBits())


def test_the_top_of_a_stack_has_a_badge(person, folder):
    def tile():
        cell = person.grid.visualRect(person.grid.model().index(0, 0))
        return person.grid.viewport().grab(cell.adjusted(0, 0, 0, -cell.height() // 2)).toImage()

    top = person.project.pictures[person.id("beach-0")]
    person.bench.opened.configure(stack=True)
    person.wait()
    plain, under = tile(), Picture(0, "beach/beach-0.nef", Status.STACKED)
    person.bench.opened.edit(lambda project: project.pictures.save([under]))
    person.wait()
    assert person.grid.tiles.stacks == {top.id: ["beach-0.nef"]}
    assert tile() != plain
