"""The graphs, with all their folding and rotating, against the architectures written plainly."""

import os

import cv2
import numpy as np
import onnxruntime
import pytest
from PIL import Image
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from tagfield.errors import TagfieldError
from tagfield.features.backbones import dinov2, runtime, siglip2, text
from tagfield.features.backbones.affine import Affine
from tagfield.features.backbones.checkpoint import Checkpoint
from tagfield.features.backbones.graph import Graph
from tagfield.features.backbones.patches import grid_within
from tagfield.features.backbones.weights import DINOV2, SIGLIP2, Weights
from tagfield.progress import silent
from tagfield.regions import layout_of, record_type, region_vectors
from tagfield.runtime.directories import cache_directory
from tests.media import scene
from tests.weights import save_dinov2, save_siglip2

IMAGENET = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("weights")
    save_dinov2(root / "dinov2-small", width=128, layers=2)
    save_siglip2(root / "siglip2-base-patch16-224", width=128, layers=2)
    return root


class Plain:
    def __init__(self, path):
        self.tensors = load_file(path)

    def linear(self, x, name):
        weight = self.tensors[f"{name}.weight"]
        return x @ weight.reshape(len(weight), -1).T + self.tensors[f"{name}.bias"]

    def norm(self, x, name):
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return standard * self.tensors[f"{name}.weight"] + self.tensors[f"{name}.bias"]

    def mlp(self, x, name):
        hidden = self.linear(x, f"{name}.mlp.fc1")
        return self.linear(hidden * (1 + erf(hidden / 2**0.5)) / 2, f"{name}.mlp.fc2")

    def patches(self, colours, side, name):
        rows, columns = range(0, len(colours), side), range(0, colours.shape[1], side)
        squares = [colours[y : y + side, x : x + side] for y in rows for x in columns]
        return self.linear(np.array([each.transpose(2, 0, 1).ravel() for each in squares]), name)

    def siglip_layers(self, x, tower):
        x = x + self.tensors[f"{tower}.embeddings.position_embedding.weight"]
        for name in (f"{tower}.encoder.layers.{number}" for number in range(2)):
            normed = self.norm(x, f"{name}.layer_norm1")
            mixed = attend(*(self.linear(normed, f"{name}.self_attn.{p}_proj") for p in "qkv"))
            x = x + self.linear(mixed, f"{name}.self_attn.out_proj")
            x = x + self.mlp(self.norm(x, f"{name}.layer_norm2"), name)
        return x


