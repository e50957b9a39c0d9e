import numpy as np
import pytest
from scipy.spatial.distance import pdist

from tagfield.graph.arrangement import LONER, Layout, affinities, around, arrange, rooms, spread
from tagfield.models.graph import cooccurrence
from tagfield.models.labels import Labels

TOPICS, EACH = 4, 15
TOPIC = np.arange(TOPICS * EACH) // EACH


def topical(pictures=600):
    """Each picture has a few keywords of one topic, and now and then a stray one."""
    rng = np.random.default_rng(0)
    own = rng.integers(TOPICS, size=(pictures, 1)) == TOPIC
    return rng.random(own.shape) < np.where(own, 0.6 / (1 + np.arange(len(TOPIC)) % EACH), 0.002)


def arranged(present, before=None):
    counted = cooccurrence(Labels.from_matrix(present, np.ones(len(present), bool)))
    ties = affinities(counted.pairs, counted.counts)
    return arrange(ties, counted.counts, before or Layout.blank(present.shape[1]))


def clearance(layout, present):
    """The least distance between two nodes, as a share of the room that they ask for."""
    room = rooms(present.sum(axis=0))
    wanted = np.add.outer(room, room)[np.triu_indices(len(room), 1)]
    return (pdist(layout.positions) / wanted).min()


def test_planted_topics_become_communities_that_stand_apart():
    layout = arranged(topical())
    assert len(set(zip(TOPIC, layout.communities, strict=True))) == TOPICS
    assert len(set(layout.communities)) == TOPICS
    centres = np.array([layout.positions[topic == TOPIC].mean(axis=0) for topic in range(TOPICS)])
    nearest = np.linalg.norm(layout.positions[:, None] - centres, axis=2).argmin(axis=1)
    assert (nearest == TOPIC).mean() > 0.95


def test_every_node_has_its_room_and_the_same_place_each_time():
    layout = arranged(present := topical())
    assert clearance(layout, present) > 0.9
    np.testing.assert_array_equal(layout.positions, arranged(present).positions)


def test_a_newcomer_joins_its_companions_and_moves_nobody():
    before = arranged(present := topical())
    present = np.column_stack([present, present[:, 0] & present[:, 1]])
    unplaced = Layout(np.vstack([before.positions, [np.nan] * 2]), np.r_[before.communities, LONER])
    after = arranged(present, unplaced)
    np.testing.assert_array_equal(after.positions[:-1], before.positions)
    np.testing.assert_array_equal(
        after.communities, np.r_[before.communities, before.communities[0]]
    )
    distances = np.linalg.norm(after.positions[:-1] - after.positions[-1], axis=1)
    assert TOPIC[distances.argmin()] == 0
    assert clearance(after, present) > 0.7


@pytest.mark.parametrize(
    "present", [np.zeros((3, 1)), np.eye(30), np.ones((2, 2)), np.ones((1, 9))]
)
def test_tiny_and_edgeless_graphs_get_distinct_places(present):
    layout = arranged(present.astype(bool))
    assert np.isfinite(layout.positions).all()
    assert (pdist(layout.positions) > 1.5).all()
    assert ((layout.communities == LONER) == (present.sum(axis=1).max() < 2)).all()


def test_spreading_parts_even_points_that_coincide():
    assert pdist(spread(np.zeros((12, 2)), 5.0)).min() > 4.5


def test_a_ring_keeps_each_point_on_its_side():
    points = np.array([[0, 3], [9, 0], [0, -1], [-5, 0.1]])
    np.testing.assert_allclose(
        around(np.zeros(2), points, 2), [[0, 2], [2, 0], [0, -2], [-2, 0]], atol=0.05
    )
