"""DINOv2 (Oquab et al. 2023): the class token beside the mean patch token."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from tagfield.arrays import Floats, Pixels
from tagfield.features.backbones.affine import Affine
from tagfield.features.backbones.checkpoint import Checkpoint
from tagfield.features.backbones.graph import Graph
from tagfield.features.backbones.grouping import averaging, ward_groups
from tagfield.features.backbones.patches import cut, grid_within
from tagfield.features.backbones.runtime import Tower
from tagfield.features.backbones.transformer import Encoder, Layer
from tagfield.features.backbones.weights import DINOV2, Weights
from tagfield.features.kind import Describer, Description
from tagfield.progress import Progress
from tagfield.regions import packed

SIDE = 320
TOKENS = 216
"""The whole picture in this many patches, where the usual input is a central crop in 256."""

_PATCH_SIDE = 14
_LEARNED_SIDE = 37
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


def describer(regions: int, folder: Path | None, progress: Progress) -> Describer:
    """A region's vector is the mean of its tokens."""
    tower = picture_tower(folder, progress)

    def describe(pixels: Pixels) -> Description:
        given = inputs(pixels)
        embedding, (tokens,) = tower.outputs(given)
        groups = ward_groups(tokens, regions)
        layout = groups.reshape(len(given["rows"]), -1)
        return Description(embedding, packed(averaging(groups) @ tokens, layout).tobytes())

    return Describer(describe, SIDE, tower.device)


def picture_tower(folder: Path | None, progress: Progress) -> Tower:
    return Tower("dinov2", build, Weights.locate(DINOV2, folder), progress)


def inputs(pixels: Pixels, tokens: int = TOKENS) -> dict[str, np.ndarray]:
    rows, columns = grid_within(tokens, *pixels.shape[:2])
    return {
        "patches": cut(pixels, (rows, columns), _PATCH_SIDE, Image.Resampling.BICUBIC),
        "rows": _interpolation(rows),
        "columns": _interpolation(columns),
    }


def _interpolation(length: int) -> Floats:
    """Bicubic resampling of the learned positions as a matrix (length, learned), for speed."""
    identity = np.eye(_LEARNED_SIDE, dtype=np.float32)
    resized = cv2.resize(identity, (_LEARNED_SIDE, length), interpolation=cv2.INTER_CUBIC)
    return np.asarray(resized, np.float32)


def build(weights: Checkpoint, quantised: bool) -> bytes:
    graph = Graph(quantised)
    encoder = Encoder(graph, len(weights["layernorm.bias"]), gelu="exact")
    layers = (_layer(weights, name) for name in weights.numbered("encoder.layer"))
    tokens = encoder.encode(_embed(graph, encoder, weights), layers)
    tokens = graph.exact(tokens, encoder.published(*weights.norm("layernorm")))

    first = graph.add("Slice", tokens, [0], [1], [1])
    patches = graph.add("Slice", tokens, [1], [2**31], [1])
    both = graph.add("Concat", first, graph.add("ReduceMean", patches, axes=[1]), axis=1)
    # Scaled apart, or the longer class token would drown the mean.
    return graph.model(graph.add("LpNormalization", both), patches)


def _embed(graph: Graph, encoder: Encoder, weights: Checkpoint) -> str:
    """The class token and the patches, each with its position, interpolated to the grid."""
    name = "embeddings.patch_embeddings.projection"
    projection = weights.patch_embedding(name, _MEAN, _DEVIATION).then(encoder.rotate)
    patches = graph.input("patches", np.uint8, (1, "tokens", len(projection.weight)))
    embedded = graph.exact(graph.as_float(patches), projection)

    positions = encoder.rotate(weights["embeddings.position_embeddings"][0])
    width = positions.shape[1]
    rows = graph.input("rows", np.float32, ("height", _LEARNED_SIDE))
    columns = graph.input("columns", np.float32, ("width", _LEARNED_SIDE))
    by_row = graph.add("MatMul", rows, positions[1:].reshape(_LEARNED_SIDE, -1))
    by_patch = graph.add("MatMul", columns, graph.add("Reshape", by_row, [0, -1, width]))
    placed = graph.add("Reshape", by_patch, [1, -1, width])

    first = encoder.rotate(weights["embeddings.cls_token"]) + positions[0]
    return graph.add("Concat", first, graph.add("Add", embedded, placed), axis=1)


def _layer(weights: Checkpoint, name: str) -> Layer:
    def reading(norm: str, part: str) -> Affine:
        return weights.linear(f"{name}.{part}").after_scaling(*weights.norm(f"{name}.{norm}"))

    def writing(scale: str, part: str) -> Affine:
        return weights.linear(f"{name}.{part}").scaled(weights[f"{name}.{scale}.lambda1"])

    # The flat areas of a drawing all round the same way here, so their errors would add up.
    is_first = name == "encoder.layer.0"
    return Layer(
        query=reading("norm1", "attention.attention.query"),
        key=reading("norm1", "attention.attention.key"),
        value=reading("norm1", "attention.attention.value"),
        attended=writing("layer_scale1", "attention.output.dense"),
        widen=reading("norm2", "mlp.fc1"),
        narrow=writing("layer_scale2", "mlp.fc2"),
        widen_in_float=is_first,
        narrow_in_float=is_first,
    )
