import numpy as np
import pytest
from scipy.special import expit

from tagfield.models.fused.held_out_pairs import Pairs
from tagfield.models.fused.stacking import fit_table, with_gains
from tagfield.models.fused.weights import Weights

TRAITS = {"always": np.ones(2), "scarce": np.array([0.0, 1])}
KEYWORDS = np.array([10, 20])


def drawn(first, second, offset, count=20_000):
    """Pairs of two keywords, whose true coefficients are given for each."""
    rng = np.random.default_rng(0)
    columns, (a, b) = np.arange(count) % 2, rng.normal(size=(2, count)).astype(np.float32)
    chances = expit(np.take(first, columns) * a + np.take(second, columns) * b + offset)
    return Pairs({"a": a, "b": b}, columns, rng.random(count) < chances, np.ones(count))


def level():
    return Weights({name: dict.fromkeys(TRAITS, 0.0) for name in ("a", "b", "offset")}, {})


def test_the_table_finds_how_weights_follow_traits():
    table = fit_table(drawn([2, 0.5], [1, 1], -1), TRAITS, level(), spread=2)
    found = Weights(table, {}).coefficients("ab", TRAITS, KEYWORDS)
    np.testing.assert_allclose([*found.values()], [[2, 0.5], [1, 1], [-1, -1]], atol=0.1)


def test_few_pairs_leave_the_table_near_its_prior():
    table = fit_table(drawn([4, 4], [1, 1], 0, count=20), TRAITS, level(), spread=0.1)
    assert table["a"]["always"] == pytest.approx(0, abs=0.05)


def test_evidence_for_never_counts_against():
    table = fit_table(drawn([-2, -2], [1, 1], 0), TRAITS, level(), spread=2)
    found = Weights(table, {}).coefficients("a", TRAITS, KEYWORDS)["a"]
    assert ((found >= 0) & (found < 0.05)).all()


def test_each_keyword_leans_on_the_part_that_predicts_it():
    weights = with_gains(level(), drawn([2, 0], [0, 2], 0), TRAITS, KEYWORDS)
    found = weights.coefficients("ab", TRAITS, KEYWORDS)
    np.testing.assert_allclose([found["a"], found["b"]], [[2, 0], [0, 2]], atol=0.15)
