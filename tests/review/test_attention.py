"""The review queue, sheets, suspects, bulk acceptance and similar pictures."""

import numpy as np
import pytest

from tagfield.editing.merging import remove
from tagfield.editing.tagging import answer, hold_out, tag
from tagfield.errors import Cancelled
from tagfield.learning.suggesting import latest_for, refresh_scores
from tagfield.learning.training import train
from tagfield.review.accepting import accept, plan_acceptance, precision_range
from tagfield.review.duplicates import settle_duplicates
from tagfield.review.queue import review_queue
from tagfield.review.sheets import EXHAUSTED_BELOW, keyword_candidates, most_promising_keyword
from tagfield.review.suspects import find_suspects, mark_checked
from tagfield.search.duplicates import near_duplicates
from tagfield.search.similar import likeness_to_picture
from tagfield.stamps import scramble
from tagfield.store.records import Source, State
from tests.zoo import DONE, PICTURES

TWINS = [PICTURES - 1, PICTURES]


def test_the_queue_offers_open_pictures_and_parts_twins(zoo):
    hold_out(zoo.project, [DONE + 1])
    refresh_scores(zoo.project)
    queue = review_queue(zoo.project, PICTURES)
    assert sorted(queue) == list(range(DONE + 2, PICTURES + 1))
    assert not set(TWINS) <= set(queue[:40])


def test_sheets_run_through_a_keyword_until_it_is_exhausted(zoo):
    project, jet, jets = zoo.project, zoo.keyword("jet"), set(zoo.having("jet"))
    seen = []
    while refresh_scores(project) or not (sheet := keyword_candidates(project, jet, 8)).exhausted:
        right = jets & set(sheet.pictures)
        answer(project, jet, list(right), list(set(sheet.pictures) - right))
        train(project)
        seen += sheet.pictures
    assert len(seen) == len(set(seen)) < PICTURES - DONE
    assert len(jets & set(seen)) >= 0.9 * len(jets)


def test_planted_mistakes_are_suspected_until_checked(zoo):
    project, jet = zoo.project, zoo.keyword("jet")
    plain = [p for p in zoo.having("jet", False, True) if p in zoo.having("sky", False, True)]
    clear = [p for p in zoo.having("jet", True, True) if p in zoo.having("sky", True, True)]
    tag(project, plain[:1], confirm=[jet])
    tag(project, clear[:1], clear=[jet])
    found = {(each.picture, each.keyword): each for each in find_suspects(project)}
    assert found[plain[0], jet].kind == "wrong"
    assert found[clear[0], jet].kind == "missing"
    assert "“sky”" in found[clear[0], jet].reason
    scores = [each.score for each in found.values()]
    assert scores == sorted(scores, reverse=True)

    mark_checked(project, [(plain[0], jet)])
    assert (plain[0], jet) not in {(each.picture, each.keyword) for each in find_suspects(project)}


def test_a_long_search_tells_of_the_worst_suspects_so_far(zoo, monkeypatch):
    project = zoo.project
    tag(project, zoo.having("jet", False, True)[:8], confirm=["jet"])
    everything, told = find_suspects(project), []
    monkeypatch.setattr("tagfield.review.suspects._BATCH", 40)
    first = find_suspects(project, 5, so_far=told.append)
    assert [(s.picture, s.keyword) for s in first] == [
        (s.picture, s.keyword) for s in everything[:5]
    ]
    assert len(told) == 2 and told[0] != first
    assert {s.picture for s in told[0]} <= {s.picture for s in everything}


def test_a_reason_outlives_the_keywords_that_it_names(zoo):
    project, jet = zoo.project, zoo.keyword("jet")
    clear = [p for p in zoo.having("jet", True, True) if p in zoo.having("sky", True, True)]
    tag(project, clear[:1], clear=[jet])
    (suspect,) = (s for s in find_suspects(project) if (s.picture, s.keyword) == (clear[0], jet))
    remove(project, [zoo.keyword("sky")])
    assert "“sky”" in suspect.reason


