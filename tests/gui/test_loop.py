import pytest

from tagfield.learning.suggesting import latest_on
from tagfield.learning.training import stale_keywords
from tagfield_gui.widgets.painting import Mark


def suggested(person, name):
    words = person.grid.tiles.captions.words(person.id(name))
    return {word.text for word in words if word.mark is Mark.SUGGESTED}


def chance(person, name, keyword):
    wanted = person.project.vocabulary.require(keyword)
    return next(s.probability for s in latest_on(person.project, person.id(name)) if s[0] == wanted)


def number_of(person, keyword):
    wanted = person.project.vocabulary.require(keyword)
    return next(r.number for r in person.bench.inspector.keywords.rows if r.tally.keyword == wanted)


def test_open_suggest_explain_correct_retrain_undo_close_and_reopen(person, folder):
    assert suggested(person, "night-8") == {"stars", "moon"}
    before = chance(person, "night-9", "moon")

    person.click_picture("night-8")
    why = person.bench.inspector.why
    assert why.title.text() in ("Why “stars”?", "Why “moon”?")
    *terms, total = (line for line in why.waterfall.lines if line.start is not None)
    assert sum(term.value for term in terms) == pytest.approx(total.value, abs=1e-4)

    person.press(f"{number_of(person, 'stars')}", f"Shift+{number_of(person, 'moon')}")
    assert person.stored("night-8") == {"stars": 1, "moon": -1}
    assert person.bench.status.learned.text().startswith("Learned “moon” in")
    assert person.bench.status.learned.text().count("“moon”") == 1
    assert stale_keywords(person.project) == []
    corrected = chance(person, "night-9", "moon")
    assert corrected < before

    person.press("Ctrl+Z")
    assert person.stored("night-8") == {"stars": 1}
    assert chance(person, "night-9", "moon") > corrected

    person.quit()
    person.start()
    recent = person.window.welcome.recent
    person.click_item(recent, recent.topLevelItem(0))
    person.until(lambda: person.bench)
    person.wait()
    assert person.project.folder == folder
    assert suggested(person, "night-8") == {"moon"}
    person.press("Ctrl+Shift+Z")
    assert person.stored("night-8") == {"stars": 1, "moon": -1}


@pytest.mark.parametrize("folder", ["indexed"], indirect=True)
def test_a_new_keyword_is_learned_from_a_few_pictures(person):
    for name in ("night-0", "night-1", "night-2", "night-3"):
        person.click_picture(name)
        person.type("dark")
        person.press("Return")
    assert chance(person, "night-9", "dark") > 2 * chance(person, "meadow-9", "dark")


def test_with_live_off_a_site_is_marked_stale_until_it_is_learned(person):
    status, moon = person.bench.status, person.project.vocabulary.require("moon")
    person.click(status.live)
    person.click_picture("night-8")
    person.press(f"Shift+{number_of(person, 'moon')}")
    assert moon in person.bench.opened.learning.stale
    assert status.stale.isVisible()
    person.click(status.stale)
    assert stale_keywords(person.project) == []
    assert not status.stale.isVisible()
