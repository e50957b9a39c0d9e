import numpy as np
import pytest

from tagfield.features.distances import Block, FeatureSpace
from tagfield.models import terms
from tagfield.models.kernels import Kernels
from tagfield.models.site import Site

KERNELS = Kernels(np.array([1.0, 0.3]), {1: np.array([0.2, 0.9]), 2: np.array([2.0, 0.0])})


@pytest.mark.parametrize("tile", [1, 7, 1000])
def test_terms_are_plain_sums_however_the_examples_are_tiled(monkeypatch, tile):
    monkeypatch.setattr(terms, "_LEAST_EXAMPLES", tile)
    monkeypatch.setattr(terms, "_MOST_EXAMPLES", tile)
    random = np.random.default_rng(0)
    space = FeatureSpace(random.random((50, 8), np.float32), [Block(n, 4, "l1") for n in "ab"])
    sites = []
    for keyword, neighbours, size in ((0, [1, 3], 23), (1, [], 1), (2, [0, 1], 0), (3, [2], 10)):
        support = np.sort(random.choice(50, size, replace=False))
        weights = random.standard_normal((size, 1 + len(neighbours)), np.float32)
        sites.append(Site(keyword, np.array(neighbours, int), support, weights, 0.5, 1, 1, 1))
    rows = np.array([49, 3, 20])

    expected = []
    for site in sites:
        distances = space.distances(site.support, rows)
        for column, keyword in enumerate([site.keyword, *site.neighbours]):
            kernel = np.exp(-np.tensordot(KERNELS.metric(keyword), distances, 1))
            expected.append(site.weights[:, column] @ kernel + site.bias * (column == 0))
    found = terms.site_terms(sites, KERNELS, len(rows), lambda some: space.distances(some, rows))
    np.testing.assert_allclose(found, expected, atol=1e-5)
