"""Products of matrices of bytes, at which ONNX Runtime is several times as fast as BLAS."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tagfield.arrays import Ints

GRAPH = Path(__file__).with_name("byte_products.onnx")

MOST_RIGHT = 63
"""With more, x86 without VNNI would overflow its sums of two products."""
_FEW_COLUMNS = 16
"""For these, floats are as fast and spare the import."""


def byte_products(left: Ints, right: Ints) -> Ints:
    """From int8 (rows, size) and (size, columns), the latter within `MOST_RIGHT` of zero."""
    if right.shape[1] < _FEW_COLUMNS:
        return (left.astype(np.float32) @ right.astype(np.float32)).astype(np.int32)
    inputs = {"left": left.view(np.uint8) ^ 128, "right": right}
    products: Ints = small_session(GRAPH).run(None, inputs)[0]
    return products


@cache
def small_session(graph: Path) -> Any:
    """For a graph without weights, which runs on its caller's thread and keeps no memory."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
