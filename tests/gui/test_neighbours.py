"""The edges between pictures, as the window shows them."""

import pytest
from PySide6.QtWidgets import QDialogButtonBox

from tagfield.editing.tagging import tag
from tagfield.learning.suggesting import latest_for
from tagfield_gui.graph.page import GraphPage
from tagfield_gui.quality.detail import Detail
from tagfield_gui.shell.settings import SettingsDialog

DAYS = [[f"{scene}-{n}" for scene in ("beach", "meadow", "night", "sea")] for n in range(10)]
"""Each afternoon has one picture of each scene, so that looks say nothing of the day."""


@pytest.fixture
def wedding(person):
    """Confirmed on three of the four pictures of an untagged day. The fourth is selected."""

    def prepare(project):
        with project.edit("Set dates") as edit:
            for month, names in enumerate(DAYS, 1):
                for minute, name in enumerate(names):
                    edit.put("dates", (person.id(name),), (f"2024-{month:02}-09T15:{minute}0:00",))
        tag(project, [person.id(name) for name in DAYS[8][:3]], confirm=["wedding"])

    person.bench.opened.edit(prepare)
    person.wait()
    person.click_picture("sea-8")
    keyword = person.project.vocabulary.require("wedding")
    person.bench.opened.why_requested.emit(keyword)
    person.wait()
    return keyword


def test_why_shows_the_neighbours_until_context_is_switched_off(person, wedding):
    why, chances = person.bench.inspector.why, latest_for(person.project, wedding)[0]
    assert chances[person.id("sea-8")] > 3 * chances[person.id("sea-7")]
    side = why.neighbours.sides[0]
    assert side.words.text() == "Confirmed on 3 pictures from the same afternoon"
    assert set(side.strip.pictures) == {person.id(name) for name in DAYS[8][:3]}
    headings = {line.words: line.value for line in why.waterfall.lines if line.start is None}
    assert headings["Other pictures"] > 1
    assert sum(headings.values()) == pytest.approx(why.waterfall.lines[-1].value)

    person.press("Ctrl+,")
    dialog = person.window.findChild(SettingsDialog)
    dialog.context.click()
    person.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    assert not person.project.settings.context
    person.until(lambda: why.waterfall.isVisible() and not why.neighbours.isVisible())
    assert "Other pictures" not in [line.words for line in why.waterfall.lines]


def test_the_graph_and_quality_show_them_too(person, wedding):
    person.bench.opened.show_view("graph")
    person.wait()
    page = person.window.findChild(GraphPage)
    page.modes.setCurrentIndex(1)
    person.wait()
    page.picture.find(page.atlas.graph.nodes[wedding])
    person.wait()
    side = page.neighbours.sides[0]
    assert side.words.text().startswith("“wedding” is confirmed on 3 pictures")
    assert side.isVisible() and len(side.strip.pictures) == 3
    page.modes.setCurrentIndex(0)
    assert not page.neighbours.isVisible()

    person.bench.opened.show_view("quality")
    person.wait()
    detail = person.window.findChild(Detail)
    detail.show_keyword(person.bench.opened.quality.latest, wedding)
    assert detail.goes_by.text().startswith("Goes by time")
