import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent

from tagfield.editing.keywords import update
from tagfield.editing.tagging import tag
from tagfield.store.records import State
from tagfield_gui.focus import PICTURES_MIME
from tagfield_gui.vocabulary.actions import actions
from tagfield_gui.vocabulary.adding import AddKeywordsDialog
from tagfield_gui.vocabulary.panel import KeywordPanel
from tagfield_gui.vocabulary.placing import MergeDialog
from tagfield_gui.vocabulary.properties import PropertiesDialog
from tagfield_gui.vocabulary.tree import KEYWORDS_MIME
from tagfield_resources import starter_vocabulary

Key, Held, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
ENTER = Key.Key_Return


@pytest.fixture
def panel(qtbot, opened, settle):
    panel = KeywordPanel(opened)
    panel.addActions(actions(opened, panel)[:1])
    qtbot.addWidget(panel)
    panel.resize(240, 500)
    with qtbot.waitActive(panel):
        panel.show()
    panel.box.setFocus()
    settle(opened)
    return panel


@pytest.fixture
def vocabulary(opened):
    return opened.project.vocabulary


@pytest.fixture
def place(panel, vocabulary):
    return lambda name: panel.tree.visualRect(
        panel.tree.index_of(vocabulary.require(name))
    ).center()


@pytest.fixture
def click(panel, place, qtbot, press):
    def on(name, held=Held.NoModifier):
        panel.activateWindow()
        panel.tree.setFocus()
        qtbot.mouseClick(panel.tree.viewport(), LEFT, held, place(name))
        press()

    return on


@pytest.fixture
def drop(panel, qapp, press):
    """Whether the tree took it. A drag cannot be driven by test clicks, only its events can."""

    def at(point, mime):
        data = QMimeData()
        data.setData(mime, b"")
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            event = kind(QPointF(point), Qt.DropAction.MoveAction, data, LEFT, Held.NoModifier)
            qapp.sendEvent(panel.tree.viewport(), event)
            if not event.isAccepted():
                qapp.sendEvent(panel.tree.viewport(), QDragLeaveEvent())
                return False
        press()
        return True

    return at


def listed(panel, vocabulary):
    return [vocabulary.path(keyword) for keyword in panel.tree.listed()]


def test_a_click_filters_the_gallery_and_another_search_lets_go(panel, opened, click, press):
    click("moon")
    assert {opened.project.pictures[p].path[:5] for p in opened.focus.pictures} == {"night"}
    click("water", Held.ControlModifier)
    assert opened.focus.query == "moon or water"
    opened.focus.search("")
    assert panel.tree.selected() == []


def test_counts_follow_decisions_and_can_set_the_order(panel, opened, vocabulary, press, qtbot):
    everything = [picture.id for picture in opened.project.pictures]
    opened.edit(lambda project: tag(project, everything, confirm=["water"]))
    press()
    assert panel.tree.rows.counts[vocabulary.require("water")] == 40
    qtbot.mouseClick(panel.order, LEFT)
    assert listed(panel, vocabulary)[:2] == ["water", "sky"]


def test_a_stale_site_is_marked(panel, opened, vocabulary, press):
    sun, picture = vocabulary.require("sun"), opened.project.picture("sea/sea-9.png").id
    opened.learning.set_live(False)
    assert "Stale" not in panel.tree.rows.describe(sun)
    opened.edit(lambda project: tag(project, [picture], confirm=[sun]))
    press()
    assert "Stale" in panel.tree.rows.describe(sun)


def test_the_box_finds_names_and_aliases(panel, opened, vocabulary, press):
    opened.edit(lambda project: update(project, vocabulary.require("water"), aliases=["ocean"]))
    press()
    press("AN")
    assert listed(panel, vocabulary) == ["sand", "water"]
    press(Key.Key_Down)
    assert opened.focus.query == "sand"


def test_a_typed_keyword_is_added_and_reviewed_at_once(panel, opened, vocabulary, press, qtbot):
    with qtbot.waitSignal(opened.view_requested) as asked:
        press("jet: a military aircraft", ENTER)
    assert asked.args == ["review", "keyword"]
    assert vocabulary[opened.focus.keyword][1:4] == ("jet", None, "a military aircraft")


