"""SigLIP 2 (Tschannen et al. 2025): two towers that put pictures and texts in one space."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from tagfield.arrays import Pixels
from tagfield.features.backbones.affine import Affine
from tagfield.features.backbones.checkpoint import Checkpoint
from tagfield.features.backbones.graph import Graph
from tagfield.features.backbones.grouping import averaging, ward_groups
from tagfield.features.backbones.patches import cut
from tagfield.features.backbones.runtime import Tower
from tagfield.features.backbones.transformer import HEAD_WIDTH, Encoder, Layer
from tagfield.features.backbones.weights import SIGLIP2, Weights
from tagfield.features.kind import Describer, Description
from tagfield.progress import Progress
from tagfield.regions import packed

SIDE = 448
"""The picture is stretched to 224 pixels square, so its shorter side should have that many."""

TEXT_TOKENS = 64
TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"

_ATTENTION = "vision_model.head.attention"
_GRID = (14, 14)
_PATCH_SIDE = 16
_HALF = np.full(3, 0.5, np.float32)


def describer(regions: int, folder: Path | None, progress: Progress) -> Describer:
    """Each region goes through the head as if it were a picture, so that texts match it too."""
    tower = picture_tower(folder, progress)
    head = Tower("siglip2-regions", build_regions, Weights.locate(SIGLIP2, folder), progress)

    def describe(pixels: Pixels) -> Description:
        embedding, (tokens,) = tower.outputs(inputs(pixels))
        groups = ward_groups(tokens, regions)
        vectors = head({"means": averaging(groups) @ tokens}).reshape(regions, -1)
        return Description(embedding, packed(vectors, groups.reshape(_GRID)).tobytes())

    return Describer(describe, SIDE, tower.device)


def picture_tower(folder: Path | None, progress: Progress) -> Tower:
    return Tower("siglip2-pictures", build_pictures, Weights.locate(SIGLIP2, folder), progress)


def inputs(pixels: Pixels) -> dict[str, np.ndarray]:
    return {"patches": cut(pixels, _GRID, _PATCH_SIDE, Image.Resampling.BILINEAR)}


def build_pictures(weights: Checkpoint, quantised: bool) -> bytes:
    graph = Graph(quantised)
    positions = weights["vision_model.embeddings.position_embedding.weight"]
    encoder = Encoder(graph, positions.shape[1], gelu="tanh")
    name = "vision_model.embeddings.patch_embedding"
    projection = weights.patch_embedding(name, _HALF, _HALF).then(encoder.rotate)

    patches = graph.input("patches", np.uint8, (1, len(positions), len(projection.weight)))
    tokens = graph.exact(graph.as_float(patches), projection)
    tokens = graph.add("Add", tokens, encoder.rotate(positions))
    tokens = encoder.encode(tokens, _layers(weights, "vision_model"))
    tokens = graph.exact(tokens, encoder.published(*weights.norm("vision_model.post_layernorm")))
    return graph.model(_refine(graph, encoder, weights, _pool(graph, weights, tokens)), tokens)


def build_regions(weights: Checkpoint, quantised: bool) -> bytes:
    """The head on regions' mean tokens, which is to attend evenly to all of a region."""
    graph, (_, _, value) = Graph(quantised), _attention(weights)
    encoder = Encoder(graph, len(value.bias), gelu="tanh")
    means = graph.input("means", np.float32, ("regions", len(value.bias)))
    pooled = graph.exact(means, value.then(weights.linear(f"{_ATTENTION}.out_proj")))
    return graph.model(_refine(graph, encoder, weights, pooled))


def build_texts(weights: Checkpoint, quantised: bool) -> bytes:
    """Takes rows of `TOKEN_TABLE`, so that the table itself stays on disk."""
    graph = Graph(quantised)
    positions = weights["text_model.embeddings.position_embedding.weight"]
    encoder = Encoder(graph, positions.shape[1], gelu="tanh")
    rows = graph.input("rows", np.float32, (1, *positions.shape))
    tokens = graph.exact(graph.add("Add", rows, positions), encoder.rotate)
    last = graph.add("Gather", encoder.encode(tokens, _layers(weights, "text_model")), -1, axis=1)
    norm = weights.norm("text_model.final_layer_norm")
    head = encoder.unrotate.then(weights.linear("text_model.head").after_scaling(*norm))
    return graph.model(graph.exact(last, head))


def _pool(graph: Graph, weights: Checkpoint, tokens: str) -> str:
    """Attention from one learned probe: (1, width).

    The probe is constant, so it folds into the keys; and values are linear, so each head may
    average the tokens first and project once. Neither keys nor values are computed per token.
    """
    query, key, value = _attention(weights)
    by_head = (len(key.weight), -1, HEAD_WIDTH)

    probe = query(weights["vision_model.head.probe"].ravel()) / HEAD_WIDTH**0.5
    scores = graph.add("MatMul", tokens, (key.weight * probe).reshape(by_head).sum(axis=2))
    attention = graph.add("Softmax", graph.add("Transpose", scores, perm=[2, 0, 1]))
    averages = graph.add("MatMul", attention, tokens)
    heads = graph.add("MatMul", averages, value.weight.reshape(by_head).swapaxes(0, 1))
    joined = graph.add("Add", graph.add("Reshape", heads, [1, -1]), value.bias)
    return graph.exact(joined, weights.linear(f"{_ATTENTION}.out_proj"))


def _attention(weights: Checkpoint) -> list[Affine]:
    """The head's query, key and value."""
    matrices = np.split(weights[f"{_ATTENTION}.in_proj_weight"].T, 3, axis=1)
    return list(map(Affine, matrices, np.split(weights[f"{_ATTENTION}.in_proj_bias"], 3)))


def _refine(graph: Graph, encoder: Encoder, weights: Checkpoint, pooled: str) -> str:
    norm = weights.norm("vision_model.head.layernorm")
    widen = weights.linear("vision_model.head.mlp.fc1").after_scaling(*norm)
    hidden = encoder.activate(graph.exact(encoder.normalise(pooled), widen))
    refined = graph.exact(hidden, weights.linear("vision_model.head.mlp.fc2"))
    return graph.add("Add", pooled, refined)


def _layers(weights: Checkpoint, tower: str) -> Iterator[Layer]:
    for name in weights.numbered(f"{tower}.encoder.layers"):
        first, second = weights.norm(f"{name}.layer_norm1"), weights.norm(f"{name}.layer_norm2")
        yield Layer(
            query=weights.linear(f"{name}.self_attn.q_proj").after_scaling(*first),
            key=weights.linear(f"{name}.self_attn.k_proj").after_scaling(*first),
            value=weights.linear(f"{name}.self_attn.v_proj").after_scaling(*first),
            attended=weights.linear(f"{name}.self_attn.out_proj"),
            widen=weights.linear(f"{name}.mlp.fc1").after_scaling(*second),
            narrow=weights.linear(f"{name}.mlp.fc2"),
            # Rounding this one matrix costs three times as much as rounding all the others.
            widen_in_float=name == "vision_model.encoder.layers.0",
        )
