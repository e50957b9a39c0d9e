import numpy as np
import onnx
import onnx.parser
import pytest

from tagfield.features.compact import GRAPH, CompactSpace, compacted


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("extreme", [False, True], ids=["normal", "every value at its limit"])
def test_distances_are_the_cosines_of_the_rounded_vectors(extreme):
    values = np.random.default_rng(0).standard_normal((60, 912))
    vectors = unit(np.sign(values + 1) if extreme else values)
    space = CompactSpace(compacted(vectors), "look")
    rounded = space.block("look", np.arange(60))
    np.testing.assert_allclose(np.linalg.norm(rounded, axis=1), 1, atol=1e-5)
    assert np.linalg.norm(rounded - vectors, axis=1).max() < 0.02

    rows, columns = np.array([7, 0, 59, 7]), np.arange(3, 50)
    (found,) = space.distances(rows, columns)
    np.testing.assert_allclose(found, 1 - rounded[rows] @ rounded[columns].T, atol=1e-5)
    assert found.min() >= 0
    products = space.products(rows, vectors[1])
    np.testing.assert_allclose(products, rounded[rows] @ vectors[1], atol=1e-5)
    assert space.distances(rows[:0], columns).shape == (1, 0, 47)


def test_the_records_may_be_a_field_of_larger_ones():
    vectors = unit(np.random.default_rng(0).standard_normal((9, 40)))
    records = compacted(vectors)
    table = np.zeros(9, [("stamp", np.uint64), ("value", records.dtype)])
    table["value"] = records
    products = CompactSpace(table["value"], "look").products(np.arange(9), vectors[0])
    np.testing.assert_allclose(products, vectors @ vectors[0], atol=0.02)


def test_the_shipped_graph_is_built_from_its_source():
    assert onnx.load(GRAPH) == onnx.parser.parse_model(GRAPH.with_suffix(".onnxtxt").read_text())