def test_accepting_is_one_step_and_yields_to_the_checked_sample(zoo):
    project = zoo.project
    refresh_scores(project)
    plan = plan_acceptance(project, 0.8)
    right = [zoo.truth[picture - 1, keyword - 1] for picture, keyword in plan.pairs]
    assert np.mean(right) == pytest.approx(plan.expected_precision, abs=0.1)

    assert accept(project, plan, {plan.sample[0]: False}) == len(plan.pairs) - 1
    decisions = {
        pair: project.catalog.decision(*pair)[:2] for pair in map(tuple, plan.pairs.tolist())
    }
    assert decisions.pop(plan.sample[0]) == (State.REJECTED, Source.HAND)
    assert set(decisions.values()) == {(State.CONFIRMED, Source.BULK)}
    project.journal.undo()
    assert not any(project.catalog.decision(*pair) for pair in plan.pairs.tolist())


def test_a_plan_is_every_undecided_pair_above_the_threshold(zoo):
    project, among = zoo.project, zoo.ids[::2]
    refresh_scores(project)
    picture, keyword = plan_acceptance(project, 0.6, pictures=among).sample[0]
    tag(project, [picture], reject=[keyword])
    chances = {k: latest_for(project, k)[0] for k in project.vocabulary.ids()}
    expected = [[p, k] for k in sorted(chances) for p in among if chances[k][p] >= 0.6]
    assert plan_acceptance(project, 0.6, pictures=among).pairs.tolist() == expected
    left = {k: own[among][own[among] >= EXHAUSTED_BELOW].sum() for k, own in chances.items()}
    best, second = sorted(left, key=left.get, reverse=True)[:2]
    assert most_promising_keyword(project, among=among) == best
    assert most_promising_keyword(project, [best], among) == second


def test_a_plan_too_large_for_one_step_takes_the_surest(zoo, monkeypatch):
    project = zoo.project
    refresh_scores(project)
    whole = plan_acceptance(project, 0.6)
    monkeypatch.setattr("tagfield.review.accepting.MOST_IN_A_STEP", 10)
    plan = plan_acceptance(project, 0.6)
    assert (len(plan.pairs), plan.left_over, whole.left_over) == (10, len(whole.pairs) - 10, 0)
    every, taken = (sorted(latest_for(project, k)[0][p] for p, k in e.pairs) for e in (whole, plan))
    assert taken == every[-10:] and plan.expected_precision == pytest.approx(np.mean(taken))


def test_cancelling_accepts_nothing(zoo, monkeypatch):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    monkeypatch.setattr("tagfield.review.accepting._AT_ONCE", 5)
    refresh_scores(zoo.project)
    plan = plan_acceptance(zoo.project, 0.8)
    with pytest.raises(Cancelled):
        accept(zoo.project, plan, progress=cancel)
    assert not any(zoo.project.catalog.decision(*pair) for pair in plan.pairs.tolist())


def test_a_shortlist_is_the_same_however_many_tie(zoo, monkeypatch):
    jet = zoo.keyword("jet")
    monkeypatch.setattr("tagfield.review.sheets._SHORTLIST", 8)
    untagged = zoo.ids[DONE:]
    unscored = keyword_candidates(zoo.project, jet, 8).pictures
    assert set(unscored) == set(untagged[np.argsort(scramble(untagged))[:8]])
    refresh_scores(zoo.project)
    likeliest = np.sort(latest_for(zoo.project, jet)[0])[::-1][:8]
    assert keyword_candidates(zoo.project, jet, 8).probabilities == likeliest.tolist()


def test_a_larger_sample_narrows_the_range():
    (low, high), (lower, higher) = precision_range(90, 100), precision_range(9, 10)
    assert lower < low < 0.9 < high < higher


def test_twins_are_found_and_can_share_keywords(zoo):
    project = zoo.project
    assert TWINS in near_duplicates(project)
    assert set(np.argsort(-likeness_to_picture(project, PICTURES))[:2]) == set(TWINS)
    tag(project, TWINS[:1], confirm=["jet", "sky"])
    tag(project, TWINS[1:], reject=["sky"])
    settle_duplicates(project, [dict.fromkeys(TWINS, True)], share=True)
    assert project.catalog.states(TWINS[1]) == {zoo.keyword("jet"): 1, zoo.keyword("sky"): -1}
