import numpy as np
import onnx
import onnx.parser
import pytest

from tagfield.runtime.byte_products import GRAPH, MOST_RIGHT, byte_products


@pytest.mark.parametrize("columns", [1, 40])
def test_the_products_are_exact_even_at_the_limits(columns):
    rng = np.random.default_rng(0)
    left = rng.integers(-127, 128, (50, 768), np.int8)
    right = rng.integers(-MOST_RIGHT, MOST_RIGHT + 1, (768, columns), np.int8)
    left[0], left[1], right[:, 0] = 127, -127, MOST_RIGHT
    np.testing.assert_array_equal(byte_products(left, right), left.astype(int) @ right)


def test_the_shipped_graph_is_built_from_its_source():
    assert onnx.load(GRAPH) == onnx.parser.parse_model(GRAPH.with_suffix(".onnxtxt").read_text())
