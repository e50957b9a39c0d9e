import numpy as np
import pytest
from scipy.special import expit

from tagfield.models.fused.stacking import fit_table, unflattered, with_gains
from tagfield.models.fused.unseen_pairs import UnseenPairs
from tagfield.models.fused.weights import SignalWeights, default_weights

TRAITS = {"always": np.ones(2), "scarce": np.array([0.0, 1])}
KEYWORDS = np.array([10, 20])


def drawn(first, second, offset, count=20_000):
    """Pairs of two keywords, whose true coefficients are given for each."""
    rng = np.random.default_rng(0)
    columns, (a, b) = np.arange(count) % 2, rng.normal(size=(2, count)).astype(np.float32)
    chances = expit(np.take(first, columns) * a + np.take(second, columns) * b + offset)
    return UnseenPairs({"a": a, "b": b}, columns, rng.random(count) < chances, np.ones(count))


def level():
    return SignalWeights({name: dict.fromkeys(TRAITS, 0.0) for name in ("a", "b", "offset")}, {})


def test_the_table_finds_how_weights_follow_traits():
    table = fit_table(drawn([2, 0.5], [1, 1], -1), TRAITS, level(), spread=2)
    found = SignalWeights(table, {}).coefficients("ab", TRAITS, KEYWORDS)
    np.testing.assert_allclose([*found.values()], [[2, 0.5], [1, 1], [-1, -1]], atol=0.1)


def test_few_pairs_leave_the_table_near_its_prior():
    table = fit_table(drawn([4, 4], [1, 1], 0, count=20), TRAITS, level(), spread=0.1)
    assert table["a"]["always"] == pytest.approx(0, abs=0.05)


def test_a_signal_that_no_keyword_has_a_use_for_loses_its_weight_sooner():
    pairs = drawn([0, 0], [1, 1], 0, count=300)
    held, free = (fit_table(pairs, TRAITS, level(), 0.05, overall=each) for each in (None, 1))
    assert free["a"]["always"] < -1 < -0.3 < held["a"]["always"]


def test_a_fit_on_few_pictures_is_held_down_most_for_a_keyword_with_few_examples():
    own = {"scarce": 1 / np.sqrt([1, 2, 100]), "untaught": np.array([1.0, 0, 0])}
    before, few, many = (
        each.coefficients((), own, np.arange(3))["offset"]
        for each in (default_weights(), *(unflattered(default_weights(), n) for n in (100, 5000)))
    )
    untaught, scarce, common = before - few
    assert untaught == pytest.approx(0, abs=1e-5) and scarce > common > 0
    assert 0 < (before - many)[1] < scarce / 3


def test_evidence_for_never_counts_against():
    table = fit_table(drawn([-2, -2], [1, 1], 0), TRAITS, level(), spread=2)
    found = SignalWeights(table, {}).coefficients("a", TRAITS, KEYWORDS)["a"]
    assert ((found >= 0) & (found < 0.05)).all()


def test_each_keyword_leans_on_the_part_that_predicts_it():
    weights = with_gains(level(), drawn([2, 0], [0, 2], 0), TRAITS, KEYWORDS)
    found = weights.coefficients("ab", TRAITS, KEYWORDS)
    np.testing.assert_allclose([found["a"], found["b"]], [[2, 0], [0, 2]], atol=0.15)
