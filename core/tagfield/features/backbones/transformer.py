"""The one transformer encoder behind DINOv2 and both towers of SigLIP 2.

Trained transformers keep a few channels far larger than the others, which 8 bits cannot hold side
by side. So the tokens travel in a rotated basis that spreads those channels over all the rest
(Ashkboos et al. 2024). The rotation is folded into the weights: it costs no time, changes nothing
in exact arithmetic, and needs no calibration pictures.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tagfield.arrays import Floats
from tagfield.features.backbones.affine import Affine, mixing_rotation
from tagfield.features.backbones.graph import Graph

HEAD_WIDTH = 64
_EPSILON = 1e-6


@dataclass(frozen=True)
class Layer:
    """A pre-norm block, with each norm's gain and shift folded into the maps that read it."""

    query: Affine
    key: Affine
    value: Affine
    attended: Affine
    widen: Affine
    narrow: Affine
    widen_in_float: bool = False
    narrow_in_float: bool = False


class Encoder:
    """Writes transformer blocks into a graph, on tokens (1, tokens, width) in the rotated basis."""

    def __init__(self, graph: Graph, width: int, gelu: Literal["exact", "tanh"]) -> None:
        self._graph = graph
        self._width = width
        self._gelu = gelu
        rotation = mixing_rotation(width)
        self.rotate = Affine.linear(rotation)
        self.unrotate = Affine.linear(rotation.T)

    def encode(self, tokens: str, layers: Iterable[Layer]) -> str:
        """The tokens after all layers and the final norm, before that norm's gain and shift."""
        for layer in layers:
            tokens = self._graph.add("Add", tokens, self._attend(self.normalise(tokens), layer))
            tokens = self._graph.add("Add", tokens, self._feed(self.normalise(tokens), layer))
        return self.normalise(tokens)

    def published(self, gain: Floats, shift: Floats) -> Affine:
        """From what `encode` gives to the tokens of the published model, given its final norm."""
        return Affine(self.unrotate.weight * gain, shift)

    def normalise(self, tokens: str) -> str:
        ones = np.ones(self._width, np.float32)
        return self._graph.add("LayerNormalization", tokens, ones, epsilon=_EPSILON)

    def activate(self, x: str) -> str:
        return self._graph.add("Gelu" if self._gelu == "exact" else "FastGelu", x)

    def _attend(self, x: str, layer: Layer) -> str:
        graph = self._graph
        together = self.unrotate.then(Affine.side_by_side(layer.query, layer.key, layer.value))
        projected = graph.split(graph.linear(x, together), 3)
        mixed = graph.add("MultiHeadAttention", *projected, num_heads=self._width // HEAD_WIDTH)
        return graph.linear(mixed, layer.attended.then(self.rotate))

    def _feed(self, x: str, layer: Layer) -> str:
        widen = self._graph.exact if layer.widen_in_float else self._graph.linear
        hidden = self.activate(widen(x, self.unrotate.then(layer.widen)))
        narrow = self._graph.exact if layer.narrow_in_float else self._graph.linear_after_gelu
        return narrow(hidden, layer.narrow.then(self.rotate))
