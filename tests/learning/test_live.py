import pytest

from tagfield.editing.tagging import tag
from tagfield.learning.events import Failed, Learned, Stale
from tagfield.learning.live import LiveTraining
from tagfield.learning.suggesting import latest_for, latest_on
from tagfield.learning.training import stale_keywords
from tagfield.project import Project


@pytest.fixture
def events():
    heard = []
    yield heard
    assert [event.error for event in heard if isinstance(event, Failed)] == []


@pytest.fixture
def live(zoo, events):
    live = LiveTraining(zoo.project, events.append)
    assert live.wait(120)
    yield live
    live.close()


def test_a_new_keyword_is_learned_at_once(zoo, live, events):
    events.clear()
    tigers = zoo.having("tiger")
    (stripes,) = tag(zoo.project, tigers[:6], confirm=["stripes"])
    live.changed([stripes])
    assert live.wait(120)
    learned = next(event for event in events if isinstance(event, Learned))
    assert (learned.keywords, learned.direct) == ([stripes], True)
    probability, _ = latest_for(zoo.project, stripes)
    assert probability[tigers[6:]].mean() > 3 * probability[zoo.having("tiger", False)].mean()
    assert stale_keywords(zoo.project) == []


def test_switched_off_it_marks_stale_sites_until_asked(zoo, live, events):
    live.set_live(False)
    changed = tag(zoo.project, zoo.having("jet")[:1], reject=["jet"])
    live.changed(changed)
    assert live.wait(120)
    assert zoo.keyword("jet") in [e for e in events if isinstance(e, Stale)][-1].keywords
    live.train_now()
    assert live.wait(120)
    assert stale_keywords(zoo.project) == []


def test_what_was_learned_is_there_after_reopening(zoo, live):
    picture = zoo.having("jet")[0]
    live.close()
    with Project(zoo.project.folder) as again:
        heard = []
        reopened = LiveTraining(again, heard.append)
        assert reopened.wait(120)
        reopened.close()
        assert not any(isinstance(event, Learned) for event in heard)
        assert latest_on(again, picture) == latest_on(zoo.project, picture) != []
