import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from tagfield.features.backbones.grouping import averaging, ward_groups
from tests.garden import unit


def test_the_groups_are_wards():
    tokens = np.random.default_rng(0).normal(size=(216, 16))
    expected = AgglomerativeClustering(24).fit_predict(unit(tokens))
    groups = ward_groups(tokens, 24)
    assert adjusted_rand_score(groups, expected) == 1
    np.testing.assert_allclose(
        (averaging(groups) @ tokens)[5], tokens[groups == 5].mean(axis=0), 1e-5
    )


def test_a_flat_picture_has_as_many_groups_as_any():
    assert set(ward_groups(np.ones((196, 8), np.float32), 22)) == set(range(22))
