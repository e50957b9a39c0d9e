import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from tagfield.models.fused import region_site
from tagfield.models.fused.region_site import fit_direction, pooled, ridge, shares
from tagfield.regions import Spot, cells_under, layout_of, packed, region_vectors
from tests.garden import LAYOUT, made_up_regions, place_of, unit


def test_a_record_keeps_directions_and_layout():
    vectors = np.random.default_rng(0).normal(size=(24, 384)) * np.geomspace(0.01, 100, 24)[:, None]
    record = packed(vectors, LAYOUT)
    assert (np.einsum("ij,ij->i", region_vectors(record), unit(vectors)) > 0.9999).all()
    np.testing.assert_array_equal(layout_of(record), LAYOUT)


@pytest.mark.parametrize(
    ("spot", "expected"),
    [
        (Spot(0.25, 0, 1, 0.5), [[0.5, 1], [0, 0]]),
        (Spot(0.1, 0.9, 0.1, 0.9), [[0, 0], [1, 0]]),
        (Spot(1, 1, 1, 1), [[0, 0], [0, 1]]),
    ],
)
def test_the_cells_under_a_spot(spot, expected):
    np.testing.assert_allclose(cells_under(spot, (2, 2)), expected)


def test_leaving_one_out_equals_fitting_without_it():
    rng = np.random.default_rng(0)
    vectors, labels = unit(rng.normal(size=(12, 20)) + 1), np.float32(np.arange(12) < 4)
    kept = [np.arange(12) != left for left in range(-1, 12)]
    plain = [Ridge(alpha=0.7).fit(vectors[k], labels[k]).coef_ for k in kept]
    np.testing.assert_allclose(ridge(vectors, labels, 0.7), plain, atol=1e-4)


def test_pooling_is_a_soft_maximum():
    scores, softness = np.random.default_rng(0).normal(size=(5, 24)), region_site.REGION_SOFTNESS
    np.testing.assert_allclose(pooled(scores), softness * logsumexp(scores / softness, axis=1))
    np.testing.assert_allclose(shares(scores), softmax(scores / softness, axis=1), atol=1e-9)


def test_it_finds_the_region_from_whole_pictures_labels():
    records, has_bird, places = made_up_regions()
    fit = fit_direction(records[:60], has_bird[:60], {})
    scores = region_vectors(records[60:]) @ fit.direction
    assert (scores.argmax(axis=1) == places[60:])[has_bird[60:]].all()
    assert roc_auc_score(has_bird[60:], pooled(scores)) == 1
    assert roc_auc_score(has_bird[:60], fit.unseen) == 1


def test_left_out_scores_do_not_flatter_a_keyword_that_regions_do_not_show():
    records, _, _ = made_up_regions()
    labels = np.arange(90) % 4 == 1
    fit = fit_direction(records, labels, {})
    assert roc_auc_score(labels, pooled(region_vectors(records) @ fit.direction)) > 0.9
    assert roc_auc_score(labels, fit.unseen) < 0.7


@pytest.mark.parametrize("is_click", [False, True])
def test_pointing_moves_it_from_a_companion_to_the_thing(is_click):
    records, has_bird, places = made_up_regions(twig=6)

    def found(spots):
        scores = (
            region_vectors(records[60:])
            @ fit_direction(records[:15], has_bird[:15], spots).direction
        )
        return (scores.argmax(axis=1) == places[60:])[has_bird[60:]].mean()

    spots = {at: place_of(places[at]) for at in (0, 3, 6)}
    if is_click:
        spots = {at: Spot.checked(s.left + 0.05, s.top + 0.05) for at, s in spots.items()}
    assert found({}) < 0.5
    assert found(spots) == 1


def test_identical_pictures_give_finite_scores():
    records = np.stack([packed(np.ones((24, 384)), LAYOUT)] * 6)
    fit = fit_direction(records, np.arange(6) < 2, {})
    assert np.isfinite(fit.direction).all()
    assert np.isfinite(fit.unseen).all()
