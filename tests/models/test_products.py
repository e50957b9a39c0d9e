"""The loops that score many keywords at once, against the plain expressions."""

import numpy as np
import pytest

from tagfield.models.columns import in_columns
from tagfield.models.context.links import log_ratios, weighted_log_ratios
from tagfield.models.fused.bending import bent
from tagfield.models.fused.probes import Probes
from tagfield.models.fused.region_site import pooled
from tagfield.models.fused.site_terms import site_terms
from tagfield.models.site import Site
from tagfield.regions import packed, region_vectors


def test_site_terms():
    rng, sites = np.random.default_rng(0), []
    kernel = rng.random((40, 21), np.float32)
    for size, edges in [(13, 2), (0, 1), (6, 0), (5, 7)]:
        support, weights = rng.choice(40, size, False), rng.normal(size=(size, 1 + edges))
        sites.append(Site(0, np.arange(edges), support, weights, rng.normal(), 0, 1, 1))
    plain = [kernel[site.support].T @ site.weights for site in sites]
    own, edges = site_terms(sites, kernel)
    biases = [site.bias for site in sites]
    np.testing.assert_allclose(own, np.stack([t[:, 0] for t in plain], 1) + biases, atol=1e-5)
    np.testing.assert_allclose(edges, np.hstack([t[:, 1:] for t in plain]), atol=1e-5)
    assert [each.shape for each in site_terms([], kernel)] == [(21, 0), (21, 0)]


@pytest.mark.parametrize("may_round", [False, True])
def test_pooled_regions(may_round):
    rng = np.random.default_rng(0)
    records = np.array([packed(v, np.zeros((2, 2))) for v in rng.normal(size=(9, 6, 64))])
    directions = rng.normal(size=(20, 64)).astype(np.float32) / 8
    probes = Probes(range(20), directions, 0.02, 0, 1, may_round)
    plain = region_vectors(records) @ directions.T
    np.testing.assert_allclose(probes.scores(records), plain, atol=0.01 if may_round else 1e-6)
    expected = pooled(probes.scores(records), 0.02)
    np.testing.assert_allclose(probes.pooled(records), expected, atol=1e-6)


def test_weighted_log_ratios():
    rng = np.random.default_rng(0)
    totals, share, weights = (rng.random(s, np.float32) for s in ((2, 3, 4, 5), 5, (3, 5)))
    plain = (log_ratios(totals, share).sum(axis=0) * weights[:, None]).sum(axis=0)
    np.testing.assert_allclose(weighted_log_ratios(totals, share, weights), plain, atol=1e-5)


def test_bent_and_in_columns():
    values = np.array([[-3000, -0.5], [0, 7]], np.float32)
    np.testing.assert_allclose(bent(values), np.arcsinh(values), rtol=1e-6)
    assert in_columns(values, [0, 2], 4).tolist() == [[-3000, 0, -0.5, 0], [0, 0, 7, 0]]
