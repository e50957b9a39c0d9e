import numpy as np
import pytest

from tagfield.models import likeness
from tagfield.models.sampling import sample
from tagfield.stamps import scramble


def test_the_lazy_choice_of_representatives_is_the_plain_greedy_one():
    rng = np.random.default_rng(0)
    points, merit = rng.random((40, 2)), 0.5 + rng.random(40)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    expected, nearest = [], np.ones(40)
    for _ in range(8):
        expected.append((np.maximum(nearest - distances, 0).sum(axis=1) * merit).argmax())
        nearest = np.minimum(nearest, distances[expected[-1]])
    assert likeness.representative(distances, np.ones(40), 8, merit) == expected


@pytest.mark.parametrize("count", [0, 1, 7, 500])
def test_the_highest_are_the_start_of_a_stable_sort(count):
    values = np.random.default_rng(0).integers(0, 9, 200).astype(np.float32)
    order = np.argsort(-values, kind="stable")[:count]
    assert likeness.highest(values, count).tolist() == order[values[order] > 0].tolist()


@pytest.mark.parametrize("count", [0, 1, 7, 500])
def test_a_sample_is_the_start_of_the_fixed_random_order(count):
    rows = np.arange(3, 600, 3)
    assert sample(rows, count).tolist() == rows[np.argsort(scramble(rows))][:count].tolist()
