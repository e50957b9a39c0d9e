"""The backbones against `transformers` on PyTorch, in speed and in what their vectors are worth.

    python -m benchmarks.backbone COREL5K [--pictures N] [--models dinov2 siglip2]

Both sides use all cores and are timed on inputs that are already prepared. Accuracy is the mAP of
leave-one-out kernel ridge regression, and for SigLIP 2 also that of the text match alone, on a
random sample of the training pictures.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from tagfield.arrays import Bools, Floats, Pixels
from tagfield.evaluation.metrics import mean_average_precision
from tagfield.features.backbones import dinov2, siglip2
from tagfield.features.backbones.runtime import Tower
from tagfield.features.backbones.text import embed_texts
from tagfield.features.backbones.weights import DINOV2, SIGLIP2, Publication
from tagfield.imaging.decode import read_image
from tagfield.progress import silent
from tagfield.runtime.parallel import core_count
from tagfield_datasets.corel5k import load_corel5k

BATCH = 16
TURN = 4 * BATCH
MIN_EXAMPLES = 3

Side = tuple[Callable[[Any], Floats], list[Any]]
"""What embeds a batch, and the batches."""


class Reference:
    """A published model as its documentation shows it: its own processor, and float weights."""

    def __init__(self, publication: Publication) -> None:
        self._source = {
            "pretrained_model_name_or_path": publication.repository,
            "revision": publication.revision,
        }
        self._model = transformers.AutoModel.from_pretrained(**self._source)
        self._processor = transformers.AutoImageProcessor.from_pretrained(**self._source)

    def prepare(self, pictures: Sequence[Any]) -> torch.Tensor:
        return self._processor(list(pictures), return_tensors="pt").pixel_values

    @torch.inference_mode()
    def embed(self, batch: torch.Tensor) -> Floats:
        if hasattr(self._model, "vision_model"):
            return unit(self._model.vision_model(batch).pooler_output.numpy())
        tokens = self._model(batch).last_hidden_state.numpy()
        return unit(np.hstack([unit(tokens[:, 0]), unit(tokens[:, 1:].mean(axis=1))]))

    def embed_in_batches(self, pictures: torch.Tensor) -> Floats:
        return np.vstack([self.embed(batch) for batch in pictures.split(BATCH)])

    @torch.inference_mode()
    def embed_texts(self, texts: list[str]) -> Floats:
        tokenizer = transformers.AutoTokenizer.from_pretrained(**self._source)
        ids = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt").input_ids
        batches = [self._model.text_model(batch).pooler_output for batch in ids.split(BATCH)]
        return unit(torch.cat(batches).numpy())


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def in_turns(sides: dict[str, Side]) -> dict[str, tuple[Floats, float]]:
    """Each side's vectors and seconds. They alternate by batch, to meet the same noise."""
    vectors: dict[str, list[Floats]] = {title: [] for title in sides}
    seconds = dict.fromkeys(sides, 0.0)
    for work, batches in sides.values():
        work(batches[0][:BATCH])
    for turn in zip(*(batches for _, batches in sides.values()), strict=True):
        for (title, (work, _)), batch in zip(sides.items(), turn, strict=True):
            start = time.perf_counter()
            vectors[title].append(work(batch))
            seconds[title] += time.perf_counter() - start
    return {title: (np.vstack(vectors[title]), seconds[title]) for title in sides}


def on_all_cores(tower: Tower) -> Callable[[Sequence[Any]], Floats]:
    def work(inputs: Sequence[Any]) -> Floats:
        with ThreadPoolExecutor(core_count()) as pool:
            return np.array(list(pool.map(tower, inputs)))

    return work


def ridge_precision(vectors: Floats, labels: Bools) -> float:
    distances = 1 - vectors @ vectors.T
    inverse = np.linalg.inv(np.exp(-2 * distances / distances.mean()) + np.eye(len(vectors)) / 2)
    targets = labels - labels.mean(axis=0)
    return mean_average_precision(labels, targets - inverse @ targets / np.diag(inverse)[:, None])


def compare(name: str, pictures: list[Pixels], labels: Bools, keywords: list[str]) -> None:
    code, publication = (dinov2, DINOV2) if name == "dinov2" else (siglip2, SIGLIP2)
    reference, ours = Reference(publication), on_all_cores(code.picture_tower(None, silent))
    batches = [pictures[at : at + TURN] for at in range(0, len(pictures), TURN)]
    sides: dict[str, Side] = {
        "PyTorch, 224 x 224": (
            reference.embed_in_batches,
            [reference.prepare(batch) for batch in batches],
        ),
        "Tagfield": (ours, [list(map(code.inputs, batch)) for batch in batches]),
    }
    if name == "dinov2":
        sides["Tagfield, 224 x 224"] = ours, [list(map(usual_input, batch)) for batch in batches]
    results = in_turns(sides)
    (expected, baseline), (vectors, _), *_ = results.values()
    print(f"{name}: {len(pictures):,} pictures, {len(keywords)} keywords, {core_count()} cores")
    for title, (found, seconds) in results.items():
        print(
            f"  {title:24}{len(pictures) / seconds:6.1f} pictures/s {baseline / seconds:5.2f}x"
            f"   mAP {ridge_precision(found, labels):.3f}"
            f"   mean cosine to PyTorch {(found * expected).sum(axis=1).mean():.3f}",
            flush=True,
        )
    if name == "siglip2":
        prompts = [f"this is a photo of {keyword}." for keyword in keywords]
        theirs = mean_average_precision(labels, expected @ reference.embed_texts(prompts).T)
        own = mean_average_precision(labels, vectors @ embed_texts(prompts).T)
        print(f"  text match alone: mAP {own:.3f}, against {theirs:.3f} on PyTorch")


def usual_input(pixels: Pixels) -> dict[str, np.ndarray]:
    """DINOv2's own central crop, in as many tokens as PyTorch is given."""
    side = min(pixels.shape[:2]) * 224 // 256
    top, left = ((length - side) // 2 for length in pixels.shape[:2])
    return dinov2.inputs(pixels[top : top + side, left : left + side], tokens=256)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--pictures", type=int, default=500)
    models = ["dinov2", "siglip2"]
    parser.add_argument("--models", nargs="+", choices=models, default=models)
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    collection = load_corel5k(arguments.directory)
    training = np.flatnonzero(~collection.is_test)
    rows = np.random.default_rng(0).permutation(training)[: arguments.pictures]
    pictures = [read_image(collection.root / collection.pictures[row], 448) for row in rows]
    columns = np.flatnonzero(collection.labels[rows].sum(axis=0) >= MIN_EXAMPLES)
    keywords = [collection.keywords[column] for column in columns]
    for name in arguments.models:
        compare(name, pictures, collection.labels[np.ix_(rows, columns)], keywords)


if __name__ == "__main__":
    main()
