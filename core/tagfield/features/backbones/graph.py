"""Writing an ONNX graph one operator at a time, with float or 8-bit linear layers.

Importing `onnx` holds the GIL for a second. So it waits until a graph is written, which happens
once on a machine.
"""

from itertools import count
from typing import Any

import numpy as np

from tagfield.arrays import Floats
from tagfield.features.backbones.affine import Affine

_FUSED_DOMAIN = "com.microsoft"
_FUSED = {"DynamicQuantizeMatMul", "FastGelu", "Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}

_GELU_ZERO = 15
_GELU_FLOOR = 0.17
"""GELU never falls below minus this, so the byte values under `_GELU_ZERO` cover its negatives."""


class Graph:
    """A graph under construction. Values in it are known by name; arrays become constants."""

    def __init__(self, quantised: bool) -> None:
        import onnx

        self._quantised = quantised
        self._onnx = onnx
        self._graph = onnx.GraphProto(name="backbone")
        self._numbers = count()

    def input(self, name: str, dtype: type, shape: tuple[int | str, ...]) -> str:
        helper = self._onnx.helper
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Appends an operator with one output, and names that output."""
        return self._node(operator, inputs, 1, attributes)[0]

    def split(self, x: str, parts: int) -> list[str]:
        """Tokens (1, tokens, width) cut into equal widths."""
        return self._node("Split", (x,), parts, {"axis": 2})

    def as_float(self, x: str) -> str:
        return self.add("Cast", x, to=self._onnx.TensorProto.FLOAT)

    def exact(self, x: str, layer: Affine) -> str:
        """A linear layer that stays in float."""
        return self.add("Add", self.add("MatMul", x, layer.weight), layer.bias)

    def linear(self, x: str, layer: Affine) -> str:
        """A linear layer for tokens (1, tokens, inputs) of like size, which share one scale."""
        if not self._quantised:
            return self.exact(x, layer)
        return self.add("DynamicQuantizeMatMul", x, *_quantise(layer.weight), "", layer.bias)

    def linear_after_gelu(self, x: str, layer: Affine) -> str:
        """A linear layer that gives each token its own scale.

        A few tokens leave the GELU hundreds of times larger than the rest, and under a shared
        scale the rest would round to zero.
        """
        if not self._quantised:
            return self.exact(x, layer)
        peaks = self.add("ReduceMax", x, axes=[0, 2], keepdims=0)
        steps = self.add("Div", peaks, np.float32(255 - _GELU_ZERO))
        steps = self.add("Max", steps, np.float32(_GELU_FLOOR / _GELU_ZERO))
        zero = np.uint8(_GELU_ZERO)
        zeros = self.add("Expand", zero, self.add("Shape", steps))
        rounded = self.add("QuantizeLinear", x, steps, zeros, axis=1)
        weight, scales = _quantise(layer.weight)
        product = self.add("MatMulIntegerToFloat", rounded, weight, np.float32(1), scales, zero)
        rescaled = self.add("Mul", product, self.add("Unsqueeze", steps, [1]))
        return self.add("Add", rescaled, layer.bias)

    def model(self, output: str, tokens: str | None = None) -> bytes:
        """The finished model. It gives `output` flattened to a unit vector, then any `tokens`."""
        unit = self.add("LpNormalization", self.add("Reshape", output, [-1]))
        helper = self._onnx.helper
        for name in filter(None, (unit, tokens)):
            result = helper.make_tensor_value_info(name, self._onnx.TensorProto.FLOAT, None)
            self._graph.output.append(result)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED_DOMAIN, 1)]
        model = helper.make_model(self._graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())

    def _node(
        self, operator: str, inputs: tuple[Any, ...], outputs: int, attributes: dict[str, Any]
    ) -> list[str]:
        made = [f"{operator}{next(self._numbers)}" for _ in range(outputs)]
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = _FUSED_DOMAIN if operator in _FUSED else None
        node = self._onnx.helper.make_node(operator, names, made, domain=domain, **attributes)
        self._graph.node.append(node)
        return made

    def _constant(self, value: Any) -> str:
        name = f"constant{next(self._numbers)}"
        self._graph.initializer.append(self._onnx.numpy_helper.from_array(np.asarray(value), name))
        return name


def _quantise(weight: Floats) -> tuple[np.ndarray, Floats]:
    """Signed bytes (inputs, outputs) and the scale (outputs,) of each column.

    x86 without VNNI adds the products of rows 2i and 2i + 1 in 16 bits. Each is with a byte of up
    to 255, so the two weights must not add up to more than 128. That costs half a bit, where
    weights of 7 bits would cost a whole one.
    """
    pairs = weight[0::2] + weight[1::2]
    scales = np.abs(np.vstack([weight, pairs])).max(axis=0).clip(min=1e-12) / 127
    return np.rint(weight / scales).astype(np.int8), scales
