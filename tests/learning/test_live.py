import threading

import numpy as np
import pytest

from tagfield.editing.tagging import tag
from tagfield.learning import jobs
from tagfield.learning.events import Failed, Learned, Rescored, Stale
from tagfield.learning.live import LiveTraining
from tagfield.learning.schedule import Phase
from tagfield.learning.suggesting import latest_for, latest_on, latest_peaks, suggest
from tagfield.learning.training import stale_keywords
from tagfield.memory import shortlist
from tagfield.project import Project


@pytest.fixture
def events():
    heard = []
    yield heard
    assert [event.error for event in heard if isinstance(event, Failed)] == []


@pytest.fixture
def live(zoo, events):
    live = LiveTraining(zoo.project, events.append, synchronous=True)
    assert live.wait()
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


def test_a_large_collection_gets_a_shortlist_first_and_the_rest_later(zoo, live, monkeypatch):
    monkeypatch.setattr(jobs, "SHORTLIST_FROM", 0)
    monkeypatch.setattr(shortlist, "EACH", 4)
    project, jet = zoo.project, zoo.keyword("jet")
    before, previews, preview = latest_for(project, jet)[0], [], project.scores.preview

    def noting(model, keywords, rows, *more):
        previews.append(rows.tolist())
        return preview(model, keywords, rows, *more)

    monkeypatch.setattr(project.scores, "preview", noting)
    likeliest, second = np.argsort(-before)[:2].tolist()
    live.changed(tag(project, [likeliest], reject=[jet]))
    while live.step().phase is not Phase.CORRECT:
        pass
    moved = np.flatnonzero(latest_for(project, jet)[0] != before)
    assert {second, *moved.tolist()} <= set(previews[-1])
    assert len(previews[-1]) < 20
    assert live.wait(120)
    after = latest_for(project, jet)[0]
    assert np.count_nonzero(after != before) > 20
    exact = {p: c.probability for p, all_ in suggest(project) for c in all_ if c.keyword == jet}
    assert after[list(exact)] == pytest.approx(list(exact.values()), abs=0.01)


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


def during(monkeypatch, owner, name, act):
    """`act` once, just before the next call of a method."""
    method = getattr(owner, name)

    def interrupted(*arguments):
        monkeypatch.setattr(owner, name, method)
        act()
        return method(*arguments)

    monkeypatch.setattr(owner, name, interrupted)


def fitting(zoo):
    return zoo.project.trainer.trained.fitting.id


def test_train_now_is_not_lost_in_the_last_moment_of_a_round(zoo, live, monkeypatch):
    live.set_live(False)
    live.changed(tag(zoo.project, zoo.having("jet")[:1], reject=["jet"]))
    listen = live._jobs._listen
    asks = [live.train_now]

    def ask_on_seeing_stale(event):
        listen(event)
        if isinstance(event, Stale) and asks:
            asks.pop()()

    monkeypatch.setattr(live._jobs, "_listen", ask_on_seeing_stale)
    live.wait()
    assert not asks
    assert stale_keywords(zoo.project) == []


def test_a_correction_cuts_the_other_work_short_and_goes_first(zoo, live, monkeypatch):
    jet = zoo.keyword("jet")
    tag(zoo.project, zoo.having("boat")[:1], reject=["boat"])
    live.changed()

    def correct():
        live.changed(tag(zoo.project, zoo.having("jet")[:1], reject=[jet]))

    assert [live.step().phase for _ in range(2)] == [Phase.LOOK, Phase.CORRECT]
    during(monkeypatch, live._jobs, "retrain", correct)
    assert live.step().phase == Phase.RETRAIN
    assert zoo.keyword("boat") in stale_keywords(zoo.project)
    assert [live.step().keywords for _ in range(2)] == [(), (jet,)]
    live.wait()
    assert stale_keywords(zoo.project) == []


def test_a_cancelled_refit_keeps_the_old_model_until_asked_again(zoo, live, monkeypatch):
    before = fitting(zoo)
    during(monkeypatch, zoo.project.trainer, "refit", live.cancel)
    live.train_now(everything=True)
    assert live.wait()
    assert fitting(zoo) == before
    live.train_now(everything=True)
    assert live.wait()
    assert fitting(zoo) != before


def test_a_failure_is_told_once_and_the_next_change_tries_again(zoo, live, events, monkeypatch):
    during(monkeypatch, zoo.project.trainer, "retrain", lambda: 1 / 0)
    live.changed(tag(zoo.project, zoo.having("jet")[:1], reject=["jet"]))
    assert live.wait()
    assert [type(e.error) for e in events if isinstance(e, Failed)] == [ZeroDivisionError]
    events.clear()
    live.changed()
    assert live.wait()
    assert stale_keywords(zoo.project) == []


def test_the_slider_moves_suggestions_without_running_the_model(zoo, live, events, monkeypatch):
    before = latest_peaks(zoo.project)[1].sum()
    monkeypatch.setattr(type(zoo.project.trainer.trained.field), "potentials", None)
    zoo.project.configure(eagerness=0)
    events.clear()
    live.changed()
    live.wait()
    assert Rescored() in events
    assert 0 < latest_peaks(zoo.project)[1].sum() < before


def test_with_threads_a_correction_is_learned_beside_a_refit_and_closing_stops_it(
    zoo, live, monkeypatch
):
    live.close()
    before, learned, fitting_began = fitting(zoo), threading.Event(), threading.Event()

    def endless(evidence, progress):
        fitting_began.set()
        while not threading.Event().wait(0.01):
            progress("Fitting", 0, 1)

    monkeypatch.setattr(zoo.project.trainer, "refit", endless)
    threaded = LiveTraining(zoo.project, lambda e: isinstance(e, Learned) and learned.set())
    threaded.train_now(everything=True)
    assert fitting_began.wait(60)
    threaded.changed(tag(zoo.project, zoo.having("jet")[:1], reject=["jet"]))
    assert learned.wait(60)
    assert threaded.can_cancel and not threaded.wait(0)
    threaded.close()
    assert fitting(zoo) == before


def test_a_corrected_keyword_reaches_the_screen_before_anything_else(zoo):
    jet, (first, on_screen, elsewhere) = zoo.keyword("jet"), zoo.having("jet")[:3]
    seen = []

    def listen(event):
        if isinstance(event, Rescored):
            seen.append(latest_for(zoo.project, jet)[0][[on_screen, elsewhere]])

    live = LiveTraining(zoo.project, listen, synchronous=True)
    assert live.wait()
    before = latest_for(zoo.project, jet)[0][[on_screen, elsewhere]]
    seen.clear()
    live.watch([on_screen])
    live.changed(tag(zoo.project, [first], reject=[jet]))
    assert live.wait()
    live.close()
    assert (seen[0] < before).tolist() == [True, False]
    assert seen[0][0] == pytest.approx(seen[-1][0], abs=0.02)
