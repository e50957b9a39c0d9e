import numpy as np
import pytest
from sklearn.metrics import pairwise

from tagfield.features.distances import Block, FeatureSpace

BLOCKS = (
    Block("embedding", 24, "cosine"),
    Block("texture", 9, "l2"),
    Block("colour", 70, "l1"),
    Block("words", 131, "chi2"),
)
REFERENCES = {
    "cosine": pairwise.cosine_distances,
    "l2": pairwise.euclidean_distances,
    "l1": pairwise.manhattan_distances,
    "chi2": lambda left, right: -pairwise.additive_chi2_kernel(left, right),
}


@pytest.fixture(scope="module")
def space():
    random = np.random.default_rng(0)
    vectors = random.random((150, 234), np.float32) * (random.random((150, 234)) < 0.6)
    vectors[:, :24] /= np.linalg.norm(vectors[:, :24], axis=1, keepdims=True)
    vectors[7, 24:] = 0
    return FeatureSpace(vectors, BLOCKS)


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (np.arange(150), np.arange(150)),
        (np.arange(67), np.arange(67)),
        (np.array([7, 3, 3]), np.arange(149, 0, -1)),
        (np.arange(150), np.array([7])),
    ],
)
def test_distances_match_scikit_learn(space, rows, columns):
    for block, found in zip(BLOCKS, space.distances(rows, columns), strict=True):
        values = space.block(block.name, np.arange(len(space.vectors))).astype(float)
        expected = REFERENCES[block.metric](values[rows], values[columns])
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1.5e-3)


def test_no_pictures_give_no_distances(space):
    assert space.distances(np.arange(0), np.arange(5)).shape == (4, 0, 5)
    assert space.distances(np.arange(5), np.arange(0)).shape == (4, 5, 0)


def test_vectors_must_hold_their_blocks():
    with pytest.raises(ValueError, match="233 values"):
        FeatureSpace(np.zeros((2, 233), np.float32), BLOCKS)
