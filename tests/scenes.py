"""Made-up features with a known structure, for testing the models without pictures."""

import numpy as np

from tagfield.features.distances import Block, FeatureSpace
from tagfield.models.field import Evidence
from tagfield.models.labels import Decided, Labels


def scenes(pictures=160, keywords=6, seed=0, noise=0.5):
    """Unit vectors and their true keywords. Each odd keyword mostly comes with the one before."""
    rng = np.random.default_rng(seed)
    truth = rng.random((pictures, keywords)) < 0.2
    truth[:, 1::2] = truth[:, 0 : keywords - 1 : 2] ^ (rng.random((pictures, keywords // 2)) < 0.1)
    vectors = truth @ rng.normal(size=(keywords, 32)) + noise * rng.normal(size=(pictures, 32))
    vectors = (vectors + rng.normal(size=32) * 0.5).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), truth


def evidence_of(vectors, labels, blocks=None, texts=None):
    space = FeatureSpace(vectors, blocks or [Block("look", vectors.shape[1], "cosine")])
    rows = np.arange(len(vectors))
    return Evidence(space, labels, rows, rows.astype(np.uint64), texts)


def labelled(vectors, truth, count, **options):
    """Evidence in which the first `count` pictures are done and the rest untouched."""
    done = np.arange(len(truth)) < count
    return evidence_of(vectors, Labels.from_matrix(truth & done[:, None], done), **options)


def few_decisions(pictures, confirmed=(), rejected=(), accepted=()):
    """Labels of the one keyword 0, with no picture done."""
    decided = Decided(
        *(np.array(sorted(rows), np.int64) for rows in (confirmed, rejected, accepted))
    )
    return Labels({0: decided}, np.zeros(pictures, int), [frozenset()], np.ones(pictures, bool))
