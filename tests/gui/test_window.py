import re
import threading
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialogButtonBox, QWidget

from tagfield.editing.tagging import tag
from tagfield.memory.trainer import MODELS
from tagfield.project import Project
from tagfield_gui.shell.features import FeaturesDialog
from tagfield_gui.shell.history import HistoryDialog
from tagfield_gui.shell.problems import ProblemsDialog
from tagfield_gui.shell.settings import SettingsDialog
from tagfield_gui.shell.shortcuts import shortcut_sheet
from tagfield_gui.theme import DARK, theme


def ok(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


@pytest.mark.parametrize("folder", ["bare"], indirect=True)
def test_a_dropped_folder_asks_for_features_and_survives_a_failed_download(
    visitor, folder, monkeypatch, tmp_path
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    for scene in ("beach", "meadow", "night"):
        for picture in (folder / scene).iterdir():
            picture.unlink()
    person, data = visitor.start(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(folder)])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    person.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *plain))
    person.wait()
    assert len(person.listed()) == 10

    dialog = person.window.findChild(FeaturesDialog)
    assert dialog.choice.value == "siglip2"
    assert "1.5 GB" in dialog.choice.options["siglip2"].accessibleDescription()
    person.click(ok(dialog))
    assert person.bench.banner.message.text().startswith("Could not download SigLIP 2")
    person.click(person.bench.banner.offer)
    assert person.project.settings.features == "classic"
    assert person.bench.status.engine.text().endswith("classic on the CPU")


def test_a_folder_that_is_not_there_is_named_on_the_welcome_page(visitor, tmp_path):
    person = visitor.start(tmp_path / "nowhere")
    assert person.bench is None
    assert "nowhere" in person.window.welcome.problem.text()


def test_a_rescan_finds_new_files_and_lists_problems_with_their_causes(person, folder):
    (folder / "sea/sea-10.png").write_bytes((folder / "sea/sea-9.png").read_bytes())
    (folder / "broken.jpg").write_text("not a picture")
    (folder / "night/night-0.png").unlink()
    person.click_picture("sea-9")
    person.press("Ctrl+F5")
    assert person.listed()[-1] == "sea-10"
    assert person.grid.currentIndex().row() == person.listed().index("sea-9")
    places = person.bench.sidebar.places
    person.click_item(places, places.item("Problems"))
    files = person.window.findChild(ProblemsDialog).files
    causes = {(item := files.topLevelItem(at)).text(0): item.text(1) for at in range(2)}
    assert causes["broken.jpg"] == person.project.picture("broken.jpg").problem != ""
    assert "gone" in causes["night/night-0.png"]


def test_settings_change_the_model_and_its_parameters(person):
    person.press("Ctrl+,")
    dialog, parameter = person.window.findChild(SettingsDialog), MODELS["mmcrf"].PARAMETERS[0]
    dialog.model.options["mmcrf"].click()
    dialog.parameters[parameter.name].setValue(2 * parameter.default)
    person.click(ok(dialog))
    fitting = person.project.trainer.trained.fitting
    assert fitting.key.model == "mmcrf"
    assert fitting.parameters == {parameter.name: 2 * parameter.default}
    assert not person.bench.sidebar.eagerness.slider.isEnabled()


def test_the_slider_stores_the_eagerness(person):
    person.bench.sidebar.eagerness.slider.setFocus()
    person.press("End")
    person.until(lambda: person.project.settings.eagerness == 1)
    with Project(person.project.folder) as other:
        assert other.settings.eagerness == 1


def test_the_history_goes_back_and_forward_several_steps(person):
    picture = person.id("sea-9")
    for name in ("one", "two", "three"):
        person.bench.opened.edit(lambda project, name=name: tag(project, [picture], confirm=[name]))
    person.choose("History")
    steps = person.window.findChild(HistoryDialog).steps
    person.click_item(steps, steps.topLevelItem(3))
    assert person.stored("sea-9") == {}
    person.click_item(steps, steps.topLevelItem(1))
    assert person.stored("sea-9") == {"one": 1, "two": 1}


def test_cancel_in_the_status_line_stops_a_task(person):
    def endless(project, progress):
        while not threading.Event().wait(0.01):
            progress("Counting", 1, 9)

    status = person.bench.status
    task = person.bench.opened.start("Counting", endless)
    person.until(lambda: status.stage.text() == "Counting: 1 of 9")
    person.click(status.cancel)
    assert (task.ending, status.cancel.isVisible()) == ("cancelled", False)


def test_theme_layout_and_thumbnail_size_are_remembered(person, folder):
    person.press("+", "+")
    person.choose("Dark")
    dark, cell = theme().colours is DARK, person.grid.tiles.cell
    theme().apply("light")
    person.quit()
    person.start(folder)
    assert dark
    assert person.window.preferences.theme == "dark"
    assert person.grid.tiles.cell == cell
    assert cell.width() > 200


def test_every_view_opens_fits_a_small_screen_and_names_its_controls(person):
    person.click_picture("sea-8")
    for number in "23451":
        person.press(f"Ctrl+{number}")
        assert person.bench.views.tabs.currentIndex() == int(number) - 1
        assert person.window.size().toTuple() == (1280, 720)
        reachable = [
            widget
            for widget in person.bench.findChildren(QWidget)
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        assert [
            type(widget).__name__
            for widget in reachable
            if not widget.accessibleName() and not widget.focusProxy()
            if not (isinstance(widget, QAbstractButton) and widget.text())
        ] == []


def test_no_two_menu_entries_share_a_key_and_the_manual_lists_them_all(person):
    window_wide = Qt.ShortcutContext.WindowShortcut
    actions = {a for a in person.window.findChildren(QAction) if a.shortcutContext() == window_wide}
    keys = Counter(keys.toString() for action in actions for keys in action.shortcuts())
    assert [each for each, count in keys.items() if count > 1] == []
    manual = Path(__file__).parents[2].joinpath("docs/shortcuts.md").read_text("utf-8")
    written = {QKeySequence(each).toString() for each in re.findall("`(.+?)`", manual)}
    menus = (rows for place, rows in shortcut_sheet(person.window).items() if "menu" in place)
    assert {QKeySequence(row[0]).toString() for rows in menus for row in rows} <= written


@pytest.mark.parametrize("view", ["Ctrl+1", "Ctrl+2"])
def test_tab_goes_round_the_window_from_left_to_right(person, view):
    bench, visited = person.bench, []
    person.click_picture("sea-8")
    person.press(view)
    bench.sidebar.setFocus()
    while (focused := QApplication.focusWidget()) not in visited:
        visited.append(focused)
        QTest.keyClick(focused, Qt.Key.Key_Tab)
    assert focused is visited[0]
    panes = (bench.sidebar, bench.views, bench.inspector, bench.status)
    order = [next(at for at, pane in enumerate(panes) if pane.isAncestorOf(w)) for w in visited]
    assert order == sorted(order)
    assert {bench.views.search, bench.inspector.field, bench.inspector.keywords} < set(visited)
