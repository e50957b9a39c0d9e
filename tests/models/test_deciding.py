import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit

from tagfield.models.deciding import Policy, decide, with_consequences
from tagfield.models.rules import Logic, Rules
from tests.rulebooks import assert_possible, rulebooks

HORSE, ANIMALS, CAT, TIGER = range(4)


def policy_of(rules, count=4, cutoff=0.12):
    keywords = np.arange(count)
    cutoffs = None if cutoff is None else np.broadcast_to(cutoff, count)
    suggestible = ~np.isin(keywords, rules.never_suggested)
    return Policy(keywords, Logic.of(rules, keywords), cutoffs, suggestible)


def decided(rules, probability, known=(0, 0, 0, 0), cutoff=0.12):
    """One picture's probabilities, its suggested keywords, and the causes."""
    probability, policy = np.array([probability], np.float32), policy_of(rules, cutoff=cutoff)
    ruling = decide(probability, probability > 0.5, np.array([known]), policy)
    return ruling.probability[0], np.flatnonzero(ruling.suggested).tolist(), ruling.cause[0]


@settings(max_examples=150)
@given(rulebooks(8), st.integers(0, 1000), st.booleans())
def test_whatever_the_model_says_the_outcome_is_possible(rules, seed, has_cutoffs):
    rng = np.random.default_rng(seed)
    probability = rng.choice([0, 1e-12, 0.1, 0.5, 1, *rng.random(10)], (60, 8)).astype(np.float32)
    known = rng.choice([-1, 0, 1], (60, 8), p=[0.07, 0.86, 0.07]).astype(np.int8)
    policy = policy_of(rules, 8, rng.random(8) / 2 if has_cutoffs else None)
    ruling = decide(probability, rng.random((60, 8)) < 0.5, known, policy)
    assert_possible(rules, known, ruling.probability, ruling.suggested)
    assert (ruling.cause >= 0)[ruling.probability != probability].all()


def test_what_breaks_nothing_is_left_as_it_is():
    rules = Rules(parents=((HORSE, ANIMALS),), excludes=((CAT, TIGER),))
    probability, suggested, cause = decided(rules, [0.1, 0.9, 0.6, 0.05])
    assert probability.tolist() == pytest.approx([0.1, 0.9, 0.6, 0.05])
    assert (suggested, cause.tolist()) == ([ANIMALS, CAT], [-1] * 4)


def test_without_cutoffs_what_is_on_is_suggested():
    assert decided(Rules(), [0.2, 0.9, 0.6, 0.4], cutoff=None)[1] == [ANIMALS, CAT]


@pytest.mark.parametrize("kind", ["parents", "implies"])
def test_what_is_entailed_rises_and_is_suggested_whatever_its_own_bar(kind):
    rules = Rules(**{kind: ((HORSE, ANIMALS),)})
    probability, suggested, cause = decided(rules, [0.3, 0.02, 0, 0], cutoff=[0.2, 0.9, 1, 1])
    assert probability[:2].tolist() == pytest.approx([0.3, 0.3])
    assert (suggested, cause[ANIMALS]) == ([HORSE, ANIMALS], HORSE)


def test_of_two_unlikely_rivals_only_the_likelier_is_suggested():
    probability, suggested, _ = decided(Rules(excludes=((CAT, TIGER),)), [0, 0, 0.2, 0.4])
    assert (suggested, probability[2:].tolist()) == ([TIGER], pytest.approx([0.2, 0.4]))


def test_a_group_shares_out_one_and_keeps_its_odds_ratios():
    before = np.array([0.9, 0.7, 0.5, 0.2])
    probability, suggested, cause = decided(Rules(excludes=((0, 1, 2, 3),)), before)
    assert probability.sum() == pytest.approx(1, abs=1e-4)
    np.testing.assert_allclose(np.diff(logit(probability)), np.diff(logit(before)), atol=1e-4)
    assert (suggested, cause.tolist()) == ([0], [1, 0, 0, 0])


def test_a_child_falls_with_a_parent_that_loses():
    rules = Rules(parents=((HORSE, ANIMALS),), excludes=((ANIMALS, CAT),))
    probability, suggested, cause = decided(rules, [0.7, 0.6, 0.95, 0])
    assert probability[HORSE] == probability[ANIMALS] == pytest.approx(1 - probability[CAT], 1e-3)
    assert (suggested, cause[HORSE]) == ([CAT], ANIMALS)


@pytest.mark.parametrize(
    ("rules", "known", "follows"),
    [
        (Rules(implies=((0, 1), (1, 2))), [1, 0, 0, 0], [1, 1, 1, 0]),
        (Rules(implies=((1, 2),), parents=((0, 1),)), [0, 0, -1, 0], [-1, -1, -1, 0]),
        (Rules(implies=((0, 1), (3, 2)), excludes=((1, 2),)), [1, 0, 0, 0], [1, 1, -1, -1]),
        (Rules(implies=((0, 1),), excludes=((1, 2),)), [1, 0, 1, 0], [1, -1, 1, 0]),
    ],
)
def test_decisions_settle_what_follows_from_them(rules, known, follows):
    assert with_consequences(np.array([known]), policy_of(rules))[0].tolist() == follows
    probability, suggested, _ = decided(rules, [0.5] * 4, known, cutoff=None)
    is_open = np.array(known) == 0
    np.testing.assert_allclose(probability[is_open], (np.array(follows)[is_open] + 1) / 2, 0, 1e-6)
    assert suggested == np.flatnonzero(is_open & (np.array(follows) > 0)).tolist()


def test_a_done_mark_on_the_parent_says_nothing_of_a_newer_child():
    rules = Rules(parents=((HORSE, ANIMALS),))
    assert decided(rules, [0.8, 0, 0, 0], known=[0, -1, 0, 0])[1] == [HORSE]


def test_a_keyword_that_is_never_suggested_beats_no_rival():
    rules = Rules(excludes=((CAT, TIGER),), never_suggested=(CAT,))
    assert decided(rules, [0, 0, 0.6, 0.3])[1] == [TIGER]
