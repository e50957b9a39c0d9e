import numpy as np

from tagfield.models import likeness
from tagfield.progress import silent
from tests.scenes import labelled, scenes


def test_the_lazy_choice_of_representatives_is_the_plain_greedy_one():
    rng = np.random.default_rng(0)
    points, merit = rng.random((40, 2)), 0.5 + rng.random(40)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    expected, nearest = [], np.ones(40)
    for _ in range(8):
        expected.append((np.maximum(nearest - distances, 0).sum(axis=1) * merit).argmax())
        nearest = np.minimum(nearest, distances[expected[-1]])
    assert likeness.representative(distances, np.ones(40), 8, merit) == expected


def test_partitioning_finds_the_duplicates_of_a_large_collection(monkeypatch):
    monkeypatch.setattr(likeness, "_CELL", 40)
    vectors, truth = scenes(400, noise=3)
    vectors[300:] = vectors[:100] + np.random.default_rng(0).normal(0, 0.003, (100, 32))
    evidence = labelled(vectors, truth, 0)
    groups = likeness.near_duplicate_groups(evidence.space, np.ones(1), evidence.rows, silent)
    assert sorted(groups) == [[row, row + 300] for row in range(100)]
