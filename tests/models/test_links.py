"""The edges between pictures against a slow, plain reference."""

from dataclasses import replace

import numpy as np
import pytest

from tagfield.models.context import channels
from tagfield.models.context.links import find_links, log_ratios, tally
from tagfield.models.context.sampling import keyword_sample
from tagfield.models.context.trials import keyword_trials
from tagfield.models.labels import Decided, Labels
from tagfield.models.surroundings import Surroundings
from tagfield.store.series import series_of
from tagfield.times import DAY
from tests.scenes import evidence_of, scenes

COUNT, KEYWORDS = 150, np.arange(3)


@pytest.fixture
def evidence():
    """Some pictures are done for two of the keywords, some do not train, some have no time."""
    rng = np.random.default_rng(0)
    states = rng.choice(4, (len(KEYWORDS), COUNT), p=[0.15, 0.1, 0.05, 0.7])
    decided = {k: Decided(*(np.flatnonzero(states[k] == s) for s in range(3))) for k in range(3)}
    scopes = frozenset(), frozenset({0, 1})
    labels = Labels(decided, rng.integers(0, 2, COUNT), scopes, rng.random(COUNT) < 0.9)
    seconds = np.where(rng.random(COUNT) < 0.9, rng.random(COUNT) * 30 * DAY, np.nan)
    folders, numbers = rng.integers(0, 3, COUNT), rng.permutation(COUNT).astype(float)
    positions = 50 + rng.random((COUNT, 2))
    around = Surroundings.of(COUNT, seconds, positions, folders, None, numbers)
    return replace(evidence_of(scenes(COUNT)[0], labels), surroundings=around)


def slow_totals(evidence, kind, row, keyword):
    labels, line = evidence.labels, evidence.surroundings.lines[kind]
    own = channels.CHANNELS[channels.of_kind(kind)]
    totals, order = np.zeros((2, len(own))), line.order.tolist()
    if row not in order:
        return totals
    said = labels.taught(np.arange(COUNT))[:, keyword]
    covered = np.array([keyword in labels.scopes[scope] for scope in labels.scope])
    vectors = evidence.space.vectors
    for side in (order[: order.index(row)][::-1], order[order.index(row) + 1 :]):
        side = [p for p in side if labels.trainable[p] and line.group[p] == line.group[row]]
        done = [(p, said[p] * covered[p]) for p in side if labels.scope[p]]
        loose = [(p, said[p]) for p in side if said[p] and not covered[p]]
        for voters in (done, loose):
            for between, (other, vote) in enumerate(voters[: channels.NEIGHBOURS[kind]]):
                gap = np.linalg.norm(line.points[row] - line.points[other])
                if vote == 0 or gap > channels.FARTHEST * max(each.reach for each in own):
                    continue
                distance = ((vectors[row] - vectors[other]) ** 2).sum() / 2
                likeness = np.exp(channels.LIKENESS * (channels.ALIKE - distance))
                for at, each in enumerate(own):
                    strength = channels.SCREENING[kind] ** between / (1 + (gap / each.reach) ** 2)
                    totals[int(vote < 0), at] += strength * (likeness if each.alike else 1)
    return totals


@pytest.mark.parametrize("kind", ["time", "place", "folder", "sequence"])
def test_totals_are_those_of_the_nearest_decided_pictures(evidence, kind):
    rows = np.arange(0, COUNT, 4)
    totals = tally(kind, find_links(evidence, kind, rows, KEYWORDS, 2.0), len(rows), len(KEYWORDS))
    slow = [[slow_totals(evidence, kind, row, keyword) for keyword in KEYWORDS] for row in rows]
    assert totals.any(axis=(1, 2)).all()
    assert totals.transpose(2, 3, 0, 1) == pytest.approx(np.array(slow), rel=1e-3, abs=1e-6)


def test_a_search_can_start_beyond_the_day(evidence):
    rows, seconds = np.arange(COUNT), evidence.surroundings.lines["time"].points[:, 0]
    for links in find_links(evidence, "time", rows, KEYWORDS, 2.0, beyond=DAY):
        gaps = abs(seconds[links.row] - seconds[links.picture])
        assert DAY <= gaps.min() < 1.1 * DAY


def test_the_log_ratios_are_a_beta_prior_s_update():
    share, yes, no = 0.2, 3.0, 0.5
    updated = (share + yes) / (1 + yes + no)
    moved = np.log(updated / (1 - updated)) - np.log(share / (1 - share))
    assert log_ratios(np.array([[yes], [no]]), share).sum() == pytest.approx(moved)


@pytest.mark.parametrize(
    ("name", "series", "number"),
    [
        ("DSC_0412-2.NEF", "DSC_", 412),
        ("20240507_0083.jpg", "20240507_", 83),
        ("scan (7).tif", "scan (", 7),
        ("clip 2.mp4#t=12.5", "clip 2.mp4", 12),
        ("9f86d081884c7d659a2feaa0c55ad015.jpg", "", -1),
        ("harbour.jpg", "harbour", -1),
    ],
)
def test_a_name_is_a_series_and_a_number(name, series, number):
    assert series_of(name)[:2] == (series, number)


def test_a_keyword_is_also_tried_as_on_a_new_day_unless_it_has_only_one():
    """Ten pictures on each of fifteen days. Keyword 0 has two of the days, and keyword 1 one."""
    day = np.arange(COUNT) // 10
    labels = Labels.from_matrix(np.stack([np.isin(day, [3, 9]), day == 5], axis=1), day >= 0)
    around = Surroundings.of(COUNT, day * 30 * DAY + np.arange(COUNT) % 10 * 60)
    evidence = replace(evidence_of(scenes(COUNT)[0], labels), surroundings=around)
    twice, once = (
        keyword_trials(evidence, k, sample := keyword_sample(evidence, k), sample.weights * 0, 1)
        for k in (0, 1)
    )
    within_the_hour = twice.signals[twice.answers, 0]
    assert (within_the_hour[twice.as_it_lies[twice.answers]] > 1).all()
    assert within_the_hour[~twice.as_it_lies[twice.answers]] == pytest.approx([0] * 40, abs=1e-3)
    assert once.as_it_lies[once.answers].all() and not once.as_it_lies.all()
