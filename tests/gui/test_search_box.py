from PySide6.QtWidgets import QInputDialog


def test_tab_completes_fields_and_keywords(person):
    person.press("Ctrl+F")
    for typed in ("sugg", "wa"):
        person.type(typed)
        person.press("Tab")
    person.press("Return")
    assert person.bench.views.search.text() == "suggested:water"
    assert person.listed() == ["sea-7", "sea-8", "sea-9"]


def test_a_malformed_query_points_at_the_spot_and_can_be_mended_there(person):
    box = person.bench.views.search
    person.search("sky -watr is:done")
    assert box.selectedText() == "watr"
    assert "Try water" in box.problem.text()
    assert len(person.listed()) == 40
    person.type("sand")
    person.press("Return")
    assert not box.problem.isVisible()
    assert {name.partition("-")[0] for name in person.listed()} == {"meadow", "sea"}


def test_a_search_that_finds_nothing_offers_a_way_back(person):
    person.search("moon sun")
    empty = person.bench.views.gallery.empty
    assert empty.heading.text() == "No picture matches"
    person.click(empty.button)
    assert (len(person.listed()), person.bench.views.search.text()) == (40, "")


def test_sorting_by_probability_puts_the_confirmed_first(person):
    person.search("water>0%")
    person.bench.views.gallery.order.setFocus()
    person.press("End", "Up")
    assert person.bench.opened.focus.order == "probability"
    assert person.listed()[:7] == [f"sea-{number}" for number in range(7)]
    assert set(person.listed()[7:10]) == {"sea-7", "sea-8", "sea-9"}


def test_a_search_is_saved_used_and_forgotten(person):
    places = person.bench.sidebar.places
    person.search("folder:night is:untagged")
    person.choose("Save this search")
    dialog = person.window.findChild(QInputDialog)
    dialog.setTextValue("Late")
    dialog.accept()
    person.wait()
    person.click_item(places, places.item("All pictures"))
    person.click_item(places, places.item("Late"))
    assert person.listed() == ["night-7", "night-8", "night-9"]
    places.setFocus()
    person.press("Del")
    assert person.project.catalog.searches() == {}