def attend(queries, keys, values):
    heads = zip(
        *(np.split(x, x.shape[1] // 64, axis=1) for x in (queries, keys, values)), strict=True
    )
    return np.hstack([softmax(q @ k.T / 8, axis=1) @ v for q, k, v in heads])


def unit(x):
    return np.ravel(x) / np.linalg.norm(x)


def plain_dinov2(plain, pixels):
    x = plain_dinov2_tokens(plain, pixels)
    return unit([unit(x[0]), unit(x[1:].mean(axis=0))])


def plain_dinov2_tokens(plain, pixels):
    tensors, (rows, columns) = plain.tensors, np.array(pixels.shape[:2]) // 14
    colours = (pixels / 255 - IMAGENET[0]) / IMAGENET[1]
    positions = tensors["embeddings.position_embeddings"][0]
    table = positions[1:].reshape(37, 37, -1).transpose(2, 0, 1).copy()
    placed = [cv2.resize(t, (columns, rows), interpolation=cv2.INTER_CUBIC).ravel() for t in table]
    x = plain.patches(colours, 14, "embeddings.patch_embeddings.projection") + np.array(placed).T
    x = np.vstack([tensors["embeddings.cls_token"][0] + positions[0], x])
    for name in ("encoder.layer.0", "encoder.layer.1"):
        normed, parts = plain.norm(x, f"{name}.norm1"), ("query", "key", "value")
        mixed = attend(*(plain.linear(normed, f"{name}.attention.attention.{p}") for p in parts))
        attended = plain.linear(mixed, f"{name}.attention.output.dense")
        x = x + attended * tensors[f"{name}.layer_scale1.lambda1"]
        fed = plain.mlp(plain.norm(x, f"{name}.norm2"), name)
        x = x + fed * tensors[f"{name}.layer_scale2.lambda1"]
    return plain.norm(x, "layernorm")


def plain_siglip2(plain, pixels):
    return plain_head(plain, plain_siglip2_tokens(plain, pixels))


def plain_siglip2_tokens(plain, pixels):
    x = plain.patches(pixels / 127.5 - 1, 16, "vision_model.embeddings.patch_embedding")
    return plain.norm(plain.siglip_layers(x, "vision_model"), "vision_model.post_layernorm")


def plain_head(plain, x):
    head = "vision_model.head"
    weights = np.split(plain.tensors[f"{head}.attention.in_proj_weight"], 3)
    biases = np.split(plain.tensors[f"{head}.attention.in_proj_bias"], 3)
    sources = plain.tensors[f"{head}.probe"][0], x, x
    mixed = attend(*(s @ w.T + b for s, w, b in zip(sources, weights, biases, strict=True)))
    pooled = plain.linear(mixed, f"{head}.attention.out_proj")
    return unit(pooled + plain.mlp(plain.norm(pooled, f"{head}.layernorm"), head))


def run(model, inputs):
    session = onnxruntime.InferenceSession(model, runtime.session_options())
    return session.run(None, inputs)[0]


@pytest.mark.parametrize(("quantised", "distance"), [(False, 1e-3), (True, 0.03)])
@pytest.mark.parametrize(
    ("model", "build", "inputs", "reference", "size"),
    [
        (DINOV2, dinov2.build, dinov2.inputs, plain_dinov2, (252, 168)),
        (SIGLIP2, siglip2.build_pictures, siglip2.inputs, plain_siglip2, (224, 224)),
    ],
    ids=["dinov2", "siglip2"],
)
def test_picture_towers_match(folder, model, build, inputs, reference, size, quantised, distance):
    path, pixels = Weights.locate(model, folder).fetch("model.safetensors", silent), scene(0, *size)
    vector = run(build(Checkpoint(path), quantised), inputs(pixels))
    assert np.linalg.norm(vector - reference(Plain(path), pixels)) < distance


@pytest.mark.parametrize(
    ("model", "code", "size"), [(DINOV2, dinov2, (252, 168)), (SIGLIP2, siglip2, (224, 224))]
)
def test_a_region_is_the_mean_of_its_tokens(folder, model, code, size):
    plain = Plain(Weights.locate(model, folder).fetch("model.safetensors", silent))
    pixels = scene(0, *size)
    described = code.describer(10, folder, silent).describe(pixels)
    (record,) = np.frombuffer(described.regions, record_type(10, 128))
    layout, is_dinov2 = layout_of(record), code is dinov2
    assert layout.shape == ((12, 18) if is_dinov2 else (14, 14))
    tokens = (
        plain_dinov2_tokens(plain, pixels)[1:] if is_dinov2 else plain_siglip2_tokens(plain, pixels)
    )
    for region, vector in enumerate(region_vectors(record)):
        mean = tokens[layout.ravel() == region].mean(axis=0, keepdims=True)
        assert vector @ (unit(mean) if is_dinov2 else plain_head(plain, mean)) > 0.998


def test_texts_are_lowered_padded_and_cut(folder):
    plain = Plain(folder / "siglip2-base-patch16-224" / "model.safetensors")
    vectors = text.embed_texts(["A red FOX", "green " * 100, "a red fox"], weights=folder)
    for vector, ids in zip(vectors, ([2, 3, 5], [4] * 64, [2, 3, 5]), strict=True):
        rows = plain.tensors[siglip2.TOKEN_TABLE][np.pad(ids, (0, 64 - len(ids)))]
        last = plain.norm(plain.siglip_layers(rows, "text_model"), "text_model.final_layer_norm")[
            -1
        ]
        assert np.linalg.norm(vector - unit(plain.linear(last, "text_model.head"))) < 0.03


def test_only_new_or_damaged_texts_are_computed(folder):
    totals = []
    before = text.embed_texts(["red", "fox"], weights=folder)
    next(cache_directory().glob("texts-*/*")).write_bytes(b"cut")
    after = text.embed_texts(["red", "fox", "green"], lambda *at: totals.append(at[2]), folder)
    assert totals[-1] == 2
    np.testing.assert_array_equal(after[:2], before)
    assert text.embed_texts([], weights=folder).shape == (0, 768)


def test_one_huge_token_does_not_spoil_the_others():
    random = np.random.default_rng(0)
    x = random.uniform(-0.17, 3, (1, 8, 64)).astype(np.float32)
    x[0, 0, 0] = 2000
    layer = Affine(*(random.standard_normal(shape, np.float32) for shape in [(64, 16), 16]))
    graph = Graph(quantised=True)
    output = graph.linear_after_gelu(graph.input("x", np.float32, x.shape), layer)
    others = run(graph.model(graph.add("Slice", output, [1], [8], [1])), {"x": x})
    assert others @ unit(layer(x)[0, 1:]) > 0.9995


@pytest.mark.parametrize("linear", [Graph.linear, Graph.linear_after_gelu])
def test_the_largest_bytes_overflow_no_sum(linear):
    """Only x86 without VNNI can fail this."""
    weight = np.random.default_rng(0).uniform(-0.5, 1, (768, 32)).astype(np.float32)
    layer, x = (
        Affine.linear(weight * np.linspace(-1, 1, 32, dtype=np.float32)),
        np.ones((1, 9, 768), np.float32),
    )
    graph = Graph(quantised=True)
    found = run(graph.model(linear(graph, graph.input("x", np.float32, x.shape), layer)), {"x": x})
    assert np.linalg.norm(found - unit(layer(x))) < 0.003


@pytest.mark.parametrize("shape", [(1, 1), (128, 192), (400, 300), (1, 320), (320, 7), (137, 320)])
def test_the_grid_keeps_to_its_budget_and_the_pictures_lie(shape):
    rows, columns = grid_within(216, *shape)
    assert 170 <= rows * columns <= 230
    assert np.sign(rows - columns) == np.sign(shape[0] - shape[1]) or abs(rows - columns) <= 1


def test_a_damaged_graph_is_built_again(folder):
    inputs = dinov2.inputs(scene(0))
    before = dinov2.picture_tower(folder, silent)(inputs)
    (kept,) = cache_directory().glob("backbones/*.onnx")
    kept.write_bytes(kept.read_bytes()[:1000])
    np.testing.assert_array_equal(dinov2.picture_tower(folder, silent)(inputs), before)


def test_a_wrong_weights_folder_is_named(folder, tmp_path, monkeypatch):
    with pytest.raises(TagfieldError, match="not from facebook/dinov2-small"):
        dinov2.picture_tower(folder / "siglip2-base-patch16-224", silent)
    monkeypatch.setenv("TAGFIELD_WEIGHTS", str(tmp_path))
    with pytest.raises(TagfieldError, match=r"has no model\.safetensors"):
        dinov2.picture_tower(None, silent)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_provider_that_cannot_start_gives_way_to_the_processor(folder, monkeypatch):
    if runtime.gpu_provider():
        pytest.skip("this machine has a GPU provider")
    monkeypatch.setattr(runtime, "gpu_provider", lambda: "CUDAExecutionProvider")
    assert dinov2.picture_tower(folder, silent).device == "CPU"
    built = {path.stem.split("-")[-2] for path in cache_directory().glob("backbones/*")}
    assert built == {"float", "int8"}


@pytest.mark.skipif(
    not os.environ.get("TAGFIELD_TEST_DOWNLOADS"), reason="set TAGFIELD_TEST_DOWNLOADS (1.6 GB)"
)
def test_the_published_models_match_transformers():
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")

    def load(auto, model):
        return auto.from_pretrained(model.repository, revision=model.revision)

    def tensor(colours):
        return torch.tensor(colours, dtype=torch.float32).permute(2, 0, 1)[None]

    with torch.inference_mode():
        pixels = np.asarray(Image.effect_mandelbrot((252, 168), (-2, -1, 1, 1), 50).convert("RGB"))
        colours = tensor((pixels / 255 - IMAGENET[0]) / IMAGENET[1])
        tokens = load(transformers.AutoModel, DINOV2)(colours).last_hidden_state[0].numpy()
        expected = unit([unit(tokens[0]), unit(tokens[1:].mean(axis=0))])
        assert dinov2.picture_tower(None, silent)(dinov2.inputs(pixels)) @ expected > 0.99

        model, pixels = load(transformers.AutoModel, SIGLIP2), cv2.resize(pixels, (224, 224))
        expected = unit(model.vision_model(tensor(pixels / 127.5 - 1)).pooler_output.numpy())
        assert siglip2.picture_tower(None, silent)(siglip2.inputs(pixels)) @ expected > 0.99

        prompt, tokenizer = "this is a photo of a heron.", load(transformers.AutoTokenizer, SIGLIP2)
        ids = tokenizer(
            [prompt], padding="max_length", max_length=64, return_tensors="pt"
        ).input_ids
        expected = unit(model.text_model(ids).pooler_output.numpy())
        assert text.embed_texts([prompt])[0] @ expected > 0.99


def test_the_tokenizer_outlives_a_crash_and_a_damaged_one_is_named(tmp_path):
    folder = save_siglip2(tmp_path / "good", width=64)
    text.embed_texts(["red"], weights=folder)
    text._encoders[Weights.locate(SIGLIP2, folder)]._tokenizer._child.close()
    assert text.embed_texts(["fox"], weights=folder).shape == (1, 768)

    (save_siglip2(tmp_path / "bad", width=64) / "tokenizer.json").write_text("{")
    with pytest.raises(TagfieldError, match=r"tokenizer\.json cannot be used \(.*line 1"):
        text.embed_texts(["fox"], weights=tmp_path / "bad")
