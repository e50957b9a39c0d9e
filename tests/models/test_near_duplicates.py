import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from tagfield.errors import Cancelled
from tagfield.features.distances import FeatureSpace
from tagfield.features.kind import Block
from tagfield.models import near_duplicates
from tagfield.progress import silent


@pytest.fixture
def parted(monkeypatch):
    monkeypatch.setattr(near_duplicates, "_EXACT", 48)
    monkeypatch.setattr(near_duplicates, "_CELL", 48)


def groups_of(points, progress=silent):
    space = FeatureSpace(points.astype(np.float32), [Block("place", points.shape[1], "squared")])
    rows = np.arange(len(points))
    return near_duplicates.near_duplicate_groups(space, np.ones(1), rows, progress)


def test_groups_are_those_of_comparing_every_pair(parted):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(900, 16))
    points[600:] = points[rng.integers(0, 200, 300)] + rng.normal(0, 0.035, (300, 16))
    close = ((points[:, None] - points) ** 2).sum(axis=2) < near_duplicates.NEAR_DUPLICATE
    count, group = connected_components(close)
    expected = [np.flatnonzero(group == each).tolist() for each in range(count)]
    expected = sorted((each for each in expected if len(each) > 1), key=len, reverse=True)
    assert len(expected) > 100 and groups_of(points) == expected


def test_a_picture_joins_two_that_come_before_it():
    assert groups_of(np.array([[0], [0.4], [0.2], [5]])) == [[0, 1, 2]]


def test_more_exact_copies_than_a_cell_holds_are_one_group(parted):
    points = np.random.default_rng(0).normal(size=(700, 16))
    points[100:] = points[100]
    assert groups_of(points) == [list(range(100, 700))]


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_pictures_have_no_groups(count):
    assert groups_of(np.zeros((count, 3))) == []


def test_a_long_search_can_be_cancelled(parted):
    def cancel(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        groups_of(np.random.default_rng(0).normal(size=(300, 16)), cancel)