@pytest.mark.parametrize("folder", ["bare"], indirect=True)
def test_a_pasted_list_and_a_starter_group_are_one_step(panel, opened, vocabulary, press, qapp):
    assert panel.empty.heading.text() == "No keywords yet"
    qapp.clipboard().setText("Pets\r\n\tRex, Tom\r\n\r\n<b>jet</b>: fast, loud\r\n")
    press("v", held=Held.ControlModifier)
    press(Key.Key_Tab, " ")
    group = next(iter(starter_vocabulary().values()))
    assert panel.findChild(AddKeywordsDialog).primary.text() == f"Add {4 + len(group)} keywords"
    press(ENTER, held=Held.ControlModifier)
    assert listed(panel, vocabulary)[0] == "<b>jet</b>"
    assert {"Pets|Rex", "Pets|Tom", group[0]} < set(listed(panel, vocabulary))
    assert vocabulary[vocabulary.require("<b>jet</b>")].description == "fast, loud"
    opened.undo()
    press()
    assert len(vocabulary) == 0


def test_dragging_makes_a_hierarchy(panel, vocabulary, click, drop, place):
    click("moon")
    click("sun", Held.ControlModifier)
    assert drop(place("stars"), KEYWORDS_MIME)
    assert listed(panel, vocabulary)[3:6] == ["stars", "stars|moon", "stars|sun"]
    assert panel.tree.rows.counts[vocabulary.require("stars")] == 14
    click("stars")
    assert not drop(place("moon"), KEYWORDS_MIME)
    click("moon")
    assert drop(QPoint(50, panel.tree.height() - 20), KEYWORDS_MIME)
    assert "moon" in listed(panel, vocabulary)


def test_the_keyboard_makes_a_hierarchy_too(panel, vocabulary, click, press):
    click("moon")
    press("m", held=Held.ControlModifier)
    press("Heavens", ENTER)
    assert "Heavens|moon" in listed(panel, vocabulary)


def test_dropped_pictures_are_confirmed(opened, vocabulary, drop, place):
    pictures = [opened.project.picture(f"sea/sea-{n}.png").id for n in (8, 9)]
    opened.focus.select(pictures)
    assert drop(place("sun"), PICTURES_MIME)
    decisions = opened.project.catalog.decisions_about(vocabulary.require("sun"))
    assert [decisions[picture].state for picture in pictures] == [State.CONFIRMED] * 2


def test_renaming_takes_the_search_along(panel, opened, vocabulary, click, press, qtbot):
    click("moon")
    press(Key.Key_F2)
    press("full moon", ENTER)
    assert opened.focus.query == '"full moon"'
    assert len(opened.focus.pictures) == 10
    with qtbot.waitSignal(opened.complained):
        press(Key.Key_F2)
        press("Sun", ENTER)
    assert "full moon" in listed(panel, vocabulary)


def test_merging_and_deleting_can_be_undone(panel, opened, vocabulary, click, press):
    before = listed(panel, vocabulary)
    click("moon")
    press("m", held=Held.ControlModifier | Held.ShiftModifier)
    press("nowhere", ENTER)
    dialog = panel.findChild(MergeDialog)
    assert dialog.error.text() == "There is no keyword “nowhere”."
    dialog.other.clear()
    press("su", Key.Key_Tab)
    assert vocabulary.aliases(vocabulary.require("sun")) == ["moon"]
    assert panel.tree.rows.counts[vocabulary.require("sun")] == 14
    click("sky")
    press(Key.Key_Delete)
    assert vocabulary.find("sky") is None and opened.focus.query == ""
    opened.undo()
    opened.undo()
    press()
    assert listed(panel, vocabulary) == before


def test_properties_are_set_by_keyboard_and_the_hotkey_toggles(opened, vocabulary, click, press):
    click("moon")
    press(ENTER, held=Held.AltModifier)
    press("at night", Key.Key_Tab, "luna", Key.Key_Tab, "m", Key.Key_Tab, " ", ENTER)
    moon = vocabulary.require("luna")
    assert vocabulary[moon][1:6] == ("moon", None, "at night", "M", False)
    click("sky")
    picture = opened.project.picture("sea/sea-9.png").id
    opened.focus.select([picture])
    press("m")
    assert opened.project.catalog.decision(picture, moon).state == State.CONFIRMED
    press("m")
    assert opened.project.catalog.decision(picture, moon) is None


@pytest.mark.parametrize(("key", "held"), [("3", Held.NoModifier), ("n", Held.ControlModifier)])
def test_a_key_that_is_in_use_is_no_hotkey(panel, click, press, key, held):
    click("moon")
    press(ENTER, held=Held.AltModifier)
    press(Key.Key_Tab, Key.Key_Tab)
    press(key, held=held)
    dialog = panel.findChild(PropertiesDialog)
    assert dialog.error.isVisible() and not dialog.primary.isEnabled()
