"""What only a large collection does, on small ones with the limits lowered."""

from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest

from tagfield.editing.tagging import decide_each, tag
from tagfield.errors import Cancelled
from tagfield.learning import jobs
from tagfield.learning.events import Failed
from tagfield.learning.inference import predictor
from tagfield.learning.live import LiveTraining
from tagfield.learning.suggesting import refresh_scores
from tagfield.memory import affected, scores, sheet, shortlist
from tagfield.memory.cells import flags, probabilities
from tagfield.progress import silent
from tests.trips import DAY, dated, make_trips, some


@pytest.fixture
def follow(monkeypatch):
    """Live training catches up with a project. Gives the pictures that it scored for that."""
    monkeypatch.setattr(jobs, "SHORTLIST_FROM", 0)
    monkeypatch.setattr(shortlist, "EACH", 2)
    monkeypatch.setattr(affected, "_FIRST_RING", 3)
    monkeypatch.setattr(affected, "_RING_PER_DECIDED", 1)
    scored = set()

    def noting(work, *arguments):
        scored.update(arguments[-1].tolist())
        return work(*arguments)

    for name in ("settle_block", "settle_and_compare", "sweep_block"):
        monkeypatch.setattr(scores, name, partial(noting, getattr(scores, name)))

    def catch_up(project, keywords=()):
        scored.clear()
        events = []
        live = LiveTraining(project, events.append, synchronous=True)
        live.changed(keywords)
        live.wait()
        assert [event.error for event in events if isinstance(event, Failed)] == []
        return scored.copy()

    return catch_up


def errors(project):
    """How many suggestions differ from the model's, and the largest error of a probability."""
    model = predictor(project)
    rows = model.evidence.rows
    exact, shown = model.predict(rows), project.scores.sheet.cells(rows, model.keywords).shown
    gaps = np.abs(exact.probability - probabilities(shown))[model.evidence.labels.known(rows) == 0]
    return np.count_nonzero(exact.suggested != flags(shown)), gaps.max()


def test_a_correction_passes_over_what_cannot_show_and_a_command_makes_up_for_it(zoo, follow):
    project = zoo.project
    follow(project)
    for name in ("jet", "cat", "water"):
        scored = follow(project, tag(project, zoo.having(name)[:1], confirm=[name]))
        assert len(scored) < len(zoo.ids) / 2
        differing, gap = errors(project)
        assert (differing, gap < 0.05) == (0, True)
    assert errors(project)[1] > 1e-4
    refresh_scores(project)
    assert errors(project)[1] < 1e-4
    decide_each(project, "Done", {}, zoo.having("jet")[:1])
    follow(project)
    assert errors(project)[0] == 0


def test_a_keyword_with_few_examples_is_sought_everywhere(zoo, follow):
    follow(zoo.project)
    for pictures in (zoo.having("tiger")[:3], zoo.having("boat")[:1]):
        scored = follow(zoo.project, tag(zoo.project, pictures, confirm=["favourite"]))
        assert scored >= set(zoo.ids.tolist()) - set(pictures)


def test_a_sweep_that_is_owed_survives_being_cut_short(zoo, follow, monkeypatch):
    project = zoo.project
    follow(project)
    (jet,) = tag(project, zoo.having("jet")[:2], confirm=["jet"])
    project.trainer.retrain(predictor(project).evidence, [jet], silent)
    with monkeypatch.context() as briefly, pytest.raises(Cancelled):
        briefly.setattr(scores, "_MOST_DECIDED", 1)
        briefly.setattr(scores, "sweep_block", Mock(side_effect=Cancelled))
        briefly.setattr(scores, "settle_and_compare", Mock(side_effect=Cancelled))
        project.scores.refresh(predictor(project), roughly=True)
    assert follow(project) == set(zoo.ids.tolist())


def test_a_decision_reaches_as_far_along_time_as_it_shows(tmp_path, follow):
    trips = make_trips(tmp_path, dated)
    trips.finish(some(0.4) & (DAY != 7))
    with trips.project as project:
        follow(project)
        before = project.scores.sheet.of(utah := trips.keyword("utah"), project.pictures.id_limit)
        follow(project, tag(project, trips.ids[DAY == 7][::4].tolist(), reject=[utah]))
        after = project.scores.sheet.of(utah, len(before))
        assert (
            np.count_nonzero((probabilities(before) - probabilities(after) > 0.1) & (after > 0)) > 4
        )
        differing, gap = errors(project)
        assert (differing, gap < 0.05) == (0, True)


def test_more_eagerness_finds_what_had_no_slot(zoo, monkeypatch):
    monkeypatch.setattr(sheet, "ALL_SLOTS", 0)
    monkeypatch.setattr(sheet, "LEAST_SLOTS", 2)
    project = zoo.project
    for eagerness in (0, 1):
        project.configure(eagerness=eagerness)
        refresh_scores(project)
        assert errors(project)[0] == 0
    assert project.scores.sheet.room == 2
